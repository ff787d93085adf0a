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
from sim.tournament.outcome import Tally
from sim.tournament.series import Series
from strategies.spec import Spec

_COUNTS = ("impressions", "clicks", "conversions")


async def play_game(
    plan: ServerPlan,
    number: int,
    deal: Deal,
    entrants: Sequence[Entrant],
    alarm: Alarm,
    results: Series | None,
) -> HostedGame:
    market = Market(plan.rules, plan.seed, [number], deal.capacities, deal.manufacturers, deal.components)
    started = alarm.now()
    start_time = round(1000 * started)
    path = plan.log_dir and log_path(plan.log_dir, plan.seed, number)
    logbook = Logbook(path, market, 0, [entrant.name for entrant in entrants], start_time) if path else None
    seats = [Seat(market, index, plan.announced_day, start_time) for index in range(N_SEATS)]
    tally = Tally(market)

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
        if results:
            tally()
    for entrant in entrants:
        entrant.leave()
    if logbook:
        logbook.record()
        logbook.close()
    if results:
        forfeits = [entrant.forfeit for entrant in entrants if entrant.forfeit]
        names = [_ranked_name(entrant, plan) for entrant in entrants]
        results.add(tally, names, forfeits, [entrant.missed_days for entrant in entrants])
    rows = zip(entrants, deal.entrants, seats, market.totals[0].tolist(), strict=True)
    return HostedGame(game=number, seed=plan.seed, advertisers=tuple(_result(*row) for row in rows), log=path)


def _ranked_name(entrant: Entrant, plan: ServerPlan) -> str:
    """Seats of one name are ranked as one, so a login name must not pass for a local strategy."""
    local = {"dummy", *(spec if isinstance(spec, str) else Spec.parse(spec).text for spec in plan.seats)}
    return f"{entrant.name} (remote)" if entrant.remote and entrant.name in local else entrant.name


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
        forfeit=f"day {entrant.forfeit.day}: {entrant.forfeit.cause}" if entrant.forfeit else None,
    )
