"""A checkpoint is a journal of what the games returned.

All else in a run follows from its seed. Resuming therefore runs the search again from the start, and looks
results up instead of playing: no optimiser's state has to be stored, and none can go missing.
"""

import hashlib
from collections.abc import Callable
from pathlib import Path

import numpy as np

from protocol.errors import UserError
from protocol.queries import Floats
from protocol.storage import read_document, write_document

FORMAT_VERSION = 1


class Checkpoint:
    def __init__(self, path: Path, fingerprint: str, resume: bool) -> None:
        self._path, self._fingerprint = path, fingerprint
        self._results: dict[str, Floats] = {}
        #: Whether games were played since the last save.
        self.unsaved = False
        if resume and path.exists():
            document = read_document(path, "checkpoint", FORMAT_VERSION)
            try:
                self._results = {key: np.array(row, float) for key, row in document["results"].items()}
            except KeyError, AttributeError, TypeError, ValueError:
                raise UserError(f"{path} is damaged; delete it to play the run's games again") from None

    def recall(self, occasion: str, candidates: Floats, play: Callable[[], Floats]) -> Floats:
        """The stored result for these candidates on this occasion, or else that of `play`."""
        label = f"{self._fingerprint}:{occasion}".encode()
        key = hashlib.blake2b(label + candidates.tobytes(), digest_size=8).hexdigest()
        if key not in self._results:
            self._results[key] = play()
            self.unsaved = True
        return self._results[key]

    def save(self) -> None:
        results = {key: row.tolist() for key, row in self._results.items()}
        write_document(self._path, "checkpoint", FORMAT_VERSION, {"results": results})
        self.unsaved = False
