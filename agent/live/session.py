"""The agent's whole run: warm up, log in, join and play games, and leave."""

from collections.abc import Callable
from typing import Any

from twisted.internet.defer import Deferred

from agent.config import PlayConfig, ServerConfig
from agent.live.game import LiveGame
from agent.live.journal import Journal
from agent.live.link import IDLE, Link
from agent.live.strategy_process import StrategyProcess
from protocol import BidBundle, UserError
from protocol.recording import Recording
from protocol.wire.bids import BidUpdate
from protocol.wire.contents import Admin, AdminType, AdvertiserInfo, SimulationStatus, StartInfo
from protocol.wire.messages import Message
from protocol.wire.setup import SETUP, game_info
from sim.seeds import fresh_seed
from strategies.spec import Spec

SILENT_DAYS = 1.5
_SLOW_WARM_UP_SECONDS = 5
_JOIN_AGAIN_SECONDS = 1


class Session:
    """Runs in any reactor. `on_game` gets each game that was played to its end, and only those count."""

    def __init__(
        self,
        reactor: Any,
        server: ServerConfig,
        spec: Spec,
        play: PlayConfig,
        log: Any,
        on_game: Callable[[Recording], object],
    ) -> None:
        self._reactor, self._play, self._log, self._on_game = reactor, play, log, on_game
        self._seed = fresh_seed() if play.seed is None else play.seed
        self._strategy = StrategyProcess(reactor, spec)
        self._link = Link(
            reactor,
            server,
            gives_up=play.games > 0,
            log=log,
            on_message=self._received,
            on_login=self._join,
            on_silence=self._join,
            on_loss=self._lost,
            on_end=self._end,
        )
        self._done: Deferred[None] = Deferred()
        self._setup: dict[type, Any] = {}
        self._address = ""
        self._game: LiveGame | None = None
        self._finished: tuple[int, int] | None = None  # the last game's number and start
        self._joined: int | None = None
        self._played = 0
        self._stopping = False

    def run(self) -> Deferred[None]:
        """Fires when the games are played or `stop` has taken effect. Fails with a UserError."""
        Deferred.fromCoroutine(self._start()).addErrback(self._done.errback)
        return self._done

    def stop(self) -> None:
        """Leave the fallback in force, and quit."""
        if not self._stopping:
            self._stopping = True
            if self._game is not None:
                self._game.send_fallback()
                self._log.info("stopping in mid-game; the fallback stays in force")
                self._close_game()
            self._link.leave()

    async def _start(self) -> None:
        slow = self._reactor.callLater(_SLOW_WARM_UP_SECONDS, self._log.info, "the strategy is warming up")
        fault = await self._strategy.restart()
        if slow.active():
            slow.cancel()
        if fault is not None and not self._stopping:
            self._log.warning("the strategy failed on made-up days", cause=fault)
            if (fault := await self._strategy.loaded()) is not None and not self._stopping:
                raise UserError(f"cannot start the strategy: {fault}")
        if not self._stopping:
            self._link.start()

    def _join(self) -> None:
        # Also asked in a game that should be over, since its last status can be lost with a connection.
        if not self._stopping and (self._game is None or self._link.server_time > self._game.ends):
            self._link.send(Admin(AdminType.JOIN))

    def _join_answered(self, reply: Admin) -> None:
        start = reply.get("startTime", int)
        if reply.error or start is None:
            self._log.warning("no game to join yet", cause=reply.reason or f"error {reply.error}")
        elif self._finished is not None and start == self._finished[1]:
            # The official server can answer with the game that has just ended.
            if self._game is None and reply.get("simulation", int) in (None, self._finished[0]):
                self._reactor.callLater(_JOIN_AGAIN_SECONDS, self._join)
        elif start != self._joined and self._game is None:
            self._joined = start
            wait = max(0, round(start / 1000 - self._link.server_time))
            self._log.info(
                "joined a game", starts_in_seconds=wait, strategy=self._strategy.spec.text, seed=self._seed
            )

    def _received(self, message: Message) -> None:
        content = message.content
        if isinstance(content, Admin):
            if content.type == AdminType.JOIN:
                self._join_answered(content)
        elif isinstance(content, StartInfo):
            self._setup = {StartInfo: content}
            self._address = message.receiver
            if self._game is not None and (content.game, content.start_time) != _identity(self._game):
                self._abandon_game()
        elif isinstance(content, SETUP):
            self._setup[type(content)] = content
            if self._game is None:
                self._begin_game()
        elif self._game is not None and isinstance(content, SimulationStatus):
            self._game.open_day(content, self._link.server_time)
            if content.ended:
                self._finish_game(self._game)
        elif self._game is not None:
            self._game.take(content)

    def _begin_game(self) -> None:
        info, start = game_info(self._setup.values()), self._setup.get(StartInfo)
        if info is None or start is None or (start.game, start.start_time) == self._finished:
            return
        name, spec = self._link.server.name, self._strategy.spec
        recording = Recording(start.game, start.start_time, name, spec.text, self._seed, info, [])
        journal = Journal(recording, self._play.record_dir if self._play.record else None, self._log)
        address, publisher = self._address, self._setup[AdvertiserInfo].publisher

        def send(bundle: BidBundle) -> bool:
            return self._link.send(BidUpdate.of(bundle), address, publisher)

        self._game = LiveGame(self._reactor, recording, address, self._strategy, journal, send)
        self._link.silence = min(SILENT_DAYS * info.seconds_per_day, IDLE)

    def _finish_game(self, game: LiveGame) -> None:
        self._finished = _identity(game)
        self._close_game()
        self._played += 1
        totals = {key: round(value, 2) for key, value in game.recording.totals.items()}
        self._log.info(
            "game over", game=game.recording.game, **totals, missed_days=game.recording.missed_days
        )
        self._on_game(game.recording)
        if self._played == self._play.games:
            self.stop()
        else:
            if game.overdue:
                self._strategy.restart()
            self._join()

    def _abandon_game(self) -> None:
        assert self._game is not None
        self._log.warning("the game's end was missed, so it does not count", game=self._game.recording.game)
        self._close_game()

    def _close_game(self) -> None:
        if self._game is not None:
            self._game.close()
        self._game, self._link.silence = None, IDLE

    def _lost(self) -> None:
        if self._game is not None:
            self._game.forget_reports()

    def _end(self, error: UserError | None) -> None:
        self._stopping = True
        self._close_game()
        self._strategy.stop()
        if error is None:
            self._done.callback(None)
        else:
            self._done.errback(error)


def _identity(game: LiveGame) -> tuple[int, int]:
    return game.recording.game, game.recording.start_time
