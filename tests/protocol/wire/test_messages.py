import math
import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol import Ad, BidBundle, Query
from protocol.wire import contents, entries
from protocol.wire.bids import BidEntry, BidUpdate, opening_bids
from protocol.wire.daily import daily_reports
from protocol.wire.errors import Garbled, WireError
from protocol.wire.messages import Message, MessageReader, MessageWriter, read_content
from protocol.wire.node_reader import NodeReader
from protocol.wire.nodes import Node

quick = settings(derandomize=True, database=None, deadline=None, max_examples=80)
count, money, text = st.integers(0, 2**31 - 1), st.floats(-1e9, 1e9), st.text(max_size=6)
queries, ads = st.sampled_from(Query), st.sampled_from(Ad)


def several(kind, *parts):
    return st.lists(st.builds(kind, *parts), max_size=3).map(tuple)


updates = st.builds(BidUpdate, several(BidEntry, queries, st.floats(), st.floats(), ads), st.floats())
displays = several(entries.Display, text, st.floats(), ads)
anything = st.one_of(
    st.builds(contents.Admin, count, st.dictionaries(text, text | count, max_size=2), count, text),
    st.builds(contents.Alert, text, text, count),
    st.builds(contents.Ping, count),
    st.builds(contents.StartInfo, count, st.integers(0, 2**62), count, count),
    st.builds(contents.SlotInfo, count, count, money),
    st.builds(contents.PublisherInfo, money),
    st.builds(contents.AdvertiserInfo, manufacturer=text, capacity=count, window=count, conversion_f1=money),
    st.builds(contents.BankStatus, money),
    st.builds(contents.SimulationStatus, count, count, st.booleans()),
    st.builds(entries.RetailCatalog, st.tuples(*[money] * 9)),
    st.builds(entries.SalesReport, several(entries.SalesEntry, queries, count, money)),
    st.builds(
        entries.QueryReport, several(entries.QueryEntry, queries, ads, displays, *[count] * 3, money, money)
    ),
    updates,
)


@quick
@given(st.lists(st.builds(Message, text, text, anything), max_size=4))
def test_round_trip(messages):
    writer, reader = MessageWriter(), MessageReader()
    for message in messages:
        [back] = reader.read(writer.write(message)[4:])
        assert repr(back) == repr(message)
        assert getattr(back.content, "params", None) == getattr(message.content, "params", None)


@quick
@given(updates)
def test_no_bundle_can_jam_the_official_server(update):
    payload = MessageWriter().write(Message("adv1", "publisher", update))[4:]
    assert b"lock" not in payload
    for entry in NodeReader().read(payload)[0].children[0].children:
        assert [child.name for child in entry.children] in (["Query"], ["Ad", "Query"])


@quick
@given(anything, st.integers(0, 2**32))
def test_a_mutated_message_is_read_or_gets_a_wire_error(content, seed):
    rng, payload = random.Random(seed), MessageWriter().write(Message("a", "b", content))[4:]
    for _ in range(30):
        at = rng.randrange(len(payload))
        mutant = (
            payload[:at]
            + bytes(rng.choices(b"AnNT\nilfdsSI\0\1\2\xff", k=rng.randrange(3)))
            + payload[at + 1 :]
        )
        with suppress(WireError):
            assert all(isinstance(message, Message) for message in MessageReader().read(mutant))


def test_partial_bundles_merge_field_by_field():
    standing = BidBundle(1.0, Ad.PG_TV, 50.0, 900.0).checked()
    update = BidUpdate(
        (
            BidEntry(Query.F0, bid=2.0),
            BidEntry(Query.F0, 3.0, 3.0, Ad.GENERIC),  # only the first entry counts
            BidEntry(Query.LIONEER, -1.0, -1.0, Ad.GENERIC),
            BidEntry(Query.PG, math.inf, math.inf, Ad.UNKNOWN),
            BidEntry(Query.FLAT, 0.0, 0.0),
        )
    )
    merged = update.applied_to(standing)
    assert merged.bids[:5].tolist() == [2, 1, 0, 0, 1]
    assert merged.query_limits[:5].tolist() == [50, 50, math.inf, 0, 50]
    assert merged.ads[:5].tolist() == [Ad.PG_TV, Ad.GENERIC, Ad.UNKNOWN, Ad.PG_TV, Ad.PG_TV]
    assert (merged.campaign_limit, standing.bids[0]) == (900, 1)
    assert BidUpdate((), -5.0).applied_to(standing).campaign_limit == 0
    assert repr(BidUpdate.of(standing).applied_to(opening_bids())) == repr(standing)


def test_entries_that_would_jam_the_official_server_are_ignored_and_locks_too():
    pg, ad = Node("Query", {"manufacturer": "pg", "lock": 1}), Node("Ad")
    shapes = [(ad,), (pg, ad), (Node("Query", {"manufacturer": ""}),), (Node("Other"), ad, pg)]
    bundle = Node(
        "BidBundle", {}, [Node("BidEntry", {"bid": "1.5", "dailyLimit": 7}, shape) for shape in shapes]
    )
    assert read_content(bundle).entries == (BidEntry(Query.PG, 1.5, 7.0, Ad.GENERIC),)


@pytest.mark.parametrize(
    "node",
    [
        Node("simulationStatus", {"date": 3}),
        Node("simulationStatus", {"date": 3.5, "consumedMillis": 0}),
        Node("BankStatus", {"balance": math.nan}),
        Node("SalesReport", {}, [Node("SalesReportEntry", {"conversions": "9" * 30}, [Node("Query")])]),
        Node("QueryReport", {}, [Node("QueryReportEntry", {}, [Node("Query")])]),
    ],
)
def test_impossible_contents_are_garbled(node):
    with pytest.raises(Garbled):
        read_content(node)


def test_rivals_keep_their_rows_and_a_ninth_advertiser_is_left_out():
    def positions(rows, *addresses):
        shown = tuple(entries.Display(address, float(address), Ad.GENERIC) for address in addresses)
        report = entries.QueryReport((entries.QueryEntry(Query.F0, Ad.NONE, shown, 0, 0, 0, 0.0, 0.0),))
        return daily_reports(2, contents.BankStatus(), entries.SalesReport(), report, rows).positions[:, 0]

    rows = ["5"]
    assert positions(rows, *"459")[:3].tolist() == [5, 4, 9]
    assert positions(rows, *"123456789").tolist() == [5, 4, 9, 1, 2, 3, 6, 7]
