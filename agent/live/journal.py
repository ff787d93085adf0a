"""The log and the recording of one live game. Trouble with the disk never stops play."""

from pathlib import Path
from typing import Any

from protocol import COMPONENTS, MANUFACTURERS
from protocol.recording import RecordedDay, Recording, RecordingFile


class Journal:
    def __init__(self, recording: Recording, folder: Path | None, log: Any) -> None:
        self._log = log.bind(game=recording.game)
        self._closed = False
        self._file: RecordingFile | None = None
        try:
            self._file = None if folder is None else RecordingFile(folder, recording)
        except OSError as error:
            self._log.error("this game is not recorded", cause=str(error))
        info = recording.info
        self._log.info(
            "game started",
            rules=info.year,
            days=info.days,
            capacity=info.capacity,
            specialty=f"{MANUFACTURERS[info.manufacturer]} {COMPONENTS[info.component]}",
            **({"recording": str(self._file.path)} if self._file else {}),
        )

    def add(self, day: RecordedDay) -> None:
        try:
            if self._file is not None:
                self._file.add(day)
        except OSError as error:
            self._log.error("the rest of this game is not recorded", cause=str(error))
            self._close_file()
        reports = day.reports
        if day.fault is not None:
            sent = {"fallback_limit": round(day.bundle.campaign_limit, 2)} if day.bundle else {}
            self._log.warning("no bundle from the strategy", day=reports.day, cause=day.fault, **sent)
        self._log.info(
            "day",
            day=reports.day,
            profit=round(reports.balance, 2),
            spent=round(float(reports.cost.sum()), 2),
            sales=int(reports.conversions.sum()),
            **({"missed": reports.missed} if reports.missed else {}),
        )

    def late(self, day: int | None, answer: object) -> None:
        """Note an answer that came after its day. A fault's cause is still worth knowing."""
        if not self._closed:
            self._log.warning(
                "late answer dropped", day=day, **({"cause": answer} if isinstance(answer, str) else {})
            )

    def close(self) -> None:
        self._closed = True
        self._close_file()

    def _close_file(self) -> None:
        if self._file is not None:
            self._file.close()
            self._file = None
