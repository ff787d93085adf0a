"""The agent's whole run: warm up, log in, join and play games, and leave."""

from collections.abc import Callable
from typing import Any

from twisted.internet.defer import Deferred

from agent.config import PlayConfig, ServerConfig
from agent.live.game import LiveGame
from agent.live.joining import Joiner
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
            on_login=lambda: self._joiner.ask(),
            on_ping=lambda pong: self._game.after_bundle(pong) if self._game else pong(),
            on_silence=self._silent,
            on_loss=self._lost,
            on_end=self._end,
        )
        self._joiner: Joiner = Joiner(self._link, log.bind(strategy=spec.text, seed=self._seed))
        self._done: Deferred[None] = Deferred()
        self._setup: dict[type, Any] = {}
        self._address = ""
        self._game: LiveGame | None = None
        self._played = 0

    def run(self) -> Deferred[None]:
        """Fires when the games are played or `stop` has taken effect. Fails with a UserError."""
        Deferred.fromCoroutine(self._start()).addErrback(self._done.errback)
        return self._done

    def stop(self) -> None:
        """Leave the fallback in force, and quit."""
        if self._game is not None and self._game.send_fallback():
            self._log.info("stopping in mid-game; the fallback stays in force")
        elif self._game is not None:
            self._log.warning("stopping in mid-game without a connection; the last bundle stays in force")
        self._close_game()
        self._link.leave()

    async def _start(self) -> None:
        slow = self._reactor.callLater(_SLOW_WARM_UP_SECONDS, self._log.info, "the strategy is warming up")
        fault = await self._strategy.restart()
        if slow.active():
            slow.cancel()
        if fault is not None and not self._link.leaving:
            self._log.warning("the strategy failed on made-up days", cause=fault)
            if (fault := await self._strategy.loaded()) is not None and not self._link.leaving:
                raise UserError(f"cannot start the strategy: {fault}")
        if not self._link.leaving:
            self._link.start()

    def _silent(self) -> None:
        # After a reconnection, the official server withholds a day's status, even if it is the last.
        if self._game is None or self._link.server_time > self._game.ends:
            self._joiner.ask()

    def _received(self, message: Message) -> None:
        content = message.content
        if isinstance(content, Admin):
            if content.type == AdminType.JOIN:
                self._joiner.answered(content)
        elif isinstance(content, StartInfo):
            self._setup = {StartInfo: content}
            self._address = message.receiver
            if self._joiner.playing not in (None, (content.game, content.start_time)):
                self._abandon_game()
        elif isinstance(content, SETUP):
            self._setup[type(content)] = content
            if self._game is None:
                self._begin_game()
        elif self._game is not None and isinstance(content, SimulationStatus):
            self._game.open_day(content, self._link.server_time)
            if content.ended:
                self._finish_game(self._game, content.day)
        elif self._game is not None:
            self._game.take(content)

    def _begin_game(self) -> None:
        info, start = game_info(self._setup.values()), self._setup.get(StartInfo)
        if info is None or start is None or (start.game, start.start_time) == self._joiner.finished:
            return
        name, spec = self._link.server.name, self._strategy.spec
        recording = Recording(start.game, start.start_time, name, spec.text, self._seed, info, [])
        journal = Journal(recording, self._play.record_dir if self._play.record else None, self._log)
        address, publisher = self._address, self._setup[AdvertiserInfo].publisher

        def send(bundle: BidBundle) -> bool:
            return self._link.send(BidUpdate.of(bundle), address, publisher)

        self._game = LiveGame(self._reactor, recording, address, self._strategy, journal, send)
        self._joiner.playing = (start.game, start.start_time)
        self._link.silence = min(SILENT_DAYS * info.seconds_per_day, IDLE)

    def _finish_game(self, game: LiveGame, last_day: int) -> None:
        recording, self._joiner.finished = game.recording, self._joiner.playing
        scored = bool(recording.days) and recording.days[-1].reports.day == last_day
        self._played += scored
        if scored:
            self._close_game()
        else:
            self._abandon_game()
        if self._played == self._play.games > 0:
            self.stop()
        elif game.overdue:
            self._strategy.restart()
        self._joiner.ask()
        if scored:
            totals = {key: round(value, 2) for key, value in recording.totals.items()}
            self._log.info("game over", game=recording.game, **totals, missed_days=recording.missed_days)
            self._on_game(recording)

    def _abandon_game(self) -> None:
        self._log.warning("the last game's score never came, so it does not count")
        self._close_game()

    def _close_game(self) -> None:
        if self._game is not None:
            self._game.close()
        self._game, self._joiner.playing, self._link.silence = None, None, IDLE

    def _lost(self) -> None:
        if self._game is not None:
            self._game.forget_reports()

    def _end(self, error: UserError | None) -> None:
        self._close_game()
        self._strategy.stop()
        if error is None:
            self._done.callback(None)
        else:
            self._done.errback(error)
