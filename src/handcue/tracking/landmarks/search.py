"""When and where to run the palm detector: only where the picture changed and no known hand explains it."""

from collections.abc import Sequence

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.tracking.landmarks.detection import Palm, find_palms
from handcue.tracking.landmarks.geometry import Crop
from handcue.tracking.landmarks.hand import Hand
from handcue.video import Frame
from handcue.video.frame import resize

_MAP_SIDE = 80
_CHANGED = 10  # grey levels
_FEWEST_CELLS = 4
_NEAR_PIXELS, _FAR_PIXELS = 128, 192
_SMALLEST_REGION = 0.3
_CLOSE_UP_EVERY = 6  # searches


class PalmSearch:
    def __init__(self) -> None:
        self._searched: Array | None = None  # the picture at the last search, small
        self._searched_at = -np.inf
        self._misses = 0

    def hurry(self) -> None:
        """A hand was just lost, and is probably still near."""
        self._misses = 0
        self._searched = None

    def search(self, frame: Frame, grey: Array, hands: Sequence[Hand]) -> list[Palm]:
        """Palms that are not those of `hands`; none if it is not worth looking."""
        if frame.time - self._searched_at < self._pause(hands):
            return []
        small = resize(grey, frame.size_within(_MAP_SIDE))
        whole = np.array([0, 0, frame.width, frame.height]) / max(frame.width, frame.height)
        changed = self._changed_region(small, hands, whole)
        # The first two looks, near and far, need no change: the hand may be there already and hold still.
        if changed is None and (hands or self._misses >= 2):
            return []
        self._searched, self._searched_at = small, frame.time
        if self._misses % 2 == 0:
            palms = find_palms(frame, whole, _NEAR_PIXELS)
        else:
            region = whole if changed is None else changed
            wide = (region[2:] - region[:2]).max() > 0.5 and not any(hand.size > 0.12 for hand in hands)
            palms = find_palms(frame, region, _FAR_PIXELS if wide else _NEAR_PIXELS)
        if not palms and not hands and self._misses % _CLOSE_UP_EVERY == 0:
            palms = [_close_up(whole)]
        self._misses += 1
        return [p for p in palms if all(np.hypot(*(p.centre - h.centre)) > 0.6 * h.size for h in hands)]

    def _pause(self, hands: Sequence[Hand]) -> float:
        if hands:
            return min(0.25 + 0.1 * self._misses, 0.6) * len(hands)
        return min(0.06 + 0.02 * self._misses, 0.25)

    def _changed_region(self, small: Array, hands: Sequence[Hand], whole: Array) -> Array | None:
        if self._searched is None or self._searched.shape != small.shape:
            return whole
        difference = cv2.subtract(small, self._searched, dtype=cv2.CV_16S)
        brightening = int(np.median(difference[::4, ::4]))
        changed = (np.abs(difference - brightening) > _CHANGED).view(np.uint8)
        scale = max(small.shape)
        for hand in hands:
            crop = hand.crop
            x, y = np.clip(crop.centre * scale, -scale, 2 * scale).astype(int).tolist()
            cv2.circle(changed, (x, y), int(0.33 * min(crop.side, 2) * scale), 0, -1)
        if np.count_nonzero(changed) < _FEWEST_CELLS:
            return None
        x, y, width, height = np.array(cv2.boundingRect(changed)) / scale
        room_for_a_twin = 4 * max((hand.size for hand in hands), default=0)
        side = np.minimum(max(_SMALLEST_REGION, room_for_a_twin, 1.3 * width, 1.3 * height), whole[2:])
        corner = np.clip(np.array([x + width / 2, y + height / 2]) - side / 2, 0, whole[2:] - side)
        return np.concatenate([corner, corner + side])


def _close_up(whole: Array) -> Palm:
    """The detector misses a hand that fills the picture, which the landmark network can read directly."""
    centre, side = whole[2:] / 2, 1.3 * float(whole[2:].min())
    return Palm(centre, side / 3, Crop(centre, side, np.array([0.0, -1.0])), guessed=True)
