"""Two ways to run the live agent: in a reactor that is already running, or as the whole program."""

import gc
import signal
from collections.abc import Callable
from typing import Any

from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from agent.config import PlayConfig, ServerConfig
from agent.live.logs import make_log
from agent.live.session import Session
from protocol.recording import Recording
from strategies.spec import Spec


def play_in_reactor(
    reactor: Any, server: ServerConfig, spec: Spec, games: int = 1, seed: int | None = None
) -> Deferred[list[Recording]]:
    """Play without recording to disk, and log only faults. Fires with the games; fails with a UserError."""
    played: list[Recording] = []
    play = PlayConfig(games=games, seed=seed, record=False)
    session = Session(reactor, server, spec, play, make_log(quiet=True), played.append)
    reactor.addSystemEventTrigger("before", "shutdown", session.stop)
    return session.run().addCallback(lambda _: played)


def play_until_done(
    server: ServerConfig, spec: Spec, play: PlayConfig, log: Any, on_game: Callable[[Recording], object]
) -> None:
    """Run the reactor until the games are played, or Ctrl-C or SIGTERM asks the agent to leave."""
    from twisted.internet import reactor as installed

    reactor: Any = installed
    session = Session(reactor, server, spec, play, log, on_game)
    outcome: list[Failure | None] = []

    def start() -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: reactor.callFromThread(session.stop))
        session.run().addBoth(outcome.append).addBoth(lambda _: reactor.stop())

    gc.freeze()  # a full collection over all the libraries would hold up a day's bundle
    reactor.callWhenRunning(start)
    reactor.run()
    if outcome and outcome[0] is not None:
        outcome[0].raiseException()
