"""What decides the result of a training run. Equal settings give equal results, on any number of workers."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from protocol.errors import UserError, unknown

MAX_GENERATIONS = 100_000
#: Generations times population times runs. It keeps the checkpoint within the size of a stored document.
MAX_CANDIDATES = 1_000_000


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    preset: str
    strategy: str = "fsm"
    rules: dict[str, Any] = {"year": 2009, "overrides": {}}
    seed: int
    generations: int = Field(100, ge=1, le=MAX_GENERATIONS)
    population: int = Field(16, ge=4, le=1000)
    games: int = Field(32, ge=1, le=10_000)  # for each candidate in each generation
    final_games: int = Field(256, ge=1, le=100_000)  # for each finalist


class DefaultSettings(Settings):
    preset: Literal["default"] = "default"
    rivals: tuple[str, ...] = Field((), max_length=7)  # none: the sparring field
    tune: tuple[str, ...] = ()  # none: all that can be tuned
    from_defaults: bool = False
    step: float = Field(0.1, gt=0, le=1)
    champions: float = Field(0.25, ge=0, le=1)
    dummies: float = Field(0.0, ge=0, le=1)


class PaperSettings(Settings):
    preset: Literal["paper"] = "paper"
    generations: int = Field(200, ge=1, le=MAX_GENERATIONS)
    games: int = Field(2, ge=1, le=10_000)
    runs: int = Field(1, ge=1, le=64)
    min_diversity: float = Field(0.0, ge=0, le=1)


_PRESETS: dict[str, type[Settings]] = {"default": DefaultSettings, "paper": PaperSettings}


def parse_settings(options: Mapping[str, Any]) -> Settings:
    preset = str(options.get("preset", "default")).lower()
    if preset not in _PRESETS:
        raise unknown("preset", preset, _PRESETS)
    for name in options:
        if name not in _PRESETS[preset].model_fields:
            raise UserError(f"the {preset} preset has no option {name.replace('_', '-')}")
    try:
        settings = _PRESETS[preset](**{**options, "preset": preset})
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0]).replace("_", "-")
        raise UserError(f"{name} is {first['input']!r:.60}: {first['msg'].lower()}") from None
    candidates = settings.generations * settings.population * getattr(settings, "runs", 1)
    if candidates > MAX_CANDIDATES:
        raise UserError(f"the run would try {candidates:,} candidates; the limit is {MAX_CANDIDATES:,}")
    return settings
