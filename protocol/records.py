"""Records that describe either one game or a batch of games.

In a batch, arrays gain a leading axis of games, and a number that differs by game becomes a column of
shape (games, 1). Arithmetic against arrays over the 16 queries thus reads the same in both forms.
"""

from copy import copy
from typing import ClassVar, Self

import numpy as np


class Record:
    #: The fields that have a leading axis in a batch. The others are common to all its games.
    PER_GAME: ClassVar[tuple[str, ...]]

    def row(self, index: int) -> Self:
        """One game of a batch. It is a copy, so it leads to no other row."""
        single = object.__new__(type(self))
        fields = vars(single)
        fields.update(vars(self))
        for name in self.PER_GAME:
            value = fields[name]
            fields[name] = value.item(index) if value.shape[1] == 1 else value[index].copy()
        return single

    def as_batch(self) -> Self:
        """A batch of this one game."""
        batch = copy(self)
        for name in self.PER_GAME:
            vars(batch)[name] = np.array(getattr(self, name), ndmin=1)[None]
        return batch
