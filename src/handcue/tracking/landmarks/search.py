"""When and where to run the palm detector: where the picture changed and no known hand explains it."""

from collections.abc import Sequence

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.tracking.change import SWAY, changed_beyond_tremor, changed_cells, lit_like
from handcue.tracking.landmarks.crop import Crop
from handcue.tracking.landmarks.detection import Palm, find_palms
from handcue.tracking.landmarks.hand import Hand
from handcue.video import Frame

_FEWEST_CELLS = 2
# A window's side as a fraction of the picture, and the pixels across which the detector sees it. It finds
# palms from about a dozen pixels long.
_WINDOWS = ((1.0, 128), (1.0, 192), (0.4, 128), (0.18, 128))
_FEWEST_PIXELS = 190  # of the picture's own, in a window
_MOST_LOOKS = 3  # in one frame
_GUESSES, _GUESS_EVERY = 2, 4  # at first, and then once in so many searches
_SILHOUETTE_EVERY = 3  # searches that find no hand at all
_SMALLEST_GUESS = 0.3
_NOTE_EVERY = 0.12  # seconds
_BURST, _LEAST_BURST = 2.0, 0.003  # times the usual unrest, and a share of the picture more
_ARMS = 8  # hand sizes across a window that shows a hand's partner too
_NEAR = 0.09  # of the picture; the partner of so large a hand shows in the coarsest window


class PalmSearch:
    """Looks through windows of several sizes in turn, each where the most has changed since it looked."""

    def __init__(self) -> None:
        self._noted = np.zeros(0, np.uint8)  # the small picture against which change is measured
        self._crops: list[Crop] = []  # of the hands in it
        self.searched_at = self._noted_at = -np.inf
        self._unrest = 0.0  # the share of the picture that has been changing lately, beside the hands
        self._misses = self._guesses = 0
        self._windows: list[tuple[float, int]] = []  # those that suit this picture
        self._unseen: list[Array] = []  # for each, a map of the change that it has not looked at
        self._turn = 0
        self._hints: list[Array] = []

    def restart(self) -> None:
        """The scene is new, and a hand may be anywhere in it and hold still."""
        self._noted, self._hints = np.zeros(0, np.uint8), []
        self._misses = self._guesses = 0

    def welcome(self, hand: Hand) -> None:
        """This hand has just come into view, and its partner may have too."""
        self._misses = 0
        self._hints.append(_around(hand.crop.centre, hand.size, _ARMS))

    def hurry(self, hand: Hand) -> None:
        """This hand was just lost, and is probably still near."""
        self._misses = self._guesses = self._turn = 0
        self._hints = [_around(hand.crop.centre, hand.size)]
        self._unseen[0] += 1

    def search(self, frame: Frame, small: Array, hands: Sequence[Hand], step: float) -> list[Palm]:
        """Palms that are not those of `hands`; none if it is not worth looking. `step` is between frames."""
        elapsed, pause = frame.time - self.searched_at, self._pause(hands)
        if elapsed < pause and frame.time - self._noted_at < _NOTE_EVERY:
            return []
        changed = self._note_change(frame, small, hands)
        # Beside known hands, searches grow rare. But a sudden stir may be another hand's coming.
        if hands and changed.mean() > _BURST * self._unrest + _LEAST_BURST:
            middle = np.argwhere(changed).mean(axis=0)[::-1] / max(small.shape)
            self._hints, pause = [_around(middle, max(hand.size for hand in hands))], _NOTE_EVERY
        self._unrest += 0.25 * (float(changed.mean()) - self._unrest)
        if elapsed < pause:
            return []
        # Few frames a second do not mean fewer looks a second.
        for _ in range(int(min(step / pause, _MOST_LOOKS)) or 1):
            if palms := self._look(frame, max(small.shape), hands):
                return palms
        return []

    def _look(self, frame: Frame, scale: int, hands: Sequence[Hand]) -> list[Palm]:
        whole = np.array([frame.width, frame.height]) / max(frame.width, frame.height)
        window = self._hints.pop() if self._hints else self._next_window(scale, hands)
        if window is None:
            return []
        self.searched_at = frame.time
        side = np.minimum(window[2], whole)
        corner = np.clip(window[:2] - side / 2, 0, whole - side)
        palms = find_palms(frame, np.concatenate([corner, corner + side]), int(window[3]))
        if not hands and self._misses % _SILHOUETTE_EVERY == 1:
            palms = palms[:2] + find_palms(frame, np.r_[0, 0, whole], _WINDOWS[0][1], True)
        if not palms and not hands and self._guesses < _GUESSES + self._misses // _GUESS_EVERY:
            palms = (
                [_guess(corner + side / 2, 1.3 * float(side.min()))] if window[2] > _SMALLEST_GUESS else []
            )
            self._guesses += len(palms)
        self._misses += 1
        return [
            p for p in palms if all(abs(complex(*p.centre) - h.sighting.place) > 0.6 * h.size for h in hands)
        ]

    def _pause(self, hands: Sequence[Hand]) -> float:
        if _are_near(hands):  # one person fills the picture
            return min(0.15 + 0.2 * self._misses, 0.8)
        return min(0.03 + 0.015 * self._misses, 0.4) if hands else min(0.03 + 0.02 * self._misses, 0.2)

    def _note_change(self, frame: Frame, small: Array, hands: Sequence[Hand]) -> Array:
        """Returns a map of where the picture changed away from `hands`."""
        scale, self._noted_at = max(small.shape), frame.time
        if self._noted.shape != small.shape:
            least = min(_FEWEST_PIXELS / max(frame.width, frame.height), 1)
            self._windows = [(side, pixels) for side, pixels in _WINDOWS if side >= least]
            # Everything is worth one look, though any change comes first.
            self._unseen = [np.full(small.shape, 0.01, np.float32) for _ in self._windows]
            self._noted, self._crops, self._turn = small, [], 0
            return np.zeros_like(small)
        before = lit_like(small, self._noted)
        # The body behind a near hand sways. Elsewhere so slight a change may be a far hand.
        changed = changed_cells(small, before, SWAY * _are_near(hands))
        if not hands and changed.any():  # an empty room is not searched because its camera trembles
            changed &= changed_beyond_tremor(small, before)
        crops = [hand.crop for hand in hands]
        for crop in (*self._crops, *crops):
            x, y = np.clip(crop.centre * scale, -scale, 2 * scale).astype(int).tolist()
            cv2.circle(changed, (x, y), int(0.33 * min(crop.side, 2) * scale), 0, -1)
        if np.count_nonzero(changed) >= _FEWEST_CELLS:
            self._noted, self._crops = small, crops
            for unseen in self._unseen:
                unseen += changed
        return changed

    def _next_window(self, scale: int, hands: Sequence[Hand]) -> Array | None:
        """x and y of its middle, its side and its pixels."""
        for _ in self._windows:
            (side, pixels), unseen = self._windows[self._turn], self._unseen[self._turn]
            self._turn = (self._turn + 1) % len(self._windows)
            if not unseen.any() or (_are_near(hands) and pixels > _WINDOWS[0][1]):
                continue
            # Only the middle of a window counts as seen, since its edge may cut a hand in two.
            reach = scale if side == 1 else round(0.35 * side * scale)
            near = cv2.blur(unseen, (reach, reach), borderType=cv2.BORDER_CONSTANT)
            x, y = cv2.minMaxLoc(cv2.blur(near, (reach, reach), borderType=cv2.BORDER_CONSTANT))[3]
            unseen[max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1] = 0
            return np.array([(x + 0.5) / scale, (y + 0.5) / scale, side, pixels])
        return None


def _are_near(hands: Sequence[Hand]) -> bool:
    return min((hand.size for hand in hands), default=0) > _NEAR


def _around(centre: Array, size: float, across: float = 7) -> Array:
    """A window in which a hand of this size is well seen. `across` is in hand sizes."""
    return np.append(centre, (across * size, 128))


def _guess(centre: Array, side: float) -> Palm:
    """The detector misses a hand that fills its window or is a silhouette; the landmark network may not."""
    return Palm(centre, side / 3, Crop(centre, side, np.array([0.0, -1.0])))
