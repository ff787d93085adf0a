"""How tacaa presents its games, alike on the wire and in logs."""

from protocol.queries import N_SEATS
from protocol.reports import DailyReports
from protocol.wire.contents import Content
from protocol.wire.daily import report_contents

GAME_TYPE = "tac09aa"  # in both years
SERVER_VERSION = "0.8.19"  # the Java client asks for games only from a server below 0.9
#: By seat. They tell a rival nothing about who sits there.
ADDRESSES = tuple(f"adv{seat + 1}" for seat in range(N_SEATS))


def seat_reports(reports: DailyReports, seat: int) -> tuple[Content, ...]:
    """A seat's three daily messages, from reports that list its rivals in seat order."""
    return report_contents(reports, (ADDRESSES[seat], *ADDRESSES[:seat], *ADDRESSES[seat + 1 :]), ADDRESSES)
