"""Hand tracks that grow a frame at a time."""

import numpy as np

from handcue.arrays import Array
from handcue.hands.geometry import palm_centre
from handcue.hands.track import HandTrack
from handcue.table import Table

RESHAPING = 0.2  # seconds; a key frame follows a change of the fingers at least this soon


class TrackLog:
    def __init__(self) -> None:
        self._tables: dict[int, Table] = {}

    def add(self, identity: int, time: float, points: Array, presence: float, trusted: bool = True) -> None:
        """A row that is not `trusted` stays out of the track until a later one is."""
        if identity not in self._tables:
            self._tables[identity] = Table(
                points=((21, 3), np.float32), presence=((), np.float16), trusted=((), bool)
            )
        table = self._tables[identity]
        if trusted and len(table) and not table.last("trusted"):
            table.between()["trusted"][:] = True
        table.append(time, points=points, presence=presence, trusted=trusted)

    def correct(self, identity: int, since: float, time: float, missed: Array) -> None:
        """Share what optical flow missed, (21, 3), among the frames between two key frames."""
        rows = self._tables[identity].between(since, time)
        drift = palm_centre(missed) * (1, 1, 0)
        ago = (time - rows["time"])[:, None, None]
        rows["points"] += drift * (1 - ago / (time - since))
        rows["points"] += (missed - drift) * np.maximum(1 - ago / min(time - since, RESHAPING), 0)

    def forget(self, before: float, gone: float) -> None:
        """Drop old rows, and the hands that were last seen before `gone`."""
        self._tables = {key: table for key, table in self._tables.items() if table.last("time") >= gone}
        for table in self._tables.values():
            table.forget(before)

    def tracks(self, since: float = -np.inf) -> tuple[HandTrack, ...]:
        """Copies of what is known from `since` on, oldest hand first."""
        tracks = []
        for identity, table in self._tables.items():
            rows = table.between(since)
            if (kept := rows["trusted"]).any():
                tracks.append(
                    HandTrack(identity, *(rows[name][kept] for name in ("time", "points", "presence")))
                )
        return tuple(tracks)
