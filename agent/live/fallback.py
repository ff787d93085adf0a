"""What to send when the strategy gives no bundle. Bids persist, so silence could cost a fortune."""

from collections.abc import Sequence
from dataclasses import replace

from protocol import BidBundle
from protocol.recording import RecordedDay
from protocol.wire.bids import opening_bids

RECENT_DAYS = 3


def fallback(last_good: BidBundle | None, days: Sequence[RecordedDay]) -> BidBundle:
    """The last good bundle, limited to the least that was spent on any of the last reported days.

    Without such a bundle or without a report on a trading day, nothing may be spent.
    """
    bundle = opening_bids() if last_good is None else last_good
    # The reports of days 0 and 1 cover days on which nobody could bid.
    spent = [float(day.reports.cost.sum()) for day in days[-RECENT_DAYS:] if day.reports.day >= 2]
    return replace(bundle, campaign_limit=min(bundle.campaign_limit, max(0.0, min(spent, default=0.0))))
