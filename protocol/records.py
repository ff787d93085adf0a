"""Records that describe either one game or a batch of games.

In a batch, arrays gain a leading axis of games, and a number that differs by game becomes a column of
shape (games, 1). Arithmetic against arrays over the 16 queries thus reads the same in both forms.
"""

from typing import Any, ClassVar, Self

import numpy as np


class Record:
    #: The fields that have a leading axis in a batch. The others are common to all its games.
    PER_GAME: ClassVar[tuple[str, ...]]

    def row(self, index: int) -> Self:
        """One game of a batch. It is a copy, so it leads to no other row."""
        single = object.__new__(type(self))
        fields = vars(single)
        for name, value in vars(self).items():
            if name in self.PER_GAME:
                value = value.item(index) if value.shape[1] == 1 else value[index].copy()
            elif isinstance(value, np.ndarray):
                value = value.copy()
            fields[name] = value
        return single

    def as_batch(self) -> Self:
        """A batch of this one game, as a copy."""
        batch = object.__new__(type(self))
        fields: dict[str, Any] = vars(batch)
        for name, value in vars(self).items():
            if name in self.PER_GAME:
                value = np.array(value, ndmin=1)[None]
            elif isinstance(value, np.ndarray):
                value = value.copy()
            fields[name] = value
        return batch
