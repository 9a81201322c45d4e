"""Up to four hands, a frame at a time: the networks on key frames and optical flow between them."""

import math
from itertools import combinations

import numpy as np

from handcue.arrays import Array
from handcue.hands.identity import MEMORY, Sighting
from handcue.hands.log import TrackLog
from handcue.tracking.change import CutDetector
from handcue.tracking.landmarks.detection import PRESENT, Palm, Reading, read_hand
from handcue.tracking.landmarks.hand import Hand, sighting_of
from handcue.tracking.landmarks.search import PalmSearch
from handcue.video import Frame, resize

MOST_HANDS = 4
_MAP_SIDE = 128
_MOST_DOUBTS = 4  # unsure readings in a row, after which it never was a hand;
_MOST_DOUBTS_OF_A_HAND = 10  # or no longer is one
_CROWDED = 1.6  # hand sizes between two hands, within which flow may confuse them
_FEWEST_INSIDE = 4  # landmarks
_IDLE = 1.0  # seconds without a search
_RESTED = 0.5  # seconds of stillness, after which a hand gives up its place to a fifth
_OUTRUN = 4.0  # hand sizes
_QUICK = 3.0  # hand sizes a second
_BREAK = 10.0  # seconds without a frame, after which no hand is taken for one from before


class LandmarkTracker:
    """Writes what it finds into `log`."""

    def __init__(self, log: TrackLog) -> None:
        self._log = log
        self._hands: list[Hand] = []
        self._search = PalmSearch()
        self._cuts = CutDetector()
        self._identities = 0
        self._time, self._index = -math.inf, 0
        self._frame_step = 0.0  # seconds between the source's frames, of which some may be passed over
        self.cut = False  # whether the last frame began a new shot
        self.attention: dict[int, float] = {}  # by identity, the most seconds between two readings

    @property
    def hands(self) -> list[Hand]:
        """Those that are in view."""
        return [hand for hand in self._hands if hand.sure and not hand.lost]

    @property
    def is_hurried(self) -> bool:
        """Whether a hand is quick, in doubt or being attended to, so that every frame counts."""
        return bool(self.attention) or any(
            hand.lost or not hand.sure or math.hypot(*hand.velocity) > _QUICK * hand.size
            for hand in self._hands
        )

    @property
    def is_idle(self) -> bool:
        """Whether there is no hand, and nothing has been worth searching for a while."""
        return not self._hands and self._time - self._search.searched_at > _IDLE

    def push(self, frame: Frame) -> None:
        step = frame.time - self._time if math.isfinite(self._time) else 0
        self._frame_step = step / max(frame.index - self._index, 1)
        self._time, self._index = frame.time, frame.index
        small = resize(frame.grey(320), frame.size_within(_MAP_SIDE))
        is_cut = min(small.shape) >= 16 and self._cuts.is_cut(small)
        self.cut = is_cut or step > _BREAK
        if self.cut:
            self._hands = []
            self._search.restart()
        for hand in self._hands:
            if hand.hidden:
                hand.coast(frame.time)
            else:
                hand.follow(frame)
            wanted = frame.time - hand.checked_at >= self.attention.get(hand.identity, math.inf)
            if wanted or _is_due(hand, frame.time) or self._is_passing(hand):
                self._check(hand, frame)
        self._part_twins(frame)
        self._hands = [hand for hand in self._hands if _lives_on(hand, frame.time)]
        for palm in self._search.search(frame, small, self._held(), step)[:MOST_HANDS]:
            self._take(palm, frame)
        for hand in self._hands:
            if not hand.lost and not self._is_crowded(hand):
                hand.course.update(frame.time, hand.sighting)
            presence = hand.presence if hand.seen_at == frame.time else 0
            self._log.add(hand.identity, frame.time, hand.points, presence, hand.sure and not hand.lost)

    def _held(self) -> list[Hand]:
        return [hand for hand in self._hands if not hand.lost]

    def _is_crowded(self, hand: Hand) -> bool:
        """Its course is then left as it was, to tell the hands apart by; but not for long."""
        near = (abs(hand.sighting.place - each.sighting.place) < _CROWDED * hand.size for each in self._hands)
        return sum(near) > 1 and self._time - hand.course.time < MEMORY / 2

    def _is_passing(self, hand: Hand) -> bool:
        """Whether it is quickly crossing another hand, where flow cannot tell the two apart."""
        return any(
            abs(hand.sighting.place - other.sighting.place) < hand.size
            and abs(hand.course.velocity - other.course.velocity) > _QUICK * hand.size
            for other in self._held()
        )

    def _check(self, hand: Hand, frame: Frame) -> None:
        others = [other for other in self._held() if other is not hand]
        covered = hand.hidden and any(_same_hand(other, hand.points) for other in others)
        reading = None if covered else read_hand(frame, hand.crop, hand.is_silhouette)
        stolen = reading and hand.lost and any(_same_hand(other, reading.points) for other in others)
        if reading and _shows_a_hand(reading, frame) and not stolen:
            self._accept(hand, reading, frame)
        else:
            self._lose(hand, frame)

    def _accept(self, hand: Hand, reading: Reading, frame: Frame) -> None:
        since = hand.seen_at
        missed = hand.accept(reading, frame)
        if since < frame.time:
            self._log.correct(hand.identity, since, frame.time, missed)

    def _lose(self, hand: Hand, frame: Frame) -> None:
        if hand.sure and not hand.lost:
            self._search.hurry(hand)
        hand.lost = True
        hand.mark_checked(frame.time)

    def _part_twins(self, frame: Frame) -> None:
        """Two tracks can slide onto one hand. It belongs to the one that was heading there."""
        for pair in combinations(self._held(), 2):
            if not any(hand.lost for hand in pair) and _same_hand(pair[0], pair[1].points):
                behind = max(pair, key=lambda hand: (not hand.sure, self._mismatch(hand, hand.sighting)))
                self._lose(behind, frame)
                behind.hidden = True
                behind.coast(frame.time)

    def _mismatch(self, hand: Hand, seen: Sighting) -> float:
        return hand.course.mismatch(self._time, seen, self._frame_step)

    def _take(self, palm: Palm, frame: Frame) -> None:
        held = self._held()
        spare = min(self._hands, key=lambda hand: (not hand.lost, hand.active_at), default=None)
        if len(held) == MOST_HANDS and spare and frame.time - spare.active_at < _RESTED:
            return
        reading = read_hand(frame, palm.crop, palm.is_silhouette)
        if not _shows_a_hand(reading, frame):
            return
        seen = sighting_of(reading)
        for hand in held:  # it may be one of these, which flow has left behind
            if abs(seen.place - hand.sighting.place) < hand.size and hand.checked_at < frame.time:
                self._check(hand, frame)
        if any(_same_hand(hand, reading.points) for hand in self._held()):
            return
        # A hand in doubt may be near where flow has carried it, and a lost one also where it was heading.
        mismatches = {
            hand: min(self._mismatch(hand, seen) if hand.lost else math.inf, _carried_off(hand, seen))
            for hand in self._hands
            if hand.lost or hand.doubts
        }
        if mismatches and math.isfinite(min(mismatches.values())):
            self._accept(min(mismatches, key=mismatches.__getitem__), reading, frame)
            return
        if len(self._hands) == MOST_HANDS and spare:
            self._hands.remove(spare)
        # It may be a lost one that outran the flow, whose old track must not be taken up again as a ghost.
        self._hands = [hand for hand in self._hands if not _may_have_become(hand, seen)]
        self._hands.append(Hand(self._identities, reading, frame))
        self._identities += 1
        self._search.welcome(self._hands[-1])


def _shows_a_hand(reading: Reading, frame: Frame) -> bool:
    """Beyond the picture's edge, the network may take the smear of the last pixels for one."""
    corner = np.array([frame.width, frame.height]) / max(frame.width, frame.height)
    inside = ((reading.points[:, :2] >= 0) & (reading.points[:, :2] <= corner)).all(axis=1)
    return reading.presence > PRESENT and inside.sum() >= _FEWEST_INSIDE


def _is_due(hand: Hand, time: float) -> bool:
    """The key frame rule: the more a hand has changed, the sooner the networks look again."""
    age = time - hand.checked_at
    if hand.lost or not hand.sure:
        return age >= (0.15 if hand.lost else 0.06)
    # The last of a finger's way changes few pixels, so fingers that were moving get a second look anyway.
    change = max(hand.change, 0.09 * hand.reshaping)
    # Change counts for less where it has turned out to be only the background's, unless it is great in place.
    trust = 1 if change > 0.15 and hand.travel < 0.5 else 1 + min(hand.confirmed, 2)
    news = min(change, 0.14) / trust + 0.08 * hand.travel
    return age >= 0.06 and (news + 0.009) * age >= 0.019


def _lives_on(hand: Hand, time: float) -> bool:
    if not hand.sure:
        return not hand.lost and hand.doubts < _MOST_DOUBTS
    return hand.doubts < _MOST_DOUBTS_OF_A_HAND and (not hand.lost or time - hand.course.time < MEMORY)


def _same_hand(hand: Hand, points: Array) -> bool:
    return bool(np.linalg.norm((hand.points - points)[:, :2], axis=1).mean() < 0.45 * hand.size)


def _carried_off(hand: Hand, seen: Sighting) -> float:
    distance = abs(seen.place - hand.sighting.place) / hand.size
    return distance if 0.55 < seen.size / hand.size < 1.8 and distance < 1.2 else math.inf


def _may_have_become(hand: Hand, seen: Sighting) -> bool:
    return hand.lost and not hand.hidden and abs(seen.place - hand.sighting.place) < _OUTRUN * hand.size
