"""Which of the hands in a clip makes the gesture, and which one helps it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from handcue.hands.geometry import hand_size, length, rightness
from handcue.hands.paths import nearest
from handcue.hands.shape import held_out
from handcue.hands.track import HandTrack

_SAME_PERSON = 0.62  # the least ratio of sizes between two hands at one distance
_ARM_SPAN = 9.0  # hand sizes; hands that gesture together are closer than this
_SAME_HAND = 0.45  # the least ratio of sizes between a hand and itself a moment later
_NEAR_IN_TIME = 1.0  # seconds
_ACTIVE = 0.2  # hand sizes by which the landmarks of a hand that does something stray


@dataclass(frozen=True)
class Performer:
    """The hand that makes a gesture, and its partner. One that was lost and found has several tracks."""

    lead: tuple[HandTrack, ...] = ()  # in order of time, and never two at once
    partner: tuple[HandTrack, ...] = ()


def find_performer(tracks: Sequence[HandTrack]) -> Performer:
    """The lead is the hand that is near, long in view and busy. A partner must take part too."""
    lead: list[HandTrack] = []
    partner: list[HandTrack] = []
    for track in sorted(tracks, key=prominence, reverse=True):
        nearby = [other for other in lead if _overlap(track, other) > -_NEAR_IN_TIME]
        beside = [other for other in nearby if _overlap(track, other) >= _shorter(track, other) / 2]
        if not beside and all(track.size > _SAME_HAND * other.size for other in nearby):
            lead += _apart_from(track, lead)
        elif beside and all(could_pair(track, other) for other in beside) and takes_part(track):
            partner += _apart_from(track, partner)
    return Performer(*(tuple(sorted(role, key=lambda track: track.start)) for role in (lead, partner)))


def could_pair(first: HandTrack, second: HandTrack) -> bool:
    """Whether two hands that are in view together are plausibly one person's."""
    small, large = sorted((_settled_size(first), _settled_size(second)))
    together = first.between(second.start, second.end)
    if together is None or small < _SAME_PERSON * large:
        return False
    apart = length(together.centres - second.centres[nearest(second.times, together.times)])
    same_side = rightness(first.points).mean() * rightness(second.points).mean() > 0.6
    return bool(np.median(apart) < _ARM_SPAN * large and not same_side)


def takes_part(track: HandTrack) -> bool:
    """A hand rests if it neither moves nor holds up a finger."""
    return activity(track) > _ACTIVE or bool(held_out(track.points)[:, 1:].any())


def activity(track: HandTrack) -> float:
    """How far its landmarks stray, in hand sizes."""
    return float(np.sqrt(track.points[..., :2].var(axis=0).sum(axis=-1)).mean()) / track.size


def prominence(track: HandTrack) -> float:
    """Between two hands that keep still, the one that shows a pose comes first."""
    busy = max(activity(track), _ACTIVE * held_out(track.points).any(axis=1).mean())
    return (track.end - track.start + 0.03) * track.size * (0.03 + min(busy, 1.5))


def _settled_size(track: HandTrack) -> float:
    """The first few readings of a small hand make it too large."""
    sizes = np.sort(hand_size(track.points[len(track.times) // 2 :]))
    return float(sizes[len(sizes) // 2])


def _overlap(first: HandTrack, second: HandTrack) -> float:
    """Seconds for which both are in view; negative for a gap between them."""
    return min(first.end, second.end) - max(first.start, second.start)


def _shorter(first: HandTrack, second: HandTrack) -> float:
    return min(first.end - first.start, second.end - second.start)


def _apart_from(track: HandTrack, others: Sequence[HandTrack]) -> list[HandTrack]:
    """The longest stretch of `track` in which none of `others` is in view, if there is one."""
    edges = [-np.inf, *sorted(time for other in others for time in (other.start, other.end)), np.inf]
    stretches = (track.between(a + 1e-6, b - 1e-6) for a, b in zip(edges[::2], edges[1::2], strict=True))
    return sorted(filter(None, stretches), key=lambda stretch: len(stretch.times))[-1:]
