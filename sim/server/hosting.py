"""Runs a server from its first connection to its last game."""

import ipaddress
import threading
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

from twisted.internet.defer import Deferred, DeferredList, maybeDeferred
from twisted.internet.error import CannotListenError, ReactorNotRunning
from twisted.internet.selectreactor import SelectReactor
from twisted.internet.threads import deferToThreadPool
from twisted.python.failure import Failure

from protocol import Rules, UserError
from protocol.queries import N_SEATS
from protocol.storage import refuse_overwrite
from sim.batch import OUTSIDE, Batch
from sim.logbook import log_path
from sim.market import Market
from sim.server.accounts import Accounts, OpenAccounts
from sim.server.alarm import Alarm
from sim.server.lobby import MAX_CONNECTIONS, Lobby
from sim.server.plan import ServerPlan
from sim.server.results import HostedGame
from sim.server.series import play_series
from sim.tournament.series import Series, refuse_used_folder
from strategies.spec import Spec

_REHEARSAL_DAYS = 4


def _ignore(_: object) -> None:
    pass


class Server:
    """It listens from the moment it is built, on `port`; 0 takes a free one. `run` plays the games."""

    def __init__(
        self,
        plan: ServerPlan,
        port: int = 6502,
        host: str = "127.0.0.1",
        accounts: Path | None = None,
        note: Callable[[str], object] = _ignore,
    ) -> None:
        self.plan, self._note = plan, note
        self.host = listening_address(host, has_accounts=accounts is not None)
        self._specs = [Spec.parse(spec) for spec in plan.seats]
        known = Accounts.load(accounts) if accounts else OpenAccounts()
        if isinstance(known, Accounts) and len(known.names) < plan.remote:
            raise UserError(f"{accounts} has {len(known.names)} accounts, too few for {plan.remote} agents")
        if plan.log_dir:
            for game in range(plan.games):
                refuse_overwrite(log_path(plan.log_dir, plan.seed, game), plan.overwrite)
            plan.log_dir.mkdir(parents=True, exist_ok=True)
        if plan.out:
            refuse_used_folder(plan.out, plan.overwrite)
        # A reactor runs only once, so each server has its own and leaves the process's alone.
        self._reactor: Any = SelectReactor()
        self._reactor.suggestThreadPoolSize(2)
        self._lobby = Lobby(Alarm(self._reactor), known, plan.patience, note)
        self.port = self._listen(port)

    def run(
        self,
        on_game: Callable[[HostedGame], object] = _ignore,
        clients: Sequence[Callable[[Any], Deferred[Any]]] = (),
    ) -> list[HostedGame]:
        """Block until the last game ends, `stop` is called or a signal arrives. Returns the games played.

        Each of `clients` is started with the server's reactor, and is waited for.
        """
        games: list[HostedGame] = []
        failures: list[Failure] = []
        reactor = self._reactor

        def finished(game: HostedGame) -> None:
            games.append(game)
            on_game(game)

        async def play() -> None:
            # Logins are answered meanwhile: compiling can take longer than a client will wait.
            await deferToThreadPool(reactor, reactor.getThreadPool(), _rehearse, self.plan.rules, self._specs)
            await play_series(self.plan, self._specs, self._lobby, finished, self._note, results)

        def failed(failure: Failure) -> None:
            failures.append(failure)
            self.stop()

        def start() -> None:
            jobs = [Deferred.fromCoroutine(play()), *(maybeDeferred(client, reactor) for client in clients)]
            DeferredList([job.addErrback(failed) for job in jobs]).addCallback(lambda _: self.stop())

        reactor.callWhenRunning(start)
        plan = self.plan
        with (
            Series(plan.out, plan.rules, plan.seed, plan.overwrite) if plan.out else nullcontext() as results
        ):
            reactor.run(installSignalHandlers=threading.current_thread() is threading.main_thread())
        if failures:
            failures[0].raiseException()
        return games

    def stop(self) -> None:
        """From any thread. The running game is abandoned."""
        self._reactor.callFromThread(self._halt)

    def _halt(self) -> None:
        with suppress(ReactorNotRunning):
            self._reactor.stop()

    def _listen(self, port: int) -> int:
        if not 0 <= port <= 65535:
            raise UserError(f"the port must be 0 to 65535, not {port}")
        try:
            listener = self._reactor.listenTCP(port, self._lobby, MAX_CONNECTIONS, self.host)
        except CannotListenError as error:
            cause = error.socketError.strerror
            raise UserError(f"cannot listen on {self.host}, port {port}: {cause}") from None
        return listener.getHost().port


def listening_address(host: str, has_accounts: bool) -> str:
    try:
        address = ipaddress.ip_address("127.0.0.1" if host.lower() == "localhost" else host)
    except ValueError:
        raise UserError(f"the host must be an IP address of this machine, not {host!r}") from None
    if not (address.is_loopback or has_accounts):
        raise UserError(f"listening on {host} needs --accounts FILE; create one with `tacaa accounts add`")
    return str(address)


def _rehearse(rules: Rules, specs: Sequence[Spec]) -> None:
    """Compile and load before any clock runs. Plugins are left out, since they may keep state."""
    built_in = [spec for spec in specs if spec.strategy.__module__.startswith("strategies.")]
    for spec in {spec.strategy: spec for spec in [Spec.parse("dummy"), *built_in]}.values():
        batch = Batch(Market(rules, 0, [0]), [spec], [0] + [OUTSIDE] * (N_SEATS - 1), isolated=[0])
        for _ in range(min(_REHEARSAL_DAYS, rules.days)):
            batch.step()
