"""From the options given, and from what the run's folder already holds, to the run that is to be made."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from protocol import Rules, UserError
from protocol.queries import N_SEATS
from sim.evolve.run_folder import FILES, RUN, read_record
from sim.evolve.settings import DefaultSettings, Settings, parse_settings
from sim.seeds import fresh_seed
from sim.sparring import SPARRING_FIELD
from strategies.fingerprint import fingerprint
from strategies.spec import Spec


@dataclass(frozen=True)
class Plan:
    out: Path
    settings: Settings
    base: Path  # where the relative paths in the SPECs start
    start: Spec
    field: list[Spec]  # seven rivals; none in the paper preset
    resumed: bool = False

    @property
    def fingerprint(self) -> str:
        """Changes with what decides a game's result, such as a plugin's text or a genome's values."""
        year = self.settings.rules["year"]
        seats = [fingerprint(spec, year) for spec in (self.start, *self.field)]
        options = self.settings.model_dump(exclude={"generations"})
        return hashlib.sha256(repr((options, seats)).encode()).hexdigest()[:16]


def plan_run(out: Path | str, resume: bool = False, overwrite: bool = False, **options: Any) -> Plan:
    """Check everything before any game is played or any file is touched. An option of None is not given."""
    out = Path(out)
    given = {name: value for name, value in options.items() if value is not None}
    if resume and overwrite:
        raise UserError("--resume keeps a run and --overwrite replaces it; choose one")
    if out.exists() and not out.is_dir():
        raise UserError(f"{out} is a file; a run needs a folder")
    if overwrite or not any((out / name).exists() for name in FILES):
        if resume and not given:
            raise UserError(f"{out} holds no run to resume")
        return _plan(out, {"seed": fresh_seed(), **given}, Path.cwd())
    if resume:
        return _resumed(out, given)
    # The command that began an unfinished run also continues it.
    if (out / RUN).exists() and not (record := read_record(out)).get("result"):
        plan = _plan(out, {"seed": record["settings"].get("seed"), **given}, Path.cwd())
        if plan.fingerprint == record.get("fingerprint"):
            return _resumed(out, given)
    raise UserError(f"{out} already holds a run; choose another folder, or pass --resume or --overwrite")


def _resumed(out: Path, given: Mapping[str, Any]) -> Plan:
    record = read_record(out)
    before = parse_settings(record["settings"]).model_dump()
    if str(given.get("preset", before["preset"])).lower() != before["preset"]:
        raise UserError(f"the run in {out} has the {before['preset']} preset, which a resumed run keeps")
    plan = _plan(out, before | dict(given), Path(str(record.get("base", ""))))
    for name, value in plan.settings.model_dump().items():
        if value < before[name] if name == "generations" else value != before[name]:
            raise UserError(f"the run in {out} has {name} {before[name]}; resuming can only add generations")
    if plan.fingerprint != record.get("fingerprint"):
        raise UserError(f"cannot resume {out}: a strategy, a file or tacaa has changed since the run began")
    return replace(plan, resumed=True)


def _plan(out: Path, options: dict[str, Any], base: Path) -> Plan:
    def listed(name: str) -> list[Any]:
        value = options.get(name, ())
        return list(value) if isinstance(value, list | tuple) else [value]

    start = Spec.parse(options.get("strategy", "fsm"), base)
    rivals = [Spec.parse(rival, base) for rival in listed("rivals")]
    plain = {**options, "strategy": start.text}
    if rivals:
        plain["rivals"] = [rival.text for rival in rivals]
    if "tune" in options:
        plain["tune"] = [name for names in listed("tune") for name in str(names).replace(",", " ").split()]
    if isinstance(options.get("rules"), Rules):
        plain["rules"] = options["rules"].as_json()
    settings = parse_settings(plain)
    if not isinstance(settings, DefaultSettings):
        return Plan(out, settings, base, replace(start, own_genome=True), [])
    if settings.from_defaults:
        start = replace(start, own_genome=True)
    field = list(islice(cycle(rivals or map(Spec.parse, SPARRING_FIELD)), N_SEATS - 1))
    return Plan(out, settings, base, start, field)
