"""Keeps the log of one game of a market."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from protocol.log.hidden import HiddenDraws
from protocol.log.writer import LogWriter
from protocol.queries import N_SEATS
from protocol.storage import replacing
from sim.market import Market

_GZIP_CONTAINER = 16 + zlib.MAX_WBITS


def log_path(folder: Path, seed: int, game: int) -> Path:
    """The seed is in the name so that several runs can share a folder."""
    return folder / f"seed{seed}-game{game:04d}.slg.gz"


class Logbook:
    """Call `record` after each tick and its replies, the last tick included, and then `close`.

    The log is kept in memory, compressed if `path` ends in `.gz`, so an abandoned game leaves no file.
    """

    def __init__(
        self, path: Path, market: Market, row: int, names: Sequence[str], start_time: int = 0
    ) -> None:
        self._path, self._market, self._row = path, market, row
        self._places = N_SEATS * row + np.arange(N_SEATS)
        self._packer = zlib.compressobj(wbits=_GZIP_CONTAINER) if path.suffix == ".gz" else None
        self._bytes = bytearray()
        self._writer = LogWriter(self._keep, market.rules, start_time)
        drawn, info = market.hidden[row], market.info(self._places)
        hidden = HiddenDraws(drawn.effect, drawn.continuation, drawn.regular_reserve, drawn.promoted_reserve)
        self._writer.setup(market.games[row], market.seed, names, [*map(info.row, range(N_SEATS))], hidden)

    def record(self) -> None:
        market, seats = self._market, range(N_SEATS)
        reports, bundles = market.reports(self._places), market.standing(self._places)
        self._writer.day([*map(reports.row, seats)], market.users[self._row], [*map(bundles.row, seats)])

    def close(self) -> None:
        self._writer.finish()
        with replacing(self._path) as scratch:
            scratch.write_bytes(self._bytes + (self._packer.flush() if self._packer else b""))

    def _keep(self, data: bytes) -> None:
        self._bytes += self._packer.compress(data) if self._packer else data
