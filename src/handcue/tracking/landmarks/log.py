"""The tracker's findings as rows, one for each hand in each frame."""

from collections.abc import Sequence

import numpy as np

from handcue.arrays import Array
from handcue.table import Table
from handcue.tracking.landmarks.hand import Hand


class HandLog:
    """`hands` has a row a hand a frame, and `keys` one for each reading of the networks."""

    def __init__(self) -> None:
        self.hands = Table(
            "hand",
            identity=((), np.int32),
            points=((21, 2), np.float16),
            size=((), np.float16),
            lost=((), bool),
        )
        self.keys = Table(
            "key",
            identity=((), np.int32),
            points=((21, 3), np.float16),
            metres=((21, 3), np.float16),
            rightness=((), np.float16),
            presence=((), np.float16),
        )

    def add(self, time: float, hands: Sequence[Hand]) -> None:
        for hand in hands:
            if hand.seen_at == time:
                self._spread(hand, time)
                self.keys.append(time, identity=hand.identity, **vars(hand.reading))
            self.hands.append(
                time, identity=hand.identity, points=hand.points, size=hand.size, lost=hand.lost
            )

    def _spread(self, hand: Hand, time: float) -> None:
        """Share what flow missed since the hand's last key frame among the frames between."""
        if hand.correction is None:
            return
        since, missed = hand.correction
        rows = self.hands.between(since, time)
        own: Array = rows["identity"] == hand.identity
        progress = (rows["time"][own] - since) / (time - since)
        rows["points"][own] += progress[:, None, None] * missed
        rows["lost"][own] = False  # flow was right to carry it
