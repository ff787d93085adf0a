"""Waiting for a deadline that events keep moving."""

from collections.abc import Callable
from typing import Any

from twisted.internet.defer import Deferred

_LONGEST_SLEEP = 60.0


class Alarm:
    """One coroutine waits. Whoever changes what its deadline depends on calls `wake`."""

    def __init__(self, reactor: Any) -> None:
        self.reactor = reactor
        self._call: Any = None

    def now(self) -> float:
        return self.reactor.seconds()

    async def until(self, deadline: Callable[[], float]) -> None:
        """Always yields to the reactor, so that the sockets are served even when nobody is waited for."""
        while True:
            rung: Deferred[None] = Deferred()
            sleep = min(max(deadline() - self.now(), 0), _LONGEST_SLEEP)
            self._call = self.reactor.callLater(sleep, rung.callback, None)
            await rung
            if deadline() <= self.now():
                return

    def wake(self) -> None:
        """The waiter looks again once the messages that have already arrived are handled."""
        if self._call is not None and self._call.active():
            self._call.reset(0)
