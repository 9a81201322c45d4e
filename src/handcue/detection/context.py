"""What else a person does at the time, which makes a match likelier to be an accident."""

from collections.abc import Sequence

import numpy as np

from handcue.detection.detector import Match
from handcue.detection.ticks import RATE
from handcue.hands.pairing import activity, could_pair
from handcue.hands.shape import held_out
from handcue.hands.track import HandTrack

_RECENT = 1.0  # seconds
_BUSY = 0.15  # hand sizes by which a hand's landmarks stray
# In logits.
_RESTING, _TALKING, _HALF_OF_A_PAIR = 2.0, 1.5, 4.0


def doubt_about(match: Match, own: HandTrack, others: Sequence[HandTrack], knows_pairs: bool) -> float:
    """Logits to take off the match of one hand. `others` are the other hands in view."""
    end = match.end / RATE
    start = end - _RECENT if match.is_pose else match.start / RATE
    hand, doubts = own.between(start, end), [0.0]
    for other in filter(None, (each.between(start, end) for each in others)):
        if hand is None or not could_pair(hand, other):
            continue
        lower = (np.median(other.centres[:, 1]) - np.median(hand.centres[:, 1])) / hand.size
        if not match.is_pose:  # people who talk move both hands
            doubts.append(_TALKING * (activity(other) > max(_BUSY, activity(hand) / 2)))
        elif knows_pairs and abs(lower) < 1 and held_out(other.points)[:, 1:].any(axis=1).mean() > 0.5:
            doubts.append(_HALF_OF_A_PAIR)
        else:  # a hand that lies still below its busy partner rests
            doubts.append(_RESTING * (activity(other) > _BUSY and lower < 0.5))
    return max(doubts)
