"""Recorded games of one strategy, which the contract checks play again in other circumstances."""

from collections.abc import Container, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from time import perf_counter

import numpy as np

from protocol import BidBundle, DailyReports, GameInfo, Query, Rules, UserError
from protocol.queries import N_SEATS
from sim.batch import OUTSIDE, Batch
from sim.market import Market
from sim.seeds import strategy_seed
from strategies.players import BatchPlayer, Player, StrategyFault
from strategies.spec import Spec

RIVALS = ("value", "fsm", "dummy", "constant:bid=0.3,ad=exact", "constant:bid=0.8,campaign_limit=400")
_SEATING = (OUTSIDE, 0, 0, 1, 1, 2, 3, 4)


class Breach(UserError):
    """The strategy broke the contract."""


@dataclass
class Trial:
    """All that a strategy was told in one game, and what it answered."""

    spec: Spec
    game: GameInfo
    seed: int
    reports: list[DailyReports] = field(default_factory=list)
    bundles: list[BidBundle] = field(default_factory=list)
    profit: float = 0.0
    impressions: int = 0


def record(
    specs: Sequence[Spec], rules: Rules, seed: int, game: int, away: Container[int] = ()
) -> list[Trial]:
    """Play a game for each of `specs`, as one batch. On the days `away` no reports come."""
    numbers = np.arange(game, game + len(specs))
    market = Market(rules, seed, numbers.tolist(), *_dealt(rules, numbers))
    rivals = Batch(market, [Spec.parse(rival) for rival in RIVALS], _SEATING)
    places = N_SEATS * np.arange(len(specs))
    seeds = [strategy_seed(seed, number, 0) for number in market.games]
    trials = [Trial(spec, market.info(places).row(row), seeds[row]) for row, spec in enumerate(specs)]
    missed = slow_days = 0
    try:
        player: BatchPlayer | Player
        if specs[0].strategy.batched:
            player = BatchPlayer(specs, np.arange(len(specs)), market.info(places), seeds)
        else:
            player = Player(specs[0], deepcopy(trials[0].game), seeds[0])
        for day in range(rules.days):
            rivals.step()
            if day in away:
                missed += 1
                continue
            reports, missed = replace(market.reports(places), missed=missed), 0
            for row, trial in enumerate(trials):
                trial.reports.append(reports.row(row))
            began = perf_counter()
            if isinstance(player, Player):
                bundle = player.bid(reports.row(0)).as_batch()
            else:
                bundle = player.bid(reports)
            # One slow day is let pass: it may have compiled something.
            slow_days += perf_counter() - began > rules.seconds_per_day * len(specs)
            if slow_days > 1:
                raise Breach(f"on day {day}: took over {rules.seconds_per_day} s, the length of a day, again")
            market.apply(places, bundle)
            for row, trial in enumerate(trials):
                trial.bundles.append(bundle.row(row))
    except StrategyFault as fault:
        when = f"on day {market.day}" if market.day >= 0 else "in start"
        raise Breach(f"{when}: {fault}") from fault
    rivals.step()
    for trial, totals in zip(trials, market.totals[:, 0], strict=True):
        trial.profit, trial.impressions = totals[0], int(totals[1])
    return trials


def replay(trial: Trial) -> Iterator[float]:
    """Give a fresh instance the same reports, expect the same bundles, and yield each day's seconds."""
    when = "in start"
    try:
        player = Player(trial.spec, deepcopy(trial.game), trial.seed)
        for reports, expected in zip(deepcopy(trial.reports), trial.bundles, strict=True):
            when, began = f"on day {reports.day}", perf_counter()
            bundle = player.bid(reports)
            seconds = perf_counter() - began
            for name in BidBundle.PER_GAME:
                first, again = np.atleast_1d(getattr(expected, name), getattr(bundle, name))
                for query in np.flatnonzero(first != again).tolist():
                    where = f" on query {Query(query).label!r}" if len(first) > 1 else ""
                    raise Breach(f"{when}: {name}{where} was {first[query]}, but is now {again[query]}")
            yield seconds
    except StrategyFault as fault:
        raise Breach(f"{when}: {fault}") from fault


def _dealt(rules: Rules, numbers: np.ndarray) -> tuple[np.ndarray, ...]:
    """Capacities and specialties such that games 0 to 2, 3 to 5, ... give the first seat each of them."""
    turn = numbers[:, None] + np.arange(N_SEATS)
    sizes = np.array(rules.capacities)[[0, N_SEATS // 2, -1]]
    return sizes[turn % 3], turn % 3, (turn + turn // 3) % 3
