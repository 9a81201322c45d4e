"""Running detectors over every hand and every plausible pair, each tick once."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from handcue.arrays import Array
from handcue.detection.context import doubt_about
from handcue.detection.detector import Detector, Match
from handcue.detection.segments import AFTER
from handcue.detection.takes import core_of, longest_run, restless
from handcue.detection.ticks import RATE, Ticks
from handcue.hands.observation import Observation
from handcue.hands.pairing import could_pair
from handcue.hands.track import HandTrack

STEP = 2  # ticks from one decision to the next
SCENE = -1  # the identity of the scene's motion
_SILENT = 4  # ticks without a sighting, after which a hand's last movement is judged as it stands
_LONGER, _PAIR = 1.4, 3.0  # logits for lasting e times as long, and for a second hand
_QUIET = 10.0  # seconds of a still scene that are scanned on either side of its motion
_STOPPED = 0.3  # of its speed
_SURE = 2.5  # logits, beyond which a margin counts for less

Hands = tuple[int, ...]  # identities


class Swipe(NamedTuple):
    velocity: complex
    start: int  # ticks
    end: int


@dataclass(frozen=True, eq=False)
class Candidate:
    match: Match
    hands: Hands
    detector: Detector
    ticks: Ticks  # of the first hand and its partner, as the detector sees them
    partner: Ticks | None
    mirrored: bool
    tracks: Mapping[int, HandTrack]  # of every hand, by identity

    @property
    def known(self) -> int:
        """The tick from which the match can be known."""
        return self.match.end + (0 if self.match.is_pose else AFTER)

    @property
    def rows(self) -> slice:
        return slice(max(self.match.start - self.ticks.first, 0), self.match.end - self.ticks.first + 1)

    @cached_property
    def core(self) -> tuple[int, int]:
        """The first and last tick of a movement. The match may take in the stillness around it."""
        span = self.rows.start, self.rows.stop - 1
        first, last = core_of(self.ticks, span)
        return self.ticks.first + max(first, span[0]), self.ticks.first + min(last + 1, span[1])

    @property
    def has_stopped(self) -> bool:
        """Whether the hand is much slower after the movement than in it."""
        efforts = self.ticks.efforts[:, 1:].max(axis=1)
        after = efforts[self.rows.stop : self.rows.stop + AFTER]
        return bool(after.sum() <= _STOPPED * efforts[self.rows].mean() * len(after))

    @cached_property
    def merit(self) -> float:
        """Of two readings of one movement, the one that explains more of it wins."""
        match = self.match
        sure = min(match.margin, _SURE + (match.margin - _SURE) / 4)
        return sure + _LONGER * math.log(match.end - match.start + 1) + _PAIR * len(self.hands)

    @property
    def swipe(self) -> Swipe | None:
        """The fast part of a straight movement."""
        for points in (self.ticks.course, self.ticks.palm):  # opening fingers bend the first
            steps = np.diff(points[self.rows] @ (1, 1j))
            if abs(shift := steps.sum()) > 0.82 * np.abs(steps).sum() + 0.2:
                # From a tenth of the way to nine tenths.
                start, end = np.argmax((np.cumsum(steps) / shift).real[:, None] > (0.1, 0.9), axis=0).tolist()
                first = self.ticks.first + self.rows.start
                return Swipe(complex(shift) / (end + 1 - start), first + start, first + end + 1)
        return None

    def rest_since(self, tick: int) -> int:
        """The most ticks in a row, from then to the end of the match, in which the hand was still."""
        return longest_run(~restless(self.ticks)[max(tick - self.ticks.first, 0) : self.rows.stop])

    def shares_a_hand(self, other: Candidate) -> bool:
        return any(hand in other.hands for hand in self.hands)

    def clashes(self, other: Candidate) -> bool:
        """Whether the two cannot both be gestures."""
        a, b = self.match, other.match
        shared = min(a.end, b.end) - max(a.start, b.start)
        return shared > 0.3 * min(a.end - a.start, b.end - b.start) - 1 and self.shares_a_hand(other)

    @cached_property
    def verified(self) -> Candidate:
        """This takes a millisecond or two, so it is asked only of a candidate that is about to fire."""
        match = self.detector.verified(self.match, self.ticks, self.partner)
        if match.margin > 0 and len(self.hands) == 1 and (own := self.tracks.get(self.hands[0])):
            others = [track for track in self.tracks.values() if track is not own]
            match = match._replace(margin=match.margin - doubt_about(match, own, others))
        return replace(self, match=match)


class Scanner:
    def __init__(self, detectors: Sequence[tuple[Detector, bool]], leeway: float) -> None:
        """Each detector comes with whether it sees the hands mirrored."""
        self._detectors, self._leeway = detectors, leeway
        self._knows = {hands for hands in range(3) if any(each.knows(hands) for each, _ in detectors)}
        self._done: dict[tuple[Hands, bool], int] = {}  # the last tick that was scored, for poses or not

    @property
    def needs_scene(self) -> bool:
        return 0 in self._knows

    def scan(self, observation: Observation, final: bool = False) -> list[Candidate]:
        """What is new in `observation`, in the order in which it can be known."""
        now, found, done = round(observation.end * RATE), list[Candidate](), {}
        tracks = {track.identity: track for track in observation.hands}
        for hands, ticks, partner in self._streams(observation):
            last = ticks.first + len(ticks) - 1
            for is_pose in (True, False):
                until = last if is_pose or final or now - last > _SILENT else last - AFTER
                since = self._done.get((hands, is_pose), ticks.first - 1)
                ends = np.arange(max(since + 1, ticks.first), until + 1)
                # Movements end on even ticks and poses on odd ones, so that both are known at once.
                ends = ends[ends % STEP == is_pose] - ticks.first
                done[hands, is_pose] = max(since, until)
                found += self._candidates(hands, ticks, partner, is_pose, ends, tracks) if len(ends) else ()
        self._done = done
        return sorted(found, key=lambda candidate: candidate.known)

    def _streams(self, observation: Observation) -> Iterator[tuple[Hands, Ticks, Ticks | None]]:
        ticks = {track: Ticks.of(track) for track in observation.hands}
        for track, own in ticks.items():
            yield (track.identity,), own, None
        for first, second in combinations(ticks, 2) if 2 in self._knows else ():
            start = max(ticks[first].first, ticks[second].first)
            stop = min(ticks[each].first + len(ticks[each]) for each in (first, second))
            if stop - start > _SILENT and could_pair(first, second):
                one, other = (
                    ticks[e].at(slice(start - ticks[e].first, stop - ticks[e].first), start)
                    for e in (first, second)
                )
                yield (first.identity, second.identity), one, other
                yield (second.identity, first.identity), other, one
        for span in _spans_of_motion(observation) if self.needs_scene else ():
            scene = Ticks.of_scene(observation.scene, *span)
            for own in ticks.values():  # what a tracked hand does is judged as that hand's
                rows = own.first - scene.first + np.flatnonzero(restless(own))
                scene.moves[rows[(rows >= 0) & (rows < len(scene))]] = 0
            yield (SCENE,), scene, None

    def _candidates(
        self,
        hands: Hands,
        ticks: Ticks,
        partner: Ticks | None,
        is_pose: bool,
        ends: Array,
        tracks: Mapping[int, HandTrack],
    ) -> Iterator[Candidate]:
        if is_pose and (
            hands == (SCENE,) or hands[0] > hands[-1]
        ):  # a pair's pose is the same in either order
            return
        for detector, mirror in self._detectors:
            own, other = (ticks.mirrored(), partner and partner.mirrored()) if mirror else (ticks, partner)
            if is_pose:
                matches = detector.shown(own, other, ends, self._leeway)
            else:
                matches = detector.moved(
                    own, other, 0 if hands == (SCENE,) else len(hands), ends, self._leeway
                )
            yield from (Candidate(match, hands, detector, own, other, mirror, tracks) for match in matches)


def _spans_of_motion(observation: Observation) -> list[tuple[float, float]]:
    """Long stillness is left out, so that the cost follows the frames and not the clock."""
    times = observation.scene.flow_times
    runs = np.split(times, np.flatnonzero(np.diff(times) > 2 * _QUIET) + 1) if len(times) else []
    return [(max(run[0] - _QUIET, observation.start), min(run[-1] + _QUIET, observation.end)) for run in runs]
