"""The config file: TOML, or an AgentWare `aw.conf` for the server and account alone."""

import os
import tomllib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, SecretStr, ValidationError

from protocol.errors import UserError, unknown
from protocol.properties import read_properties, read_settings_text
from protocol.rules import YEARS
from strategies.spec import DEFAULT_STRATEGY, Spec

PASSWORD_VARIABLE = "TACAA_PASSWORD"
_SECTIONS = ("server", "strategy", "play", "sim")
_AGENTWARE_KEYS = {
    "serverHost": "host",
    "serverPort": "port",
    "agentName": "name",
    "agentPassword": "password",
}


def _one_word(text: str) -> str:
    # In an AgentWare file, a comment after a value would otherwise pass for part of it.
    if any(character <= " " for character in text):
        raise ValueError(f"{text!r:.60} may not hold spaces")
    return text


_Word = Annotated[str, Field(min_length=1, max_length=253), AfterValidator(_one_word)]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


class ServerConfig(_Section):
    host: _Word = "127.0.0.1"
    port: Annotated[int, Field(ge=1, le=65535)] = 6502
    name: _Word = "tacaa"
    password: Annotated[SecretStr, Field(max_length=1000)] = SecretStr("")
    aw_conf: Path | None = None  # supplies the keys that are not given here


class PlayConfig(_Section):
    games: Annotated[int, Field(ge=0)] = 1  # 0 plays for ever
    seed: Annotated[int, Field(ge=0)] | None = None
    record: bool = True
    record_dir: Path = Path("recordings")


class SimConfig(_Section):
    rivals: list[str] | None = None  # SPECs, whose paths are relative to `Config.folder`
    games: Annotated[int, Field(ge=1)] | None = None
    seed: Annotated[int, Field(ge=0)] | None = None
    rules: Annotated[int, Field(ge=min(YEARS), le=max(YEARS))] | None = None
    rules_file: Path | None = None
    workers: Annotated[int, Field(ge=1)] | None = None


@dataclass(frozen=True)
class Config:
    folder: Path
    server: ServerConfig
    play: PlayConfig
    sim: SimConfig
    strategy_table: dict[str, Any] = field(default_factory=dict)

    @property
    def has_strategy(self) -> bool:
        """Whether the file has a [strategy] section with anything in it."""
        return bool(self.strategy_table)

    @cached_property
    def strategy(self) -> Spec:
        """Loaded on first use, so that a strategy which an option replaces is never run."""
        values = dict(self.strategy_table)
        name = values.pop("name", DEFAULT_STRATEGY)
        if not isinstance(name, str):
            raise UserError(f"[strategy] name must be text in quotes, not {name!r:.60}")
        return Spec.of(name, values, self.folder) if values else Spec.parse(name, self.folder)


def load_config(path: Path | None) -> Config:
    """Read a config file, or give the defaults. TACAA_PASSWORD outranks a password in the file."""
    folder = Path() if path is None else path.parent
    if path is None:
        tables = {}
    elif path.suffix.lower() == ".conf":
        tables = {"server": _agentware_keys(path)}
    else:
        tables = _tables(path)
    server, strategy, play, sim = (tables.get(name, {}) for name in _SECTIONS)
    if aw_conf := _section(ServerConfig, server, f"{path}: [server] ", folder).aw_conf:
        server = _agentware_keys(aw_conf) | server
    if password := os.environ.get(PASSWORD_VARIABLE):
        server = server | {"password": password}
    return Config(
        folder,
        _section(ServerConfig, server, f"{path or PASSWORD_VARIABLE}: ", folder),
        _section(PlayConfig, play, f"{path}: [play] ", folder),
        _section(SimConfig, sim, f"{path}: [sim] ", folder),
        strategy,
    )


def with_options[Section: _Section](section: Section, **options: Any) -> Section:
    """A section with the command-line options that were given in place of its values."""
    given = {key: value for key, value in options.items() if value is not None}
    return _section(type(section), dict(section) | given, "--", Path())


def _tables(path: Path) -> dict[str, Any]:
    try:
        tables = tomllib.loads(read_settings_text(path))
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is not valid TOML: {error}") from None
    for name, table in tables.items():
        if not isinstance(table, dict):
            raise UserError(f"{path}: {name!r} must stand under a section heading, such as [server]")
        if name not in _SECTIONS:
            raise UserError(f"{path}: {unknown('section', name, _SECTIONS)}")
    return tables


def _agentware_keys(path: Path) -> dict[str, Any]:
    found = {_AGENTWARE_KEYS[key]: value for _, key, value in read_properties(path) if key in _AGENTWARE_KEYS}
    if "name" not in found:
        raise UserError(f"{path} is not an AgentWare config: it has no agentName")
    return {key: value for key, value in found.items() if value}  # AgentWare ships with blanks


def _section[Section: _Section](
    kind: type[Section], table: dict[str, Any], where: str, folder: Path
) -> Section:
    for key in table:
        if key not in kind.model_fields:
            raise UserError(f"{where}{unknown('key', key, kind.model_fields)}")
    try:
        section = kind.model_validate(table)
    except ValidationError as error:
        # The value is left out, since it may be a password.
        problem = error.errors()[0]
        cause = problem.get("ctx", {}).get("error") or problem["msg"].lower()
        raise UserError(f"{where}{problem['loc'][0]}: {cause}") from None
    paths = {key: folder / value.expanduser() for key, value in section if isinstance(value, Path)}
    return section.model_copy(update=paths)
