"""Prices as people write them: currency marks, decimal commas and grouped thousands."""

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from protocol.errors import UserError

_CODES = """AED ARS AUD BDT BGN BOB BRL BYN CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR JPY
KES KRW KZT LKR MAD MXN MYR NGN NOK NZD PEN PHP PKR PLN QAR RON RSD RUB SAR SEK SGD THB TRY TWD UAH USD VND
ZAR"""
_SIGNS = """€=EUR euro=EUR £=GBP ₹=INR ₽=RUB руб=RUB ₩=KRW ₺=TRY ₫=VND ₴=UAH ₪=ILS ₱=PHP ฿=THB ₦=NGN zł=PLN
kč=CZK rp=IDR rm=MYR 円=JPY us$=USD a$=AUD au$=AUD c$=CAD ca$=CAD r$=BRL mx$=MXN nz$=NZD hk$=HKD s$=SGD
nt$=TWD"""  # noqa: RUF001
#: Signs that several currencies share.
_SHARED = {
    "$": {"USD", "ARS", "AUD", "CAD", "CLP", "COP", "HKD", "MXN", "NZD", "SGD", "TWD"},
    "¥": {"JPY", "CNY"},
    "kr": {"DKK", "NOK", "SEK"},
    "rs": {"INR", "LKR", "PKR"},
}
_MARKS = {
    **{code.lower(): code for code in _CODES.split()},
    **{sign: sign for sign in _SHARED},
    **dict(pair.split("=") for pair in _SIGNS.split()),
}
_LETTER = r"[^\W\d_]"
MARK = re.compile(
    rf"(?<!{_LETTER})(?:{'|'.join(map(re.escape, sorted(_MARKS, key=len, reverse=True)))})(?!{_LETTER})"
)
_NUMBER = {
    mark: re.compile(
        rf"\+?(?:[1-9]\d{{0,2}}(?:[{group} '\u2019]\d{{2,3}})*[{group} '\u2019]\d{{3}}|\d*)"
        rf"(?:[{mark}]\d*)?(?:e[+-]?\d+)?"
    )
    for mark, group in (".,", ",.")
}


class Amount(NamedTuple):
    """A cell's value under each decimal mark that fits it: `1,234` has two, `n/a` none."""

    readings: dict[str, float]
    currency: str | None


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().strip()


def currency_in(text: str) -> str | None:
    """The currency that a text names: its ISO code, or a sign such as `$` that several share."""
    return one_currency((_MARKS[mark], repr(text)) for mark in MARK.findall(fold(text)))


def one_currency(seen: Iterable[tuple[str | None, str]]) -> str | None:
    """The currency on which all (currency, place) pairs agree."""
    found, first_place = None, ""
    for currency, place in seen:
        if currency is None or currency == found or found in _SHARED.get(currency, ()):
            continue
        if found is not None and currency not in _SHARED.get(found, ()):
            raise UserError(
                f"mixed currencies: {found} ({first_place}) and {currency} ({place}); convert to one currency"
            )
        found, first_place = currency, place
    return found


def read_amount(cell: str | float) -> Amount:
    if not isinstance(cell, str):
        return Amount({".": cell, ",": cell} if math.isfinite(cell) else {}, None)
    text = re.sub(r"\b(rs|kr|руб)\.", r"\1 ", fold(cell))  # noqa: RUF001
    digits = MARK.sub("", text).strip()
    readings = {}
    for mark, number in _NUMBER.items():
        if re.match(r"\+?[.,]?\d", digits) and number.fullmatch(digits):
            value = float(re.sub(rf"[^\de+{mark}-]", "", digits).replace(",", "."))
            if math.isfinite(value):
                readings[mark] = value
    return Amount(readings, currency_in(cell) if readings and digits != text else None)


def decimal_mark(amounts: Iterable[Amount]) -> str | None:
    """The mark that a column's unambiguous cells use, if they agree."""
    marks = {mark for amount in amounts if len(amount.readings) == 1 for mark in amount.readings}
    return marks.pop() if len(marks) == 1 else None
