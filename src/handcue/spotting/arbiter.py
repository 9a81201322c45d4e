"""Turning many overlapping matches into one event a gesture."""

import numpy as np

from handcue.arrays import Array
from handcue.cues.auto.timeline import Timeline
from handcue.spotting.activity import effort, raised_fingers
from handcue.spotting.event import Event
from handcue.spotting.matcher import Match, Matcher

P = dict(settle=0.2, pause=0.5, ppause=0.6, back=1.0, other=0.7, rep=0.5, over=0.1)


class Arbiter:
    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._pending: list[Match] = []
        self._last: Match | None = None
        self._spent_until = -np.inf  # what happened before this belongs to an event already
        self._held: Array | None = None  # the last event's hand shape, for as long as the hand keeps it
        self._going_on = False

    def step(self, timeline: Timeline) -> list[Event]:
        now = float(timeline.times[-1])
        busy = np.flatnonzero(effort(timeline))
        still_for = now - timeline.times[busy[-1] if len(busy) else 0]
        self._follow_last(timeline, still_for)
        if (self._pending or still_for < 1.0) and now - self._spent_until > 0.2:
            matches = self._matcher.matches(self._matcher.windows(timeline, self._spent_until))
            self._pending += [match for match in matches if self._is_new(match)]
        if not self._pending:
            return []
        best = max(self._pending, key=lambda match: match.merit)
        return self._fire(best, now) if self._is_over(best, timeline, still_for) else []

    def flush(self, now: float) -> list[Event]:
        events = []
        while self._pending:
            events += self._fire(max(self._pending, key=lambda match: match.merit), now)
        return events

    def _is_over(self, best: Match, timeline: Timeline, still_for: float) -> bool:
        now = timeline.times[-1]
        if still_for >= (P["ppause"] if best.is_pose else P["pause"]):
            return True
        if best.is_pose and not _differs(best.shape, timeline) and now - best.start < 2.5:
            return False
        if now - best.end < P["settle"]:
            return False
        return now - best.start > self._matcher.longest or not self._matcher.could_grow(
            timeline, best, self._spent_until
        )

    def _follow_last(self, timeline: Timeline, still_for: float) -> None:
        if self._held is not None and _differs(self._held, timeline):
            self._held = None
        if self._held is not None:
            self._kept_until = timeline.times[-1]
            if self._last.is_pose and still_for > 0.2:
                self._spent_until = self._kept_until

    def _is_new(self, match: Match) -> bool:
        last = self._last
        if last is None:
            return True
        if match.is_pose:
            return not (
                match.start <= self._kept_until and np.abs(match.shape - last.shape).max() < P["other"]
            )
        return not _is_way_back(match, last)

    def _fire(self, best: Match, now: float) -> list[Event]:
        earlier = [match for match in self._pending if match.end <= best.start + P["over"]]
        later = [match for match in self._pending if match.start >= best.end - P["over"]]
        self._pending = earlier
        events = self.flush(now)
        if self._is_new(best):
            label = self._matcher.model.gestures[best.gesture]
            events.append(Event(str(label), best.start, best.end, now, best.confidence))
            self._last, self._held, self._kept_until = best, best.shape, now
        self._spent_until = best.end
        self._pending = [match for match in later if self._is_new(match)]
        return events


def _differs(shape: Array, timeline: Timeline) -> bool:
    return bool((np.abs(raised_fingers(timeline)[-4:] - shape).max(axis=1) > P["other"]).all())


def _is_way_back(match: Match, last: Match) -> bool:
    out, back = np.hypot(*last.shift), np.hypot(*match.shift)
    straight = out > 0.5 * last.effort and back > 0.7 * match.effort
    return bool(
        straight and match.start - last.end < P["back"] and last.shift @ match.shift < -0.7 * out * back
    )
