"""Cutting a recording at its pauses, into bouts of movement."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from handcue.arrays import Array
from handcue.cues.auto.timeline import Timeline
from handcue.hands.geometry import length
from handcue.hands.observation import Observation
from handcue.hands.pairing import find_performer
from handcue.hands.paths import nearest, smooth, steps
from handcue.hands.shape import RAISED

# The columns of a state. The place is in hand sizes, and the last column says whether the hand is in view.
PLACE, FINGERS = slice(0, 2), slice(2, -1)
_FINGER, _IN_VIEW = 0.7, 0.3  # the travel that raising a finger, or appearing, counts as
_STILL = 0.5  # hand sizes a second
_SLOW = 0.1  # of the recording's quick movements; slower than this is a pause too
_TWITCH, _MINOR = 0.1, 0.15  # a smaller bout is ignored: in hand sizes, and as a share of the large ones
_GOOD_REST = 0.8  # seconds
_HOLDING = 2.0  # how quickly a pause stops counting as the fingers differ from their resting shape
# A good rest gives a pause the strength 1. These are added to it.
_DIP = 0.8  # when the fingers fold for a moment, as they were at the start
LOST = 1.65  # when the hand is lost and found
_LEAD_IN = 0.3  # seconds of rest before a bout
_SETTLING = 0.4  # seconds that are always kept after a bout
_HOLD = 1.0  # or after one that raises fingers, since a pose follows


@dataclass(frozen=True)
class Bouts:
    """B stretches of movement among T ticks."""

    times: Array  # (T,)
    states: Array  # (T, columns)
    done: Array  # (T,) how far the state has travelled so far
    firsts: Array  # (B,) ticks
    lasts: Array  # (B,)
    pauses: Array  # (B - 1,) how clearly each one parts two repeats; 1 for a good rest
    cuts: Array  # (B + 1,) seconds: the start, where to cut in each pause, and the end

    def __len__(self) -> int:
        return len(self.firsts)

    def end_of(self, bout: int) -> float:
        """Seconds. The rest after a bout belongs to it, but not a shuffle that follows the rest."""
        first, last = self.firsts[bout], self.lasts[bout]
        raises_fingers = (self.states[last] - self.states[first])[FINGERS].sum() > _FINGER / 2
        earliest = self.times[last] + (_HOLD if raises_fingers else _SETTLING)
        rest = slice(*np.searchsorted(self.times, (earliest, self.cuts[bout + 1])))
        strays = length(self.states[rest] - self.states[rest][:1]) > _TWITCH
        return float(self.times[rest][strays.argmax() - 1] if strays.any() else self.cuts[bout + 1])


def find_bouts(observation: Observation) -> Bouts:
    performer = find_performer(observation.hands)
    timeline = Timeline(observation, performer)
    times, states = timeline.times, _states(timeline)
    effort, tick = length(steps(states)), np.ptp(times) / max(len(times) - 1, 1)
    moving = effort > max(_STILL * tick, _SLOW * np.quantile(effort, 0.9))
    lost_at = np.array([(old.end + new.start) / 2 for old, new in pairwise(performer.lead)])
    losses = nearest(times, lost_at)
    dips = _dips(states[:, FINGERS].sum(axis=1), tick)
    for row in (*losses, *dips):
        moving[max(row - 1, 0) : row + 1] = False
    # A pause adds a little, so that `done` always increases.
    done = np.cumsum(effort * np.where(moving, 1, 0.05) + 1e-6)
    firsts, lasts = _stretches(moving, done)

    stops, starts = lasts[:-1], firsts[1:]
    fingers = states[:, FINGERS]
    # The recording begins or ends at rest. A pause with other fingers is a pose that is being held.
    raised = length(fingers[(stops + starts) // 2, None] - fingers[[0, -1]]).min(axis=1)
    rests = np.minimum((starts - stops) * tick / _GOOD_REST, 1)
    rests *= np.exp(-_HOLDING * raised / (np.ptp(fingers, axis=0).max() + 0.1))
    rests += _DIP * ((dips >= stops[:, None]) & (dips <= starts[:, None])).any(axis=1)
    # A pause goes to the bout before it, whose pose it may hold, but for its last moment.
    cuts = np.maximum((times[stops] + times[starts]) / 2, times[starts] - _LEAD_IN)
    lost, loss = np.nonzero((losses >= stops[:, None] - 3) & (losses <= starts[:, None] + 3))
    rests[lost], cuts[lost] = rests[lost] + LOST, lost_at[loss]
    return Bouts(times, states, done, firsts, lasts, rests, np.r_[times[0], cuts, times[-1]])


def _states(timeline: Timeline) -> Array:
    seen, fingers = timeline.with_hand > 0, timeline.both_hands[:, RAISED]
    if seen.any():
        fingers = fingers[seen][nearest(timeline.times[seen], timeline.times)]
    if not seen.all():  # then the first repeat gets an entrance like the others, and the last an exit
        seen[:2] = seen[-2:] = False
    return smooth(np.hstack([timeline.course, _FINGER * fingers, _IN_VIEW * seen[:, None]], dtype=float), 1.0)


def _dips(raised: Array, tick: float) -> Array:
    """The ticks at which raised fingers fold, too briefly for the hand to come to rest."""
    folded = raised < raised.min() + 0.4 * np.ptp(raised)
    if np.ptp(raised) < _FINGER / 2 or not folded[0]:
        return np.zeros(0, int)
    brief = [(a, b) for a, b in _spans(folded)[1:] if b < len(raised) and (b - a) * tick < _GOOD_REST]
    return np.array([a + raised[a:b].argmin() for a, b in brief], int)


def _spans(flags: Array) -> Array:
    """(n, 2) the first tick of each stretch that is flagged, and the one after its last."""
    return np.flatnonzero(np.diff(np.r_[False, flags, False])).reshape(-1, 2)


def _stretches(moving: Array, done: Array) -> tuple[Array, Array]:
    """The first and the last tick of each stretch of movement that is more than a twitch."""
    moving = moving | (np.r_[False, moving[:-1]] & np.r_[moving[1:], False])  # one slow tick is only a turn
    starts, stops = _spans(moving).T
    firsts, lasts = np.maximum(starts - 1, 0), stops - 1
    efforts = done[lasts] - done[firsts]
    kept = efforts > max(_TWITCH, _MINOR * np.quantile(efforts, 0.8) if len(efforts) else 0)
    return firsts[kept], lasts[kept]
