"""Asking the server for games."""

from typing import Any

from agent.live.link import Link
from protocol.wire.contents import Admin, AdminType

ASK_AGAIN_SECONDS = 1


class Joiner:
    """Asking twice does no harm: a server answers with the game that already lists the account."""

    def __init__(self, link: Link, log: Any) -> None:
        self._link, self._log = link, log
        #: The number and start of the game in progress, and of the last one that was played to its end.
        self.playing: tuple[int, int] | None = None
        self.finished: tuple[int, int] | None = None
        self._announced: object = None

    def ask(self) -> None:
        if not self._link.leaving:
            self._link.send(Admin(AdminType.JOIN))

    def answered(self, reply: Admin) -> None:
        number, start = reply.get("simulation", int), reply.get("startTime", int)
        if reply.error or start is None:
            self._log.warning("no game to join yet", cause=reply.reason or f"error {reply.error}")
        elif (number, start) == self.finished:
            # The official server can answer with the game that has just ended.
            self._link.reactor.callLater(ASK_AGAIN_SECONDS, self.ask)
        elif (number, start) != self.playing and self._announced not in (("game", number), ("start", start)):
            self._announced = ("start", start) if number is None else ("game", number)
            wait = max(0, round(start / 1000 - self._link.server_time))
            self._log.info("joined a game", starts_in_seconds=wait)
