"""How a source's picture is turned and cropped before hands are looked for, and the way back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from handcue.arrays import Array
from handcue.hands.geometry import palm_centre
from handcue.hands.recording import frame_of_hands
from handcue.video import Frame, Zone
from handcue.video.views import check_rotation, cropped, rotated


@dataclass
class Viewpoint:
    """Places are given in the picture as turned, of which the zone is a part."""

    rotate: int = 0
    zone: Zone = field(default_factory=Zone)
    size: Sequence[int] = (1, 1)  # of that picture
    _corner: Sequence[float] = (0.0, 0.0)  # in its pixels, of the part that the hands are measured in
    longest: float = 1.0  # and that part's longer side

    def __post_init__(self) -> None:
        check_rotation(self.rotate)

    def frame(self, frame: Frame) -> Frame:
        whole = rotated(frame, self.rotate)
        part = cropped(whole, self.zone)
        self.size, self.longest = (whole.width, whole.height), max(part.width, part.height)
        self._corner = self.zone.x * whole.width, self.zone.y * whole.height
        return part

    def hands(self, points: Any, size: Any) -> Array:
        """Another tracker's landmarks to those in the zone, in a hand track's units."""
        hands, (width, height) = frame_of_hands(points, size), size
        for _ in range(self.rotate // 90):
            x, y, z = np.moveaxis(hands, -1, 0)
            hands, width, height = np.stack([height / max(width, height) - y, x, z], axis=-1), height, width
        self.size, self._corner, self.longest = (width, height), (0.0, 0.0), max(width, height)
        return hands[self.zone.holds(*(self.pixels(palm_centre(hands)) / self.size).T)].astype(np.float32)

    def pixels(self, points: Array) -> Array:
        """(..., 2 or 3) in a hand track's units to (..., 2)."""
        return points[..., :2] * float(self.longest) + self._corner

    def fractions(self, point: Array) -> tuple[float, float]:
        """One point in a hand track's units to x and y from 0 to 1."""
        x, y = np.clip(self.pixels(point) / self.size, 0, 1).tolist()
        return x, y
