"""Finding the repeats in a recording that shows one gesture several times.

Pauses cut the recording into bouts, and a repeat is a run of bouts. Each run is tried as a template, and the
repeats are the runs that match the best one. A wave has no rest between its strokes, so it stays whole.
`python -m benchmarks.teaching --only counts singles` measures a change to the weights.
"""

from dataclasses import dataclass

import numpy as np

from handcue.arrays import Array
from handcue.cues.auto.bouts import LOST, PLACE, Bouts, find_bouts
from handcue.cues.auto.strokes import warped_distances
from handcue.hands.geometry import length
from handcue.hands.observation import Observation
from handcue.hands.paths import interpolate

_FEW_BOUTS, _MOST_BOUTS = 6, 24  # in a run; one with more than a few must have no clear pause inside it
_LONGEST = 8.0  # seconds of such a run
_MOST_TEMPLATES = 80
_LARGEST_TEMPLATE = 0.65  # of all the movement
_MOMENTS, _BAND = 16, 3  # of a run's course, for dynamic time warping
_SMALL = 0.15  # hand sizes; a smaller course is not enlarged to look like a gesture

# A run's score as a repeat is _MATCH less its distance from the template, with these weights.
_MATCH = 1.28
_OTHER_SIZE, _OTHER_LENGTH = 0.62, 0.71  # penalties for differing from the template, on a log scale
_RESTS = 0.68  # reward for a good rest at both ends
_HURRY = 2.6  # penalty for taking less than _UNHURRIED with those rests
_UNHURRIED = 2.3  # seconds
_UNSEEN = 0.4  # seconds of rest that are assumed beyond each end of the recording
# A bout that directly follows a repeat may be the hand's way back, so a small one is best left out.
_AFTERWARDS = 0.68
# These are multiplied by a bout's or a run's share of all the movement.
_UNEXPLAINED, _UNEXPLAINED_AFTERWARDS = 6.1, 3.65  # penalties for a bout that is in no repeat
_WAY_BACK = 3.6  # reward for one that undoes the repeat before it
_LATE = 0.29  # penalty for coming late: of a swipe and its way back, the swipe comes first
# The mean score of the template's n matches must be over _LEAST + _CHANCE / n, since a few match by chance.
_LEAST, _CHANCE = -1.15, 2.0


@dataclass(frozen=True)
class _Runs:
    bouts: Bouts
    starts: Array  # the first bout of each run
    ends: Array  # and the last
    rests: Array  # the weaker of the pauses before and after it

    @classmethod
    def of(cls, bouts: Bouts) -> _Runs:
        edge = bouts.pauses.max()
        pauses = np.r_[edge, bouts.pauses, edge]
        pairs = [
            (i, j)
            for i in range(len(bouts))
            for j in range(i, min(i + _MOST_BOUTS, len(bouts)))
            if j - i < _FEW_BOUTS
            or (
                bouts.times[bouts.lasts[j]] - bouts.times[bouts.firsts[i]] < _LONGEST
                and np.count_nonzero(pauses[i + 1 : j + 1] > min(pauses[i], pauses[j + 1])) < 3
            )
        ]
        starts, ends = np.array(pairs).T
        return cls(bouts, starts, ends, np.minimum(pauses[starts], pauses[ends + 1]))

    def at_edges(self, values: Array) -> tuple[Array, Array]:
        """Values for each tick, at the first and at the last tick of each run."""
        return values[self.bouts.firsts[self.starts]], values[self.bouts.lasts[self.ends]]

    def change(self, values: Array) -> Array:
        before, after = self.at_edges(values)
        return after - before


def find_repeats(observation: Observation) -> list[tuple[float, float]]:
    """The start and end of each repeat; none if the recording is a single take."""
    bouts = find_bouts(observation)
    if len(bouts) < 2:
        return []
    runs = _Runs.of(bouts)
    shares, lateness = runs.change(bouts.done) / bouts.done[-1], runs.starts / len(bouts)
    templates = np.argsort(lateness - np.minimum(runs.rests, 1), kind="stable")
    templates = np.sort(templates[shares[templates] < _LARGEST_TEMPLATE][:_MOST_TEMPLATES])
    if not len(templates):
        return []
    scores = _MATCH - _distances(runs, templates) + _RESTS * runs.rests - _HURRY * _haste(runs)
    template, chosen = _best_cover(runs, scores - _LATE * lateness * shares)
    matches = np.sort(scores[template, chosen])[:-1]  # the best is the template itself
    if not len(matches) or matches.mean() < _LEAST + _CHANCE / len(matches):
        return []
    spans = [(float(bouts.cuts[runs.starts[run]]), bouts.end_of(runs.ends[run])) for run in chosen]
    return [(start, end) for start, end in spans if start < end]


def _distances(runs: _Runs, templates: Array) -> Array:
    """(templates, runs) between their courses at even steps, wherever they are in the picture."""
    bouts = runs.bouts
    states = interpolate(np.linspace(*runs.at_edges(bouts.done), _MOMENTS).T, bouts.done, bouts.states)
    states -= states.mean(axis=1, keepdims=True)
    states /= np.sqrt((states**2).sum(axis=2).mean(axis=1) + _SMALL**2)[:, None, None]
    headings = np.gradient(states, axis=1)
    headings *= 0.45 / np.hypot(length(headings), 0.05)[..., None]
    courses = np.concatenate([states, headings], axis=2, dtype=np.float32)
    sizes, lengths = np.log(runs.change(bouts.done)), np.log(runs.change(bouts.times) + 0.3)
    return (
        np.sqrt(warped_distances(courses[templates], courses, _BAND))
        + _OTHER_SIZE * np.abs(sizes[templates, None] - sizes)
        + _OTHER_LENGTH * np.abs(lengths[templates, None] - lengths)
    )


def _haste(runs: _Runs) -> Array:
    """0 to 1. The strokes of a wave follow each other sooner than repeats do, and never lose the hand."""
    bouts, times = runs.bouts, runs.bouts.times
    stops, starts = (
        np.r_[times[0] - _UNSEEN, times[bouts.lasts]],
        np.r_[times[bouts.firsts], times[-1] + _UNSEEN],
    )
    seconds = starts[runs.ends + 1] - stops[runs.starts]
    # With rests around it, the way back is part of a repeat's time.
    further = np.r_[np.diff(starts), 0][runs.ends + 1] * _way_back(runs) * np.minimum(2 * runs.rests, 1)
    return np.maximum(1 - (seconds + further) / _UNHURRIED, 0) * (runs.rests < LOST)


def _way_back(runs: _Runs) -> Array:
    """0 to 1: how far the bout after each run only carries the hand back to where the run began."""
    bouts = runs.bouts
    following = np.minimum(runs.ends + 1, len(bouts) - 1)
    after, states = _Runs(bouts, following, following, runs.rests), bouts.states[:, :-1]
    there, back = runs.change(states), after.change(states)
    opposed = np.maximum(-(there * back).sum(axis=1), 0) / (length(there) + 1e-6) / after.change(bouts.done)
    goes_somewhere = np.minimum(3 * length(there) / runs.change(bouts.done), 1)
    return opposed * goes_somewhere * (length(back[:, PLACE]) > length(back) / 2)


def _best_cover(runs: _Runs, gains: Array) -> tuple[int, list[int]]:
    """The template and its runs that gain most in all, by dynamic programming over the bouts."""
    bouts, each = runs.bouts, np.arange(len(gains))
    shares = (bouts.done[bouts.lasts] - bouts.done[bouts.firsts]) / bouts.done[-1]
    # What leaving a bout out is worth after each run. Index -1 is for after another that was left out.
    leaving = np.r_[_WAY_BACK * _way_back(runs) - _UNEXPLAINED_AFTERWARDS, -_UNEXPLAINED]
    totals = np.zeros((len(bouts) + 1, len(gains)))
    choices = np.full(totals.shape, -1)
    for bout, share in enumerate(shares):
        ending = np.flatnonzero(runs.ends == bout)
        options = totals[runs.starts[ending]] + gains[:, ending].T
        best = options.argmax(axis=0)
        left_out = totals[bout] + share * leaving[choices[bout]] + _AFTERWARDS * (choices[bout] >= 0)
        totals[bout + 1] = np.maximum(options[best, each], left_out)
        choices[bout + 1] = np.where(options[best, each] > left_out, ending[best], -1)
    template, chosen, end = int(totals[-1].argmax()), [], len(bouts)
    while end:
        run = int(choices[end, template])
        chosen += [run] * (run >= 0)
        end = runs.starts[run] if run >= 0 else end - 1
    return template, chosen[::-1]
