"""Rules from a file in the format of the official server's `tac09aa_sim.conf`."""

import re
from pathlib import Path

from protocol.errors import UserError, unknown
from protocol.properties import read_properties
from protocol.queries import COMPONENTS, MANUFACTURERS, PRODUCTS
from protocol.rules import Rules
from protocol.settings import SETTINGS

#: Keys that wire up the Java server and have no bearing on the rules.
_SERVER_ONLY = re.compile(
    r"pages\..*|.*\.(class|builder)|ping\.interval|game\.marketreport\.interval"
    r"|(dummy\.advertiser|users|publisher)\.names"
)
#: The catalog that the 16 queries stand on. A file may repeat it but not change it.
_CATALOG = {
    "manufacturer.names": ",".join(MANUFACTURERS),
    "component.names": ",".join(COMPONENTS),
    "catalog.sku": ",".join(str(sku + 1) for sku in range(len(PRODUCTS))),
} | {
    f"catalog.{sku + 1}.{part}": name
    for sku, product in enumerate(PRODUCTS)
    for part, name in zip(("manufacturer", "component"), product, strict=True)
}


def read_rules(path: Path | str | None = None, year: int | None = None) -> Rules:
    """The rules of `year` under the file's overrides.

    With no year given they are 2009's, unless the file uses settings that only 2010 has.
    """
    if path is None:
        return Rules.of(2009 if year is None else year)
    official = {key.lower(): key for key in SETTINGS}
    overrides: dict[str, float] = {}
    for line, typed, text in read_properties(Path(path)):
        key, text = typed.lower(), text.partition("#")[0].strip()
        try:
            if key in official:
                value = _number(typed, text)
                if overrides.setdefault(official[key], value) != value:
                    raise UserError(f"{typed} is set twice, to different values")
            elif key in _CATALOG:
                if re.sub(r"\s", "", text.lower()) != _CATALOG[key]:
                    raise UserError(f"{typed} cannot be changed from {_CATALOG[key]}")
            elif not _SERVER_ONLY.fullmatch(key):
                raise unknown("setting", typed, SETTINGS)
        except UserError as error:
            raise UserError(f"{path}, line {line}: {error}") from None
    if year is None:
        year = 2010 if any(SETTINGS[key].in_2009 is None for key in overrides) else 2009
    try:
        return Rules.of(year, overrides)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def _number(key: str, text: str) -> float:
    if not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", text):
        raise UserError(f"{key} is {text!r:.40}; write a plain number, with a point for decimals")
    return float(text)
