"""Turning many overlapping matches into one event a gesture."""

from dataclasses import replace

import numpy as np

from handcue.arrays import Array
from handcue.cues.auto.timeline import Timeline
from handcue.spotting.event import Event
from handcue.spotting.habits import describe
from handcue.spotting.matcher import Match, Matcher
from handcue.spotting.patience import POSE_WAIT, growing_from, pose_may_grow

# All in seconds.
_SETTLE = 0.2  # after a match ends, in case a better one follows
_POSE_STILL = 0.35  # a pose fires once it has been this still,
_POSE_LATEST = 1.5  # or has been shown this long
_IDLE = 1.3  # of stillness, after which nothing new can match
_OVERLAP = 0.1  # that two separate matches may share
_ADJOINING = 0.3
_WAY_BACK = 1.0  # after a swipe, in which the opposite move is the hand returning
_SLOW_WAY_BACK = 3.0  # and in which it is, if much slower than the swipe
_REPEAT = 1.0  # between the strokes of one waving gesture
_FLICKER = 0.45  # for which a held pose may be lost or misread

_SAME_SHAPE = 0.45  # the most that a finger differs, where 1 is folded for raised


class Arbiter:
    def __init__(self, matcher: Matcher) -> None:
        self.spent_until = -np.inf  # what happened before this is already accounted for
        self._matcher = matcher
        self._pending: list[Match] = []
        self._growing_from: float | None = None  # where a longer gesture seems to have begun
        self._last: Match | None = None  # what the last event was made from
        self._holding = False  # whether the hand still has that event's shape,
        self._held_until = -np.inf  # and until when it had

    def step(self, timeline: Timeline) -> list[Event]:
        """Look at the stream up to now."""
        matcher, now = self._matcher, float(timeline.times[-1])
        busy = np.flatnonzero(timeline.effort)
        still_for = now - float(timeline.times[busy[-1] if len(busy) else 0])
        self._follow_hold(timeline, still_for)
        handless = matcher.habits.needs_hand.all() and not timeline.present.any()
        if not self._pending and (handless or still_for > _IDLE or now - self.spent_until < _ADJOINING):
            return []

        anchors = [_best(self._pending).anchor, self._growing_from] if self._pending else []
        windows = matcher.windows(timeline, self.spent_until, [each for each in anchors if each is not None])
        described = describe(matcher.model, windows)
        self._pending += matcher.matches(windows, described)
        if not self._pending:
            return []
        best = _best(self._pending)
        if now - best.start > matcher.longest:
            return self._decide(best, now)
        if not _is_over(best, timeline, still_for):
            return []
        if best.is_pose:
            return [] if pose_may_grow(matcher, best, now, still_for) else self._decide(best, now)
        self._growing_from = growing_from(matcher, best, windows, described, still_for, self._growing_from)
        return self._decide(best, now) if self._growing_from is None else []

    def flush(self, now: float) -> list[Event]:
        """Decide on everything that is pending."""
        events = []
        while self._pending:
            events += self._decide(_best(self._pending), now)
        return events

    def _follow_hold(self, timeline: Timeline, still_for: float) -> None:
        self._holding = self._holding and self._last is not None and _keeps(self._last.shape, timeline)
        if self._holding:
            self._held_until = timeline.times[-1]
            if still_for > _IDLE and not self._pending:
                self.spent_until = self._held_until - _OVERLAP

    def _decide(self, best: Match, now: float) -> list[Event]:
        """Settle on `best`, after anything separate that came before it."""
        others = [match for match in self._pending if match is not best]
        # What a nearly as good reading of the same gesture takes in was part of it.
        start = min(match.start for match in self._pending if _rivals(match, best))
        self._pending = [m for m in others if m.end <= start + _OVERLAP and not _leads_into(m, best)]
        events = self.flush(now)
        last = self._last
        if last and self._continues(best, last):
            self._last, self._holding = replace(last, end=best.end), True
        elif not (last and self._is_aftermath(best, last)):
            label = self._matcher.model.gestures[best.gesture]
            # The winner may take in some drift after the gesture; its cleanest reading says when it was.
            same = [
                m for m in others if m.gesture == best.gesture and m.start < best.end and best.start < m.end
            ]
            clean = max([best, *same], key=lambda match: match.quality)
            events.append(Event(str(label), clean.start, clean.end, now, clean.confidence))
            self._last, self._holding, self._held_until = best, True, best.end
        self.spent_until, self._growing_from = best.end, None
        self._pending = [match for match in others if match.start >= best.end - _OVERLAP]
        return events

    def _continues(self, match: Match, last: Match) -> bool:
        """Whether it is more of the last gesture: a pose still held, a swipe going on, one more wave."""
        gap = match.start - last.end
        if match.gesture == last.gesture and match.is_pose:
            return match.start - max(last.end, self._held_until) < _FLICKER
        if match.gesture == last.gesture and match.is_straight:
            return gap < _ADJOINING / 2
        repeats = self._matcher.habits.repeats[last.gesture] and not last.is_pose and not match.is_pose
        kept_shape = match.start <= self._held_until + _ADJOINING and _alike(match.shape, last.shape)
        return bool(repeats and kept_shape and gap < _REPEAT)

    def _is_aftermath(self, match: Match, last: Match) -> bool:
        """Whether the hand only kept its shape, followed through or went back."""
        if match.is_pose:
            return match.start <= self._held_until and _alike(match.shape, last.shape)
        if not match.is_straight or last.is_pose:
            return False
        gap = match.start - last.end
        opposed = last.shift @ match.shift < -0.7 * np.hypot(*last.shift) * np.hypot(*match.shift)
        returning = gap < _WAY_BACK or (gap < _SLOW_WAY_BACK and match.speed < 0.65 * last.speed)
        return (match.is_slight and gap < _ADJOINING) or (last.is_straight and opposed and returning)


def _best(matches: list[Match]) -> Match:
    return max(matches, key=lambda match: match.merit)


def _rivals(match: Match, best: Match) -> bool:
    return (
        match.gesture == best.gesture
        and match.end >= best.end - _OVERLAP
        and match.quality >= 0.7 * best.quality
    )


def _alike(first: Array, second: Array) -> bool:
    return bool(np.abs(first - second).max() < _SAME_SHAPE)


def _keeps(shape: Array, timeline: Timeline) -> bool:
    return any(_alike(shape, recent) for recent in timeline.fingers[-4:])


def _is_over(match: Match, timeline: Timeline, still_for: float) -> bool:
    now = timeline.times[-1]
    if match.is_pose and _keeps(match.shape, timeline):
        return still_for >= _POSE_STILL or now - match.start > _POSE_LATEST
    return now - match.end >= _SETTLE


def _leads_into(match: Match, gesture: Match) -> bool:
    """Whether the hand was only getting ready: reaching its starting place, or taking its shape."""
    gap = gesture.start - match.end
    if not match.is_pose:
        return match.is_straight and match.is_slight and gap < _ADJOINING
    in_passing = gap < _ADJOINING and match.end - match.start < 0.5
    return in_passing or (not gesture.is_pose and gap < POSE_WAIT and _alike(match.shape, gesture.shape))
