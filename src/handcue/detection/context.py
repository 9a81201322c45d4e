"""What else a person does around the time of a match, which makes it likelier to be an accident."""

from collections.abc import Sequence

import numpy as np

from handcue.detection.detector import Match
from handcue.detection.takes import restless
from handcue.detection.ticks import RATE, Ticks
from handcue.hands.pairing import activity, could_pair
from handcue.hands.track import HandTrack

CONTEXT = 3.5  # seconds before a pose that count
_ARRIVAL = 1.0  # of which the last are the hand's coming and holding
_BUSY = 0.15  # hand sizes by which a hand's landmarks stray
_LIVELY = 1.2 / RATE  # hand sizes a tick
# In logits.
_RESTING, _TALKING, _AMID_MOVEMENT = 2.0, 1.5, 2.0


def doubt_about(match: Match, own: HandTrack, others: Sequence[HandTrack]) -> float:
    """Logits to take off the match of one hand. `others` are the other hands in view."""
    end = match.end / RATE
    if (hand := own.between(end - _ARRIVAL if match.is_pose else match.start / RATE, end)) is None:
        return 0.0
    doubts = [_AMID_MOVEMENT * _liveliness(own, end) if match.is_pose else 0.0]
    for track in others:
        if (other := track.between(hand.start, end)) is None or not could_pair(hand, other):
            continue
        lower = (np.median(other.centres[:, 1]) - np.median(hand.centres[:, 1])) / hand.size
        if not match.is_pose:  # people who talk move both hands
            doubts.append(_TALKING * (activity(other) > max(_BUSY, activity(hand) / 2)))
        elif lower < 1:  # a hand that lies still beside or below its busy partner rests
            doubts.append(_RESTING * max(activity(other) > _BUSY, _liveliness(track, end)))
    return max(doubts)


def _liveliness(track: HandTrack, end: float) -> float:
    """0 if the hand was mostly still or away before a pose that is held at `end`, and 1 if it never was."""
    before = track.between(end - CONTEXT, end - _ARRIVAL)
    share = restless(Ticks.of(before), _LIVELY).sum() / ((CONTEXT - _ARRIVAL) * RATE) if before else 0
    return float(np.clip(2.5 * share - 1, 0, 1))
