"""Runs the strategy in another process, where a crash or an endless loop cannot reach the reactor."""

import os
import pickle
import sys
from collections import deque
from contextlib import suppress
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.error import ProcessExitedAlready
from twisted.internet.protocol import ProcessProtocol

from agent.config import PASSWORD_VARIABLE
from protocol import BidBundle, DailyReports, GameInfo
from protocol.wire.frames import FrameReader
from strategies.spec import Spec

WARM_UP_SECONDS = 120
HUNG_AFTER_DAYS = 10
# Ctrl-C reaches the whole process group, but it is the agent that decides what follows.
_LAUNCH = (
    "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); from agent.live.worker import main; main()"
)

Answer = BidBundle | str | None  # text describes a fault


class _Worker(ProcessProtocol):
    transport: Any

    def __init__(self, reactor: Any, spec: Spec) -> None:
        self.alive = True
        self._reactor = reactor
        self._frames = FrameReader()
        self._waiting: deque[tuple[Deferred[Answer], Any]] = deque()
        environment = {key: value for key, value in os.environ.items() if key != PASSWORD_VARIABLE}
        environment["PYTHONPATH"] = os.pathsep.join(sys.path)
        reactor.spawnProcess(self, sys.executable, [sys.executable, "-P", "-u", "-c", _LAUNCH], environment)
        self.tell(spec.origin)
        self.tell(spec)

    def tell(self, request: object) -> None:
        self.transport.write(pickle.dumps(request))

    def ask(self, request: object, seconds: float) -> Deferred[Answer]:
        answer: Deferred[Answer] = Deferred()
        self.tell(request)
        limit = self._reactor.callLater(seconds, self.kill, f"no answer in {seconds:g} s")
        self._waiting.append((answer, limit))
        return answer

    def kill(self, cause: str) -> None:
        if self.alive:
            with suppress(ProcessExitedAlready):
                self.transport.signalProcess("KILL")
            self._ended(cause)

    def outReceived(self, data: bytes) -> None:
        for payload in self._frames.feed(data):
            if self.alive:
                self._answer(pickle.loads(payload))

    def errReceived(self, data: bytes) -> None:
        sys.stderr.write(data.decode(errors="replace"))

    def processExited(self, reason: Any) -> None:
        signal, code = reason.value.signal, reason.value.exitCode
        self._ended(f"the strategy's process died ({f'signal {signal}' if signal else f'exit code {code}'})")

    def _ended(self, cause: str) -> None:
        self.alive = False
        while self._waiting:
            self._answer(cause)

    def _answer(self, value: Answer) -> None:
        answer, limit = self._waiting.popleft()
        if limit.active():
            limit.cancel()
        answer.callback(value)


class StrategyProcess:
    """Requests are served in order. A process that dies or hangs is replaced, and starts the game afresh."""

    def __init__(self, reactor: Any, spec: Spec) -> None:
        self.spec = spec
        self._reactor = reactor
        self._worker: _Worker | None = None
        self._game: tuple[GameInfo, Any] | None = None

    def restart(self) -> Deferred[Answer]:
        """Start a new process and warm the strategy up. The answer is None unless that went wrong."""
        self.stop()
        return self._running().ask(("warm up",), WARM_UP_SECONDS)

    def loaded(self) -> Deferred[Answer]:
        """Answers None once a process is ready for requests."""
        return self._running().ask(("ready",), WARM_UP_SECONDS)

    def begin(self, game: GameInfo, seed: Any) -> None:
        """Build a fresh strategy."""
        self._game = None
        self._running().tell(("begin", game, seed))
        self._game = (game, seed)

    def bid(self, reports: DailyReports) -> Deferred[Answer]:
        assert self._game is not None
        return self._running().ask(("bid", reports), HUNG_AFTER_DAYS * self._game[0].seconds_per_day)

    def stop(self) -> None:
        worker, self._worker, self._game = self._worker, None, None
        if worker is not None:
            worker.kill("the strategy was stopped")

    def _running(self) -> _Worker:
        if self._worker is None or not self._worker.alive:
            self._worker = _Worker(self._reactor, self.spec)
            if self._game is not None:
                self._worker.tell(("begin", *self._game))
        return self._worker
