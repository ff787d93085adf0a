"""Entering strategies, and making sure that a resumed run has the same ones."""

from collections.abc import Sequence
from pathlib import Path

from protocol import UserError
from sim.tournament.manifest import Entrant, Manifest
from strategies.fingerprint import fingerprint
from strategies.spec import Spec


def enter(specs: Sequence[Spec], names: Sequence[str], year: int) -> list[Entrant]:
    """A name that is already taken gets a number."""
    entrants: dict[str, Entrant] = {}
    for spec, wanted in zip(specs, names, strict=True):
        name, number = wanted, 1
        while name in entrants:
            number += 1
            name = f"{wanted} #{number}"
        entrants[name] = Entrant(name=name, strategy=spec.text, fingerprint=fingerprint(spec, year))
    return list(entrants.values())


def check_same_run(stored: Manifest, asked: Manifest, folder: Path) -> None:
    refusal = f"cannot resume {folder}"
    if stored.mode != asked.mode:
        raise UserError(f"{refusal}: it holds a {stored.mode}, not a {asked.mode}")
    if stored.seed != asked.seed:
        raise UserError(f"{refusal}: its seed is {stored.seed}, not {asked.seed}")
    if stored.rules != asked.rules:
        raise UserError(f"{refusal}: it was played under other rules, {stored.rules}")
    for what, before, now in (
        ("entrants", stored.entrants, asked.entrants),
        ("field", stored.field, asked.field),
    ):
        names = [entrant.name for entrant in before]
        if names != [entrant.name for entrant in now]:
            raise UserError(f"{refusal}: its {what} must be {', '.join(map(repr, names))}")
        for old, new in zip(before, now, strict=True):
            if old.fingerprint != new.fingerprint:
                raise UserError(f"{refusal}: {old.name} has changed its code or parameters")
    if asked.planned is not None and asked.planned < stored.games:
        raise UserError(f"{refusal}: it already holds {stored.games:,} games, more than {asked.planned:,}")
