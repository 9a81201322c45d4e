"""Timed rows that grow a frame at a time, and can forget their past on an endless stream."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from handcue.arrays import Arrays


class Table:
    """Columns are given as name=(shape of one value, dtype); `time` is always the first."""

    def __init__(self, **columns: tuple[tuple[int, ...], DTypeLike]) -> None:
        self._columns: Arrays = {"time": np.empty(64)}
        self._columns |= {key: np.empty((64, *shape), dtype) for key, (shape, dtype) in columns.items()}
        self._rows = 0

    def __len__(self) -> int:
        return self._rows

    def append(self, time: float, **values: Any) -> None:
        if self._rows == len(self._columns["time"]):
            self._columns = {key: np.concatenate([old, old]) for key, old in self._columns.items()}
        for key, value in {"time": time, **values}.items():
            self._columns[key][self._rows] = value
        self._rows += 1

    def last(self, column: str) -> Any:
        return self._columns[column][self._rows - 1]

    def between(self, start: float = -np.inf, end: float = np.inf) -> Arrays:
        """Writable views of the rows from `start` up to but not including `end`."""
        first, last = np.searchsorted(self._columns["time"][: self._rows], (start, end))
        return {key: column[first:last] for key, column in self._columns.items()}

    def forget(self, before: float) -> None:
        """Drop old rows but for the newest of them, which says how things stood at `before`."""
        earlier = self.between(end=before)["time"]
        kept = self.between(earlier[-1] if len(earlier) else before)
        self._rows = len(kept["time"])
        for key, column in self._columns.items():
            column[: self._rows] = kept[key]
