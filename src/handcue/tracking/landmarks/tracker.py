"""Up to two hands, a frame at a time: the networks on key frames and optical flow between them."""

import numpy as np

from handcue.arrays import Array
from handcue.tracking.landmarks.detection import Palm, Reading, read_hand
from handcue.tracking.landmarks.geometry import hand_size, palm_centre
from handcue.tracking.landmarks.hand import Hand
from handcue.tracking.landmarks.search import PalmSearch
from handcue.video import Frame

FLOW_SIDE = 320
_MOST_HANDS = 2
_PRESENT, _SURELY_PRESENT = 0.5, 0.85
_COAST = 0.8  # seconds for which flow alone may carry a hand that the networks have lost


class LandmarkTracker:
    def __init__(self) -> None:
        self.hands: list[Hand] = []
        self._search = PalmSearch()
        self._identities = 0

    def push(self, frame: Frame) -> list[Hand]:
        """The hands in this frame. It is a key frame of those whose `seen_at` is its time."""
        grey = frame.grey(FLOW_SIDE)
        for hand in self.hands:
            hand.follow(grey, frame.time)
            if _is_due(hand, frame.time):
                self._check(hand, frame, grey)
        self.hands = [hand for hand in self.hands if not hand.lost or frame.time - hand.checked_at < _COAST]
        self._drop_twin()
        held = [hand for hand in self.hands if not hand.lost]
        for palm in self._search.search(frame, grey, held)[:_MOST_HANDS]:
            self._take(palm, frame, grey)
        return self.hands

    def _check(self, hand: Hand, frame: Frame, grey: Array) -> None:
        reading = read_hand(frame, hand.crop)
        if reading.presence > _PRESENT:
            hand.accept(reading, grey, frame.time)
        elif hand.lost and frame.time - hand.seen_at > _COAST:
            self.hands = [other for other in self.hands if other is not hand]
        else:
            if not hand.lost:
                self._search.hurry()
            hand.lost = True
            hand.mark_checked(frame.time)

    def _drop_twin(self) -> None:
        """Two tracks can slide onto one hand; the older identity lives on."""
        if len(self.hands) == _MOST_HANDS:
            first, second = self.hands
            if _same_hand(first, second.points):
                self.hands = [second if first.lost and not second.lost else first]

    def _take(self, palm: Palm, frame: Frame, grey: Array) -> None:
        held = [hand for hand in self.hands if not hand.lost]
        # With both places taken, only a clearly nearer hand displaces one.
        if len(held) == _MOST_HANDS and palm.size < 1.4 * min(hand.size for hand in held):
            return
        reading = read_hand(frame, palm.crop)
        if reading.presence <= (_SURELY_PRESENT if palm.guessed else _PRESENT):
            return
        if any(_same_hand(hand, reading.points[:, :2]) for hand in held):
            return
        returning = [hand for hand in self.hands if hand.lost and _could_be(hand, reading)]
        if returning:
            centre = palm_centre(reading.points[:, :2])
            min(returning, key=lambda hand: np.hypot(*(hand.centre - centre))).accept(
                reading, grey, frame.time
            )
            return
        if len(self.hands) == _MOST_HANDS or len(self.hands) > len(held):
            self.hands.remove(min(self.hands, key=lambda hand: (not hand.lost, hand.size)))
        self.hands.append(Hand(self._identities, reading, grey, frame.time))
        self._identities += 1


def _is_due(hand: Hand, time: float) -> bool:
    """The key frame rule: the more a hand has changed, the sooner the networks look again."""
    age = time - hand.checked_at
    if hand.lost:
        return age >= 0.15
    # The last of a finger's way changes few pixels, so fingers that were moving get a second look anyway.
    change = max(hand.change, 0.09 * hand.reshaping)
    news = min(change, 0.14) + 0.08 * hand.travel
    return age >= 0.06 and (news + 0.009) * age >= 0.019


def _same_hand(hand: Hand, points: Array) -> bool:
    return bool(np.linalg.norm(hand.points - points, axis=1).mean() < 0.45 * hand.size)


def _could_be(hand: Hand, reading: Reading) -> bool:
    """Whether flow has brought a lost hand to about where this one is."""
    distance = np.hypot(*(palm_centre(reading.points[:, :2]) - hand.centre)) / hand.size
    return bool(0.55 < hand_size(reading.points) / hand.size < 1.8 and distance < 1.2)
