"""Many overlapping candidates in, one detection a gesture out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

import numpy as np

from handcue.datasets.labels import Label
from handcue.detection.detector import Detector
from handcue.detection.network import sigmoid
from handcue.detection.scanner import STEP, Candidate, Hands, Scanner
from handcue.detection.ticks import RATE
from handcue.hands.observation import Observation

# All in ticks.
_SETTLE = 5  # after a movement ends, in case a better reading follows
_FLICKER = 4  # for which a held pose, or the beginning of a movement, may be lost or misread
_WAY_BACK = 26  # after a swipe, in which the opposite move is the hand returning
_SLOW_WAY_BACK = 60  # and in which it is, if it is much slower
_REPEAT = 36  # within which one more stroke of a movement ends; a later end is a new gesture's
_LONGEST_CORNER = 16  # for which a hand rests within one gesture
_FORMING = 30  # within which a pose that is meant has become clear
_RECALL = 10 * RATE  # for which a movement matters
_BEGINNINGS_KEPT, _FAILURES_KEPT = 60, 26  # since they were last seen

_RIVALS = 3  # gestures as which one movement is verified
_LINGERING, _MOST_LINGERING = 1.0, 2.5  # logits a second, and in all


@dataclass(frozen=True, eq=False)
class Detection:
    """A gesture as it fires, or as it ends. A movement does both at once."""

    phase: Literal["start", "end"]
    candidate: Candidate  # by which it fired
    latest: Candidate  # the last that showed it
    start: int  # ticks
    end: int
    now: int

    @property
    def label(self) -> Label:
        return self.candidate.match.label

    @property
    def seconds(self) -> tuple[float, float]:
        return self.start / RATE, self.end / RATE

    @property
    def confidence(self) -> float:
        """One half at the threshold."""
        return float(sigmoid(np.array(self.candidate.match.margin)))

    @property
    def merit(self) -> float:
        return self.candidate.merit

    @property
    def is_elusive(self) -> bool:
        detector = self.candidate.detector
        return bool(detector.elusive[detector.labels.index(self.label)])


@dataclass(eq=False)
class _Gesture:
    candidate: Candidate
    reported: bool = True

    def __post_init__(self) -> None:
        self.latest, self.label = self.candidate, self.candidate.match.label
        self.start, self.end = self.candidate.match.start, self.candidate.match.end

    def extend(self, candidate: Candidate) -> None:
        """A pose is still held, or a movement is repeated."""
        if candidate.match.end > self.end:
            self.latest, self.end = candidate, candidate.match.end

    def detection(self, phase: Literal["start", "end"], now: int) -> Detection:
        span = (self.start, self.end) if self.candidate.match.is_pose else self.candidate.core
        return Detection(phase, self.candidate, self.latest, *span, now)


class Decoder:
    def __init__(self) -> None:
        self._pending: list[Candidate] = []
        self._begun: dict[tuple[Hands, Label, int], Candidate] = {}  # the latest from each starting point
        self._moved: list[_Gesture] = []  # the recent movements
        self._holds: list[_Gesture] = []
        self._failed: dict[tuple[Hands, Label], tuple[int, int]] = {}  # from and to which tick

    @property
    def busy(self) -> bool:
        return bool(self._pending or self._holds)

    def held(self, now: int) -> list[Detection]:
        return [each.detection("start", now) for each in self._holds if each.reported]

    def step(self, now: int, candidates: Sequence[Candidate]) -> list[Detection]:
        self._begun = {key: each for key, each in self._begun.items() if now - each.known < _BEGINNINGS_KEPT}
        self._moved = [each for each in self._moved if now - each.end < _RECALL]
        self._failed = {key: span for key, span in self._failed.items() if now - span[1] < _FAILURES_KEPT}
        for candidate in candidates:
            match = candidate.match
            if match.kind == "beginning":
                self._begun[candidate.hands, match.label, match.start // _SETTLE] = candidate
            elif match.kind == "movement" and not self._continues(candidate):
                self._pending.append(candidate)
        shown = [candidate for candidate in candidates if candidate.match.is_pose]
        return [*self._decide(now, wait=True), *self._follow_poses(now, shown)]

    def let_go(self, now: int, hand: int) -> list[Detection]:
        """The hand has plainly changed shape, so a pose that it has stopped showing is not just misread."""
        holds = [hold for hold in self._holds if hand in hold.candidate.hands]
        return self._release(now, [hold for hold in holds if now - hold.end >= _FLICKER])

    def flush(self, now: int) -> list[Detection]:
        """Decide on all that is pending, and let go of all that is held."""
        return [*self._decide(now, wait=False), *self._release(now, self._holds)]

    def _continues(self, candidate: Candidate) -> bool:
        """Whether it is only another reading of the last movement, or one more stroke of it."""
        match = candidate.match
        for last in self._movements_of(candidate.hands):
            if _repeats(candidate, last):
                # A reading that only takes in more of what follows is no further stroke.
                is_later = candidate.core[0] >= last.latest.core[0] + _SETTLE
                if is_later and match.margin > 0 and match.end - last.end <= _REPEAT:
                    last.extend(candidate)
                return True
            if candidate.clashes(last.candidate) and match.end < last.end + _SETTLE:
                return True
        return False

    def _decide(self, now: int, wait: bool) -> Iterator[Detection]:
        waiting: list[Candidate] = []
        for best in _by_merit(self._pending):
            if best not in self._pending or any(map(best.clashes, waiting)):
                continue
            if wait and self._must_wait(best, now):
                waiting.append(best)
                continue
            rivals = _by_merit([other for other in self._pending if best.clashes(other)])
            verified = (each.verified for each in _leading(rivals))
            passed = _by_merit(
                [each for each in verified if each.match.margin > 0 and not self._is_outdone(each)]
            )
            if not passed:
                refused = [each for each in rivals if each.match.label == best.match.label]
                self._pending = [each for each in self._pending if each not in refused]
            elif wait and self._must_wait(passed[0], now):
                waiting.append(best)
            else:
                self._pending = [
                    each for each in self._pending if each is not best and not passed[0].clashes(each)
                ]
                if self._is_new(passed[0]):
                    movement = _Gesture(passed[0])
                    self._moved.append(movement)
                    yield from (movement.detection("start", now), movement.detection("end", now))

    def _must_wait(self, candidate: Candidate, now: int) -> bool:
        """Whether it is still going on, or could be part of a longer gesture that seems to be under way."""
        match = candidate.match
        return (now - match.end < _SETTLE and not candidate.has_stopped) or any(
            begun.match.label != match.label
            and begun.shares_a_hand(candidate)
            and begun.match.start < match.start + 0.3 * (match.end - match.start)
            # The further the longer gesture has got, the more time it is given to end.
            and now - begun.known <= _FLICKER + 0.4 * max(begun.match.end - match.end - _SETTLE, 0)
            and begun.rest_since(match.end) < _LONGEST_CORNER
            for begun in self._begun.values()
        )

    def _is_outdone(self, movement: Candidate) -> bool:
        fired = (each.candidate for each in self._movements_of(movement.hands))
        return any(movement.clashes(each) and movement.merit < each.merit for each in fired)

    def _is_new(self, movement: Candidate) -> bool:
        match, recent = movement.match, self._movements_of(movement.hands)
        if any(_repeats(movement, each) for each in recent):
            return False
        earlier = [each for each in recent if each.end < match.end]
        if earlier and _is_way_back(movement, max(earlier, key=lambda each: each.end)):
            return False
        return all(hold.label != match.label for hold in self._holds_of(movement))

    def _follow_poses(self, now: int, shown: Sequence[Candidate]) -> Iterator[Detection]:
        for hold in self._holds:
            for candidate in shown:
                if (candidate.hands, candidate.match.label) == (hold.candidate.hands, hold.label):
                    hold.extend(candidate)
        yield from self._release(now, [hold for hold in self._holds if now - hold.end > _FLICKER])
        # A hand's own pose waits for its pair's, as long as that may yet fire.
        likely = (each for each in shown if each.match.is_early or each.match.margin > 0)
        paired = {hand for candidate in likely if len(candidate.hands) == 2 for hand in candidate.hands}
        ready = [
            candidate.verified
            for candidate in shown
            if candidate.match.margin > 0
            and (len(candidate.hands) == 2 or candidate.hands[0] not in paired)
            and not self._is_taken(candidate)
            and self._is_due(candidate)
        ]
        for pose in _by_merit(ready):
            if not self._passes(pose) or self._is_taken(pose):
                continue
            holds = self._holds_of(pose)
            # A hand that keeps its shape after a movement, or after its partner lets go, shows nothing new.
            before = self._movements_of(pose.hands) + [
                h for h in holds if len(h.candidate.hands) > len(pose.hands)
            ]
            yield from self._release(now, holds)
            hold = _Gesture(pose, reported=all(pose.match.start > last.end - STEP for last in before))
            self._holds.append(hold)
            if hold.reported:
                yield hold.detection("start", now)

    def _is_due(self, pose: Candidate) -> bool:
        """Verifying is costly, so a pose that has failed is tried again less and less often."""
        first, last = self._failed.get((pose.hands, pose.match.label), (0, -_RECALL))
        return pose.match.end - last >= min((last - first) // 3, _SETTLE)

    def _passes(self, pose: Candidate) -> bool:
        """A pose that is meant is clear at once. One that is nearly there for long must become clearer."""
        key, end = (pose.hands, pose.match.label), pose.match.end
        first, _ = self._failed.pop(key, (end, end))
        lingered = end - min(first, pose.match.start + _FORMING)
        if pose.match.margin > min(_LINGERING * lingered / RATE, _MOST_LINGERING):
            return True
        self._failed[key] = first, end
        return False

    def _is_taken(self, pose: Candidate) -> bool:
        """Whether its hands still show a pose that has fired. Only a partner's joining in replaces that."""
        holds = self._holds_of(pose)
        return any(h.end >= pose.match.end and len(h.candidate.hands) >= len(pose.hands) for h in holds)

    def _holds_of(self, candidate: Candidate) -> list[_Gesture]:
        return [hold for hold in self._holds if candidate.shares_a_hand(hold.candidate)]

    def _movements_of(self, hands: Hands) -> list[_Gesture]:
        return [each for each in self._moved if any(hand in each.candidate.hands for hand in hands)]

    def _release(self, now: int, holds: Sequence[_Gesture]) -> list[Detection]:
        self._holds = [hold for hold in self._holds if hold not in holds]
        return [hold.detection("end", now) for hold in holds if hold.reported]


def detect(
    detectors: Sequence[tuple[Detector, bool]], observation: Observation, leeway: float = 0
) -> list[Detection]:
    """Every gesture of a whole observation, decided as it would have been tick by tick."""
    decoder, found, now = Decoder(), [], 0
    last = round(max([observation.end, *(hand.end for hand in observation.hands)]) * RATE)
    candidates = Scanner(detectors, leeway).scan(observation, final=True)
    for known, together in groupby(candidates, key=lambda candidate: candidate.known):
        while decoder.busy and now + STEP < known:
            found += decoder.step(now := now + STEP, [])
        found += decoder.step(now := known, list(together))
    while decoder.busy and now + STEP <= last:
        found += decoder.step(now := now + STEP, [])
    return [replace(each, now=min(each.now, last)) for each in found + decoder.flush(last)]


def gestures_in(detector: Detector, observation: Observation, leeway: float = 0) -> list[Detection]:
    """The gestures of a clip, with their whole intervals, but not those in the context of an excerpt."""
    ended = (each for each in detect([(detector, False)], observation, leeway) if each.phase == "end")
    return [e for e in ended if e.seconds[0] <= observation.end and e.seconds[1] >= observation.start]


def _by_merit(candidates: Sequence[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: candidate.merit, reverse=True)


def _leading(rivals: Sequence[Candidate]) -> list[Candidate]:
    """The best two readings, and the best of each of the next gestures."""
    others = {each.match.label: each for each in reversed(rivals)}
    return list(dict.fromkeys([*rivals[:2], *_by_merit(list(others.values()))[:_RIVALS]]))


def _repeats(candidate: Candidate, last: _Gesture) -> bool:
    match = candidate.match
    return match.label == last.label and match.start < last.end - 1 and match.end > last.start


def _is_way_back(candidate: Candidate, last: _Gesture) -> bool:
    first, second = last.latest.swipe or last.candidate.swipe, candidate.swipe
    if first is None or second is None:
        return False
    there, back, gap = first.velocity, second.velocity, second.start - first.end
    opposed = (there * back.conjugate()).real < -0.7 * abs(there * back)
    return opposed and gap < (_SLOW_WAY_BACK if abs(back) < 0.65 * abs(there) else _WAY_BACK)
