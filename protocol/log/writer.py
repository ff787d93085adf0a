"""Writes a game as a log that the official parser opens. Clicks and sales appear as daily sums only."""

from collections.abc import Callable, Iterator, Sequence
from urllib.parse import urlencode

from protocol.bundle import BidBundle
from protocol.game_info import GameInfo
from protocol.hosting import ADDRESSES, GAME_TYPE, SERVER_VERSION, seat_reports
from protocol.log.codes import COORDINATOR, FIRST_ADVERTISER, PUBLISHER, USERS, Role, Update
from protocol.log.hidden import HiddenDraws, users_to_node
from protocol.queries import Ints
from protocol.reports import DailyReports
from protocol.rules import Rules
from protocol.version import VERSION
from protocol.wire.bids import BidUpdate
from protocol.wire.contents import SimulationStatus
from protocol.wire.frames import GREETING, frame
from protocol.wire.node_writer import NodeWriter
from protocol.wire.nodes import Node
from protocol.wire.setup import setup_contents


class LogWriter:
    """Call `setup`, then `day` for each day from 0 to `rules.days`, then `finish`. `write` gets the bytes.

    Times are nominal: each day starts `rules.seconds_per_day` after the one before.
    """

    def __init__(self, write: Callable[[bytes], object], rules: Rules, start_time: int) -> None:
        self._write, self._rules = write, rules
        self._time = self._start_time = start_time
        self._nodes = NodeWriter()

    def setup(
        self, number: int, seed: int, names: Sequence[str], games: Sequence[GameInfo], hidden: HiddenDraws
    ) -> None:
        rules = self._rules
        told = [
            [content.to_node() for content in setup_contents(game, number, self._start_time, address)]
            for game, address in zip(games, ADDRESSES, strict=True)
        ]
        start, catalog, slots, publisher, _ = told[0]
        secrets = hidden.to_nodes(rules.year, ADDRESSES)
        self._write(GREETING)
        self._frame([*secrets, self._simulation(number, seed, names)])
        records = [Node("serverConfig", {}, [Node("params", rules.settings)])]
        records += [Node("objectUpdated", {}, [node]) for node in (catalog, slots, start)]
        records += [self._to_role(role, node) for node in (catalog, slots) for role in Role]
        records += [self._to_role(role, node) for node in secrets for role in (Role.PUBLISHER, Role.USERS)]
        records.append(_object(PUBLISHER, Update.PUBLISHER_INFO, publisher))
        for index, (*_, own) in enumerate(told, FIRST_ADVERTISER):
            records.append(_object(index, Update.ADVERTISER_INFO, own))
            records += [self._message(PUBLISHER, index, publisher), self._message(COORDINATOR, index, own)]
        self._frame(records)

    def day(self, reports: Sequence[DailyReports], users: Ints, bundles: Sequence[BidBundle]) -> None:
        """By seat, the reports delivered on a day and the bundles that stand at its end."""
        day = reports[0].day
        self._time = self._start_time + 1000 * self._rules.seconds_per_day * day
        records = [*_payments(reports), Node("nextTimeUnit", {"unit": day, "time": self._time})]
        messages = []
        for seat, own in enumerate(reports):
            index = FIRST_ADVERTISER + seat
            bank, sales, queries = (content.to_node() for content in seat_reports(own, seat))
            records += [
                Node("doubleUpdated", {"agent": index, "type": Update.BALANCE, "value": float(own.balance)}),
                _object(index, Update.SALES_REPORT, sales),
                _count(index, Update.CONVERSIONS, own.conversions),
                _object(index, Update.QUERY_REPORT, queries),
                _count(index, Update.IMPRESSIONS, own.impressions),
                _count(index, Update.CLICKS, own.clicks),
            ]
            messages += [self._message(COORDINATOR, index, node) for node in (bank, sales, queries)]
        records += [_count(USERS, Update.USERS + state, counts) for state, counts in enumerate(users.T)]
        records += [Node("objectUpdated", {"agent": USERS}, [users_to_node(users)]), *messages]
        status = SimulationStatus(day, 0, ended=day == self._rules.days)
        records.append(self._to_role(Role.ADVERTISER, status.to_node()))
        for index, bundle in enumerate(() if status.ended else bundles, FIRST_ADVERTISER):
            node = BidUpdate.of(bundle).to_node()
            records += [self._message(index, PUBLISHER, node), _object(index, Update.BUNDLE, node)]
        self._frame(records)

    def finish(self) -> None:
        self._write(frame(b""))

    def _simulation(self, number: int, seed: int, names: Sequence[str]) -> Node:
        participants = [
            {"index": USERS, "role": Role.USERS, "address": "users"},
            {"index": PUBLISHER, "role": Role.PUBLISHER, "address": "publisher"},
        ]
        for seat, (address, name) in enumerate(zip(ADDRESSES, names, strict=True)):
            place = {"index": FIRST_ADVERTISER + seat, "role": Role.ADVERTISER, "address": address}
            participants.append({**place, "name": name, "id": seat + 1})
        facts = {
            "simID": number,
            "id": number,
            "type": GAME_TYPE,
            "params": urlencode({"seed": seed, "rules": self._rules.year, "tacaa": VERSION}),
            "startTime": self._start_time,
            "length": self._rules.days * self._rules.seconds_per_day,
            "serverName": "tacaa",
            "version": SERVER_VERSION,
        }
        return Node("simulation", facts, [Node("participant", each) for each in participants])

    def _message(self, sender: int, receiver: int, content: Node) -> Node:
        return Node("message", {"sender": sender, "receiver": receiver, "time": self._time}, [content])

    def _to_role(self, role: Role, content: Node) -> Node:
        return Node("messageToRole", {"sender": COORDINATOR, "role": role, "time": self._time}, [content])

    def _frame(self, records: Sequence[Node]) -> None:
        self._write(frame(self._nodes.write(records)))


def _payments(reports: Sequence[DailyReports]) -> Iterator[Node]:
    """Yesterday's sums, from which the official parser adds up cost and revenue."""
    for index, own in enumerate(reports, FIRST_ADVERTISER):
        for source, recipient, amounts in ((index, PUBLISHER, own.cost), (USERS, index, own.revenue)):
            if amount := float(amounts.sum()):
                yield Node("transaction", {"source": source, "recipient": recipient, "amount": amount})


def _object(agent: int, kind: Update, content: Node) -> Node:
    return Node("objectUpdated", {"agent": agent, "type": kind}, [content])


def _count(agent: int, kind: int, counts: Ints) -> Node:
    return Node("intUpdated", {"agent": agent, "type": kind, "value": int(counts.sum())})
