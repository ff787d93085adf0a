"""The prices paid in games already played: a log shows every seat's, a recording one seat's."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from protocol.errors import UserError
from protocol.log.reader import GameLog
from protocol.queries import N_QUERIES
from protocol.recording import is_recording, read_recording
from strategies.cpc.game.fit import PaidPrices

_ENDINGS = (".slg", ".slg.gz", ".jsonl")


def game_files(paths: Iterable[Path]) -> list[Path]:
    """These files, and the logs and recordings in or below these folders, each once."""
    files = []
    for path in paths:
        found = [path]
        if path.is_dir():
            found = sorted(file for file in path.rglob("[!.]*") if file.name.lower().endswith(_ENDINGS))
        if not found:
            raise UserError(f"{path} holds no game log or recording ({', '.join(_ENDINGS)})")
        files += found
    return list({file.resolve(): file for file in files}.values())


def read_prices(path: Path) -> PaidPrices:
    if is_recording(path):
        recording = read_recording(path)
        infos, days = [recording.info], [[day.reports] for day in recording.days]
    else:
        log = GameLog(path)
        infos, days = [advertiser.game for advertiser in log.advertisers], [list(day.reports) for day in log]
    paid = np.reshape(
        [[(seat.cost, seat.clicks) for seat in day] for day in days], (-1, len(infos), 2, N_QUERIES)
    )
    return PaidPrices.of(infos, *paid.sum(axis=0).swapaxes(0, 1))
