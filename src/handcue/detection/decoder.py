"""Many overlapping candidates in, one detection a gesture out."""

import math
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
_FLICKER = 4  # for which a held pose may be lost or misread
_WAY_BACK = 20  # after a swipe, in which the opposite move is the hand returning
_SLOW_WAY_BACK = 60  # and in which it is, if it is much slower
P = dict(
    bonus=2.0,
    pair=3.0,
    settle=5,
    back=True,
    after=True,
    share=0.3,
    rep=0,
    tries=3,
    inside=0.3,
    mem=4,
    wb=20,
    slow=60,
)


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
        return float(sigmoid(np.float64(self.candidate.match.margin)))

    @property
    def merit(self) -> float:
        return _merit(self.candidate)

    @property
    def is_elusive(self) -> bool:
        detector = self.candidate.detector
        return bool(detector.elusive[detector.labels.index(self.label)])


@dataclass(eq=False)
class _Gesture:
    candidate: Candidate
    reported: bool = True

    def __post_init__(self) -> None:
        self.latest = self.candidate
        self.start, self.end = self.candidate.match.start, self.candidate.match.end

    def extend(self, candidate: Candidate) -> None:
        """A pose is still held, or a movement is repeated."""
        if candidate.match.end > self.end:
            self.latest, self.end = candidate, candidate.match.end

    def detection(self, phase: Literal["start", "end"], now: int) -> Detection:
        return Detection(phase, self.candidate, self.latest, self.start, self.end, now)


class Decoder:
    def __init__(self) -> None:
        self._pending: list[Candidate] = []
        self._begun: list[Candidate] = []  # the latest beginnings
        self._moved: dict[int, _Gesture] = {}  # each hand's last movement
        self._holds: list[_Gesture] = []

    @property
    def busy(self) -> bool:
        return bool(self._pending or self._holds)

    def held(self, now: int) -> list[Detection]:
        return [each.detection("start", now) for each in self._holds if each.reported]

    def step(self, now: int, candidates: Sequence[Candidate]) -> list[Detection]:
        self._begun = [each for each in self._begun if now - each.known <= P["mem"]]
        for candidate in candidates:
            if candidate.match.kind == "beginning":
                self._begun.append(candidate)
            elif candidate.match.kind == "movement" and not self._continues(candidate):
                self._pending.append(candidate)
        found = [
            *self._decide(now, wait=True),
            *self._follow_poses(now, [c for c in candidates if c.match.is_pose]),
        ]
        self._moved = {hand: last for hand, last in self._moved.items() if now - last.end < 10 * RATE}
        return found

    def flush(self, now: int) -> list[Detection]:
        """Decide on all that is pending, and let go of all that is held."""
        return [*self._decide(now, wait=False), *self._release(now, self._holds)]

    def _continues(self, candidate: Candidate) -> bool:
        """Whether it is only another reading of the last gesture, or one more stroke of it."""
        match = candidate.match
        for last in (self._moved[hand] for hand in candidate.hands if hand in self._moved):
            if match.label == last.candidate.match.label and match.start < last.end + P["rep"] - 1:
                if match.margin > 0:
                    last.extend(candidate)
                return True
            if _clash(candidate, last.candidate) and match.end < last.end + _SETTLE:
                return True
        return False

    def _decide(self, now: int, wait: bool) -> Iterator[Detection]:
        waiting: list[Candidate] = []
        for best in sorted(self._pending, key=_merit, reverse=True):
            if best not in self._pending or any(_clash(best, other) for other in waiting):
                continue
            if wait and self._must_wait(best, now):
                waiting.append(best)
                continue
            rivals = sorted((other for other in self._pending if _clash(best, other)), key=_merit)[
                -P["tries"] :
            ]
            passed = [each.verified for each in rivals if each.verified.match.margin > 0]
            if not passed:
                self._pending = [
                    each
                    for each in self._pending
                    if not (_clash(best, each) and each.match.label == best.match.label)
                ]
                continue
            winner = max(passed, key=_merit)
            if wait and self._must_wait(winner, now):
                waiting.append(best)
                continue
            self._pending = [
                other for other in self._pending if other is not best and not _clash(winner, other)
            ]
            if self._is_new(winner):
                movement = _Gesture(winner)
                self._moved |= dict.fromkeys(winner.hands, movement)
                yield from (movement.detection("start", now), movement.detection("end", now))

    def _is_new(self, movement: Candidate) -> bool:
        match = movement.match
        for last in (self._moved[hand] for hand in movement.hands if hand in self._moved):
            outdone = _clash(movement, last.candidate) and _merit(movement) < _merit(last.candidate)
            again = match.label == last.candidate.match.label and match.start < last.end - 1
            if outdone or again or _is_way_back(movement, last):
                return False
        return not any(hold.candidate.match.label == match.label for hold in self._holds_of(movement.hands))

    def _must_wait(self, candidate: Candidate, now: int) -> bool:
        """Whether it has only just ended, or could be part of a longer gesture that seems to be under way."""
        match = candidate.match
        return now - match.end < P["settle"] or any(
            begun.match.label != match.label
            and set(begun.hands) & set(candidate.hands)
            and begun.match.start < match.start + P["inside"] * (match.end - match.start)
            for begun in self._begun
        )

    def _follow_poses(self, now: int, shown: Sequence[Candidate]) -> Iterator[Detection]:
        for hold in self._holds:
            for candidate in shown:
                if (candidate.hands, candidate.match.label) == (
                    hold.candidate.hands,
                    hold.candidate.match.label,
                ):
                    hold.extend(candidate)
        yield from self._release(now, [hold for hold in self._holds if now - hold.end > _FLICKER])
        paired = {hand for candidate in shown if len(candidate.hands) == 2 for hand in candidate.hands}
        ready = [
            candidate
            for candidate in shown
            if candidate.match.margin > -candidate.detector.slack
            and (len(candidate.hands) == 2 or candidate.hands[0] not in paired)
        ]
        for candidate in sorted(
            (each.verified for each in ready if not self._is_taken(each)), key=_merit, reverse=True
        ):
            match, holds = candidate.match, self._holds_of(candidate.hands)
            if match.margin <= 0 or self._is_taken(candidate):
                continue
            # A hand that keeps its shape after a movement, or after its partner lets go, shows nothing new.
            before = [self._moved[hand] for hand in candidate.hands if hand in self._moved]
            before += [hold for hold in holds if len(hold.candidate.hands) > len(candidate.hands)]
            is_new = all(match.start > last.end - 2 for last in before) or not P["after"]
            yield from self._release(now, holds)
            self._holds.append(_Gesture(candidate, is_new))
            if is_new:
                yield self._holds[-1].detection("start", now)

    def _is_taken(self, pose: Candidate) -> bool:
        """Whether its hands still show a pose that has fired. Only a partner's joining in replaces that."""
        return any(
            hold.end >= pose.match.end and len(hold.candidate.hands) >= len(pose.hands)
            for hold in self._holds_of(pose.hands)
        )

    def _holds_of(self, hands: Hands) -> list[_Gesture]:
        return [hold for hold in self._holds if set(hands) & set(hold.candidate.hands)]

    def _release(self, now: int, holds: Sequence[_Gesture]) -> list[Detection]:
        self._holds = [hold for hold in self._holds if all(hold is not each for each in holds)]
        return [hold.detection("end", now) for hold in holds if hold.reported]


def detect(
    detectors: Sequence[tuple[Detector, bool]], observation: Observation, leeway: float = 0
) -> list[Detection]:
    """Every gesture of a whole observation, decided as it would have been tick by tick."""
    last = round(max([observation.end, *(hand.end for hand in observation.hands)]) * RATE)
    return decode(Scanner(detectors, leeway).scan(observation, final=True), last)


def gestures_in(detector: Detector, observation: Observation, leeway: float = 0) -> list[Detection]:
    """The gestures of a clip, with their whole intervals. Those in the context of an excerpt are not its own."""
    found = (each for each in detect([(detector, False)], observation, leeway) if each.phase == "end")
    return [
        each for each in found if each.seconds[0] <= observation.end and each.seconds[1] >= observation.start
    ]


def decode(candidates: Sequence[Candidate], last: int) -> list[Detection]:
    decoder, found, now = Decoder(), [], 0
    for known, together in groupby(candidates, key=lambda candidate: candidate.known):
        while decoder.busy and now + STEP < known:
            found += decoder.step(now := now + STEP, [])
        found += decoder.step(now := known, list(together))
    while decoder.busy and now + STEP <= last:
        found += decoder.step(now := now + STEP, [])
    return [replace(each, now=min(each.now, last)) for each in found + decoder.flush(last)]


def _merit(candidate: Candidate) -> float:
    """Of two readings of one movement, the one that explains more of it wins."""
    match = candidate.match
    return (
        match.margin + P["bonus"] * math.log(match.end - match.start + 1) + P["pair"] * len(candidate.hands)
    )


def _clash(first: Candidate, second: Candidate) -> bool:
    a, b = first.match, second.match
    shared = min(a.end, b.end) - max(a.start, b.start)
    return shared > P["share"] * min(a.end - a.start, b.end - b.start) - 1 and bool(
        set(first.hands) & set(second.hands)
    )


def _is_way_back(candidate: Candidate, last: _Gesture) -> bool:
    there, back, gap = _swipe(last.candidate), _swipe(candidate), candidate.match.start - last.end
    opposed = (there * back.conjugate()).real < -0.7 * abs(there * back)
    return P["back"] and opposed and gap < (P["slow"] if abs(back) < 0.65 * abs(there) else P["wb"])


def _swipe(candidate: Candidate) -> complex:
    """The velocity of a straight movement; 0 for any other."""
    course = candidate.ticks.course[candidate.rows] @ (1, 1j)
    shift = course[-1] - course[0]
    return complex(shift / len(course)) if abs(shift) > 0.7 * np.abs(np.diff(course)).sum() + 0.2 else 0j
