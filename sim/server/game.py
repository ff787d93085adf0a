"""Plays one game against the clock."""

from collections.abc import Sequence

from protocol import COMPONENTS, MANUFACTURERS, TOTALS
from protocol.queries import N_SEATS
from sim.logbook import Logbook, log_path
from sim.market import Market
from sim.server.alarm import Alarm
from sim.server.plan import Deal, ServerPlan
from sim.server.results import HostedGame, HostedSeat
from sim.server.seat import Entrant, Seat

_COUNTS = ("impressions", "clicks", "conversions")


async def play_game(
    plan: ServerPlan, number: int, deal: Deal, entrants: Sequence[Entrant], alarm: Alarm
) -> HostedGame:
    market = Market(plan.rules, plan.seed, [number], deal.capacities, deal.manufacturers, deal.components)
    started = alarm.now()
    start_time = round(1000 * started)
    path = plan.log_dir and log_path(plan.log_dir, plan.seed, number)
    logbook = Logbook(path, market, 0, [entrant.name for entrant in entrants], start_time) if path else None
    seats = [Seat(market, index, plan.announced_day, start_time) for index in range(N_SEATS)]

    def end_of_day() -> float:
        if plan.seconds_per_day:
            return started + plan.seconds_per_day * (market.day + 1)
        return max(entrant.deadline() for entrant in entrants)

    for entrant, seat in zip(entrants, seats, strict=True):
        entrant.sit(seat)
    market.tick()
    while not market.over:
        for entrant in entrants:
            entrant.open_day()
        await alarm.until(end_of_day)
        for entrant in entrants:
            entrant.close_day()
        if logbook:
            logbook.record()
        market.tick()
    for entrant in entrants:
        entrant.leave()
    if logbook:
        logbook.record()
        logbook.close()
    rows = zip(entrants, deal.entrants, seats, market.totals[0].tolist(), strict=True)
    return HostedGame(game=number, seed=plan.seed, advertisers=tuple(_result(*row) for row in rows), log=path)


def _result(entrant: Entrant, number: int, seat: Seat, totals: list[float]) -> HostedSeat:
    return HostedSeat(
        name=entrant.name,
        entrant=number,
        remote=entrant.remote,
        capacity=seat.info.capacity,
        manufacturer=MANUFACTURERS[seat.info.manufacturer],
        component=COMPONENTS[seat.info.component],
        totals={
            key: int(total) if key in _COUNTS else total for key, total in zip(TOTALS, totals, strict=True)
        },
        missed_days=entrant.missed_days,
        forfeit=entrant.forfeit,
    )
