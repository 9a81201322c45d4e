"""Observed takes, joined into one recording in which a gesture is shown several times."""

from collections.abc import Sequence
from dataclasses import fields, replace
from itertools import pairwise

import numpy as np
from scipy.optimize import linear_sum_assignment

from handcue.cues.auto.timeline import Timeline
from handcue.hands.observation import Observation, Scene
from handcue.hands.pairing import find_performer
from handcue.hands.paths import smooth
from handcue.hands.shape import RAISED
from handcue.hands.track import HandTrack

_FRAME = 1 / 30
_EDGE = 0.2  # seconds from a take's end, within which a hand counts as being there at the end
# Seconds between takes. The hand is out of view, or it rests, goes back and rests again, or the picture cuts.
GAPS = {"away": (0.4, 1.2), "rest": (1.2, 2.2), "cut": (_FRAME, _FRAME)}

Span = tuple[float, float]


def joined_takes(
    takes: Sequence[Observation], join: str, random: np.random.Generator
) -> tuple[Observation, list[Span]]:
    """The recording, and where each take is in it. `join` is one of `GAPS`."""
    placed, start = [], 0.0
    for take in takes:
        placed.append(delayed(take.focused(take.start, take.end, 0), start - take.start))
        start = placed[-1].end + random.uniform(*GAPS[join])
    hands = [hand for take in placed for hand in take.hands]
    for before, after in pairwise(placed) if join == "rest" else ():
        staying = [hand for hand in hands if before.end - _EDGE < hand.end < after.start]
        coming = [hand for hand in after.hands if hand.start < after.start + _EDGE]
        for old, new in _nearest_pairs(staying, coming):
            hands = [hand for hand in hands if hand not in (old, new)] + [_bridged(old, new)]
    scene = Scene(*(np.concatenate([getattr(t.scene, each.name) for t in placed]) for each in fields(Scene)))
    numbered = tuple(replace(hand, identity=number) for number, hand in enumerate(hands))
    return Observation(0, placed[-1].end, numbered, scene), [(take.start, take.end) for take in placed]


def delayed(take: Observation, seconds: float) -> Observation:
    scene = take.scene
    return Observation(
        take.start + seconds,
        take.end + seconds,
        tuple(replace(hand, times=hand.times + seconds) for hand in take.hands),
        replace(scene, flow_times=scene.flow_times + seconds, look_times=scene.look_times + seconds),
    )


def _nearest_pairs(olds: Sequence[HandTrack], news: Sequence[HandTrack]) -> list[tuple[HandTrack, HandTrack]]:
    apart = [[np.linalg.norm(old.centres[-1] - new.centres[0]) for new in news] for old in olds]
    rows, columns = linear_sum_assignment(np.reshape(apart, (len(olds), len(news))))
    return [(olds[row], news[column]) for row, column in zip(rows, columns, strict=True)]


def _bridged(first: HandTrack, second: HandTrack) -> HandTrack:
    times = np.arange(first.end + _FRAME, second.start - _FRAME / 2, _FRAME)
    share = np.clip(np.linspace(-0.6, 1.6, len(times)), 0, 1)
    eased = (share**2 * (3 - 2 * share))[:, None, None]
    points = (first.points[-1] + eased * (second.points[0] - first.points[-1])).astype(np.float32)
    return HandTrack(
        first.identity,
        np.concatenate([first.times, times, second.times]),
        np.concatenate([first.points, points, second.points]),
        np.concatenate([first.presence, np.ones(len(times), first.presence.dtype), second.presence]),
    )


def shows_it_once(take: Observation) -> bool:
    """Some raise their fingers twice in a take, or hold a pose throughout: a join of those has no count."""
    timeline = Timeline(take, find_performer(take.hands))
    raised = smooth(timeline.both_hands[:, RAISED].sum(axis=1, keepdims=True), 2)[:, 0]
    if np.ptp(raised) < 0.5:
        return bool(np.ptp(timeline.course, axis=0).max() > 0.7)
    level = (raised - raised.min()) / np.ptp(raised)
    return np.count_nonzero(np.diff(level[np.abs(level - 0.5) > 0.2] > 0.5)) <= 2
