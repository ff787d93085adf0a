"""A game's five setup messages, to and from `GameInfo`."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from protocol.game_info import GameInfo
from protocol.queries import COMPONENTS, MANUFACTURERS
from protocol.rules import MAX_DAYS
from protocol.wire.contents import AdvertiserInfo, Content, PublisherInfo, SlotInfo, StartInfo
from protocol.wire.entries import RetailCatalog
from protocol.wire.errors import Garbled

SETUP = (StartInfo, RetailCatalog, SlotInfo, PublisherInfo, AdvertiserInfo)


def setup_contents(game: GameInfo, number: int, start_time: int, address: str) -> list[Content]:
    """What a server sends to the advertiser at `address`, in order. `game` describes one game."""
    f0, f1, f2 = game.conversion.tolist()
    return [
        StartInfo(number, start_time, game.days * game.seconds_per_day, game.seconds_per_day),
        RetailCatalog(tuple(game.sales_profit.tolist())),
        SlotInfo(game.promoted_slots, game.slots, game.promotion_bonus),
        PublisherInfo(game.squashing),
        AdvertiserInfo(
            manufacturer=MANUFACTURERS[game.manufacturer],
            manufacturer_bonus=game.manufacturer_bonus,
            component=COMPONENTS[game.component],
            component_bonus=game.component_bonus,
            discount=game.discount,
            capacity=game.capacity,
            address=address,
            window=game.window,
            target_effect=game.target_effect,
            conversion_f0=f0,
            conversion_f1=f1,
            conversion_f2=f2,
        ),
    ]


def game_info(contents: Iterable[Content]) -> GameInfo | None:
    """The facts in these contents, which may come in any order; None while one of the five is lacking."""
    found: dict[type, Any] = {type(content): content for content in contents}
    if not all(kind in found for kind in SETUP):
        return None
    start, catalog, slots, publisher, own = (found[kind] for kind in SETUP)
    if own.manufacturer not in MANUFACTURERS or own.component not in COMPONENTS:
        raise Garbled(f"the specialty {own.manufacturer!r:.40} {own.component!r:.40} is not in the catalog")
    if start.seconds_per_day < 1 or not 1 <= start.seconds // start.seconds_per_day <= MAX_DAYS:
        raise Garbled(f"a game of {start.seconds} s cannot be played at {start.seconds_per_day} s a day")
    if not 1 <= own.window <= MAX_DAYS:
        raise Garbled(f"a sales window of {own.window} days is impossible")
    return GameInfo(
        capacity=own.capacity,
        manufacturer=MANUFACTURERS.index(own.manufacturer),
        component=COMPONENTS.index(own.component),
        squashing=publisher.squashing,
        promoted_slots=slots.promoted_slots,
        days=start.seconds // start.seconds_per_day,
        seconds_per_day=start.seconds_per_day,
        slots=slots.slots,
        window=own.window,
        discount=own.discount,
        manufacturer_bonus=own.manufacturer_bonus,
        component_bonus=own.component_bonus,
        target_effect=own.target_effect,
        promotion_bonus=slots.promotion_bonus,
        conversion=np.array([own.conversion_f0, own.conversion_f1, own.conversion_f2]),
        sales_profit=np.array(catalog.sales_profit),
    )
