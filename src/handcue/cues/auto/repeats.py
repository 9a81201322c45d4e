"""Finding the repeats in a recording that shows one gesture several times.

Pauses cut the recording into bouts. Each run of bouts is tried as a template, and the repeats are the runs
that match the best template. A wave has no pause between its strokes, so it stays whole.
"""

from dataclasses import dataclass

import numpy as np

from handcue.arrays import Array
from handcue.cues.auto.strokes import warped_distances
from handcue.cues.auto.timeline import Timeline
from handcue.hands.geometry import length
from handcue.hands.observation import Observation
from handcue.hands.pairing import find_performer
from handcue.hands.paths import interpolate, nearest, smooth, steps
from handcue.hands.shape import RAISED

P = dict(
    fingers=0.7,
    pres=0.45,
    floor=0.75,
    rel=0.25,
    pause=0.025,
    bout=0.1,
    small=0.3,
    head=0.45,
    shape=0.17,
    tau=0.9,
    beta=0.35,
    full=0.65,
    gamma=0.35,
    away=1.9,
    brk=0.9,
    short=1.75,
    shortw=1.3,
    alpha=0.3,
    skip=1.35,
    back=0.2,
    size=0.27,
    q3=0.06,
    q2=1.05,
    cover=0.15,
    late=0.1,
    least=0.15,
    sm=1.0,
)
_MOMENTS, _BAND = 12, 2
_MOST_BOUTS = 8  # in one repeat
_MOST_TEMPLATES = 80


@dataclass(frozen=True)
class _Bouts:
    """B stretches of movement, with a pause before, between and after them."""

    times: Array  # (T,)
    states: Array  # (T, d) the hand's place, its fingers, and whether it is in view
    done: Array  # (T,) the effort so far
    firsts: Array  # (B,) ticks
    lasts: Array  # (B,)
    pauses: Array  # (B + 1,) how clearly each parts two repeats; 1 for a good rest


def find_repeats(observation: Observation) -> list[tuple[float, float]]:
    """The start and end of each repeat; none if the recording is a single take."""
    bouts = _bouts(observation)
    if len(bouts.firsts) < 2:
        return []
    runs = _best_runs(bouts)
    return _with_rests(bouts, runs) if len(runs) else []


def _bouts(observation: Observation) -> _Bouts:
    performer = find_performer(observation.hands)
    timeline = Timeline(observation, performer)
    times, seen = timeline.times, timeline.with_hand > 0
    tick = (times[-1] - times[0]) / max(len(times) - 1, 1) + 1e-9
    fingers = timeline.both_hands[:, RAISED]
    if seen.any():
        fingers = fingers[seen][nearest(times[seen], times)]
    columns = [timeline.course, P["fingers"] * fingers, P["pres"] * seen[:, None]]
    states = smooth(np.hstack(columns, dtype=float), P["sm"])
    effort = length(steps(states))
    moving = effort > max(P["floor"] * tick, P["rel"] * np.quantile(effort, 0.9))
    found = nearest(times, np.array([track.start for track in performer.lead[1:]]))
    for row in found[seen[np.maximum(found - 4, 0)]]:  # the hand was lost, and at once found elsewhere
        moving[max(row - 2, 0) : row + 1] = False
    done = np.cumsum(effort * np.where(moving, 1, 0.05) + 1e-6)
    firsts, lasts = np.flatnonzero(np.diff(np.r_[False, moving, False])).reshape(-1, 2).T
    firsts, lasts = np.maximum(firsts - 1, 0), lasts - 1
    apart = (firsts[1:] - lasts[:-1]) * tick >= P["pause"] - 1e-3
    if len(firsts):
        firsts, lasts = firsts[np.r_[True, apart]], lasts[np.r_[apart, True]]
    efforts = done[lasts] - done[firsts]
    kept = efforts > max(P["bout"], P["least"] * np.quantile(efforts, 0.8) if len(efforts) else 0)
    firsts, lasts = firsts[kept], lasts[kept]
    between = [
        min((end - start) * tick / P["full"], 1)
        + P["away"] * (not seen[start : end + 1].all())
        + P["brk"] * ((found >= start - 3) & (found <= end + 3)).any()
        for start, end in zip(lasts, firsts[1:], strict=False)
    ]
    edge = max(between, default=1)
    return _Bouts(times, states, done, firsts, lasts, np.array([edge, *between, edge]))


def _best_runs(bouts: _Bouts) -> Array:
    """(repeats, 2) the first and last bout of each."""
    count = len(bouts.firsts)
    runs = np.array([(i, j) for i in range(count) for j in range(i, min(i + _MOST_BOUTS, count))])
    firsts, lasts = bouts.firsts[runs[:, 0]], bouts.lasts[runs[:, 1]]
    efforts = bouts.done[lasts] - bouts.done[firsts]
    shares = efforts / bouts.done[-1]
    templates = np.flatnonzero(shares < 0.65)[:_MOST_TEMPLATES]
    if not len(templates):
        return runs[:0]
    outer = np.minimum(bouts.pauses[runs[:, 0]], bouts.pauses[runs[:, 1] + 1])
    inner = np.array([bouts.pauses[i + 1 : j + 1].max(initial=0) for i, j in runs])
    around = np.r_[0, bouts.lasts][runs[:, 0]], np.r_[bouts.firsts, len(bouts.times) - 1][runs[:, 1] + 1]
    seconds = bouts.times[around[1]] - bouts.times[around[0]]
    quality = (
        P["tau"]
        - _distances(bouts, firsts, lasts, templates)
        - P["size"] * np.abs(np.log(efforts / efforts[templates, None]))
        + P["beta"] * outer
        - P["gamma"] * np.maximum(inner - outer + 0.3, 0)
        - P["shortw"] * np.maximum(1 - seconds / P["short"], 0)
    )
    gains = quality * shares ** P["alpha"] - P["late"] * runs[:, 0] / count * shares
    own = (bouts.done[bouts.lasts] - bouts.done[bouts.firsts]) / bouts.done[-1]
    template, chosen = _cover(runs, gains, own)
    if (
        len(chosen) < 2
        or own[np.concatenate([np.arange(i, j + 1) for i, j in runs[chosen]])].sum() < P["cover"] * own.sum()
    ):
        return runs[:0]
    usual = np.sort(quality[template, chosen])[:-1].mean()
    return runs[chosen] if usual > (P["q3"] + (P["q2"] - P["q3"]) / (len(chosen) - 1) ** 1.5) else runs[:0]


def _cover(runs: Array, gains: Array, shares: Array) -> tuple[int, list[int]]:
    """The template and the runs that gain most, by dynamic programming over the bouts."""
    count, each = len(shares), np.arange(len(gains))
    totals = np.zeros((count + 1, len(gains)))
    choices = np.full(totals.shape, -1)
    for end in range(1, count + 1):
        ending = np.flatnonzero(runs[:, 1] == end - 1)
        options = totals[runs[ending, 0]] + gains[:, ending].T
        best = options.argmax(axis=0)
        skipped = totals[end - 1] - shares[end - 1] * np.where(choices[end - 1] >= 0, P["back"], P["skip"])
        totals[end] = np.maximum(options[best, each], skipped)
        choices[end] = np.where(options[best, each] > skipped, ending[best], -1)
    template, chosen, end = int(totals[-1].argmax()), [], count
    while end:
        run = int(choices[end, template])
        chosen += [run] * (run >= 0)
        end = runs[run, 0] if run >= 0 else end - 1
    return template, chosen[::-1]


def _distances(bouts: _Bouts, firsts: Array, lasts: Array, templates: Array) -> Array:
    """(templates, runs) between their courses, at even steps of effort, whatever their place and size."""
    states = interpolate(
        np.linspace(bouts.done[firsts], bouts.done[lasts], _MOMENTS).T, bouts.done, bouts.states
    )
    means = states.mean(axis=1)
    states -= means[:, None]
    states /= np.sqrt((states**2).sum(axis=2).mean(axis=1) + P["small"] ** 2)[:, None, None]
    heading = np.gradient(states, axis=1)
    courses = np.concatenate(
        [states, P["head"] * heading / np.hypot(length(heading), 0.05)[..., None]], axis=2, dtype=np.float32
    )
    fingers = length(means[templates, None, 2:] - means[:, 2:])
    return np.sqrt(warped_distances(courses[templates], courses, _BAND)) + P["shape"] * fingers


def _with_rests(bouts: _Bouts, runs: Array) -> list[tuple[float, float]]:
    """A pause goes to the repeat before it, whose pose it may hold, but for its last moment."""
    times = bouts.times
    ends, starts = (
        times[np.r_[0, bouts.lasts]],
        times[np.r_[bouts.firsts, -1]],
    )  # of movement, around each pause
    cuts = np.maximum((ends + starts) / 2, starts - 0.3)
    cuts[[0, -1]] = times[[0, -1]]
    return [(float(cuts[first]), float(cuts[last + 1])) for first, last in runs]
