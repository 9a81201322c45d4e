"""Observed takes, joined into one recording in which a gesture is shown several times."""

from collections.abc import Sequence
from dataclasses import fields, replace

import numpy as np

from handcue.cues.auto.timeline import Timeline
from handcue.hands.observation import Observation, Scene
from handcue.hands.pairing import find_performer
from handcue.hands.paths import smooth
from handcue.hands.shape import RAISED
from handcue.hands.track import HandTrack

_FRAME = 1 / 30


def joined_takes(takes: Sequence[Observation], in_view: bool, random: np.random.Generator) -> Observation:
    """Between takes the hand is out of view, or else it rests, goes back to the next start and rests again."""
    placed, start = [], 0.0
    for take in takes:
        take = take.focused(take.start, take.end, 0)
        placed.append(delayed(take, start - take.start))
        start = placed[-1].end + (random.uniform(1.6, 2.2) if in_view else random.uniform(0.4, 1.2))
    hands = [hand for take in placed for hand in take.hands]
    for before, after in zip(placed, placed[1:], strict=False) if in_view else ():
        leads = [
            find_performer([h for h in hands if h.start <= t.end and h.end >= t.start]).lead
            for t in (before, after)
        ]
        if all(leads) and leads[0][-1].end > before.end - 0.2 and leads[1][0].start < after.start + 0.2:
            first, second = leads[0][-1], leads[1][0]
            hands = [hand for hand in hands if hand not in (first, second)] + [_bridged(first, second)]
    scene = Scene(
        *(np.concatenate([getattr(take.scene, each.name) for take in placed]) for each in fields(Scene))
    )
    return Observation(0, placed[-1].end, tuple(replace(h, identity=n) for n, h in enumerate(hands)), scene)


def delayed(take: Observation, seconds: float) -> Observation:
    scene = take.scene
    return Observation(
        take.start + seconds,
        take.end + seconds,
        tuple(replace(hand, times=hand.times + seconds) for hand in take.hands),
        replace(scene, flow_times=scene.flow_times + seconds, look_times=scene.look_times + seconds),
    )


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
    """Some people raise their fingers twice in a take, or hold a pose throughout: a join of those has no count."""
    timeline = Timeline(take, find_performer(take.hands))
    raised = smooth(timeline.both_hands[:, RAISED].sum(axis=1, keepdims=True), 2)[:, 0]
    if np.ptp(raised) < 0.5:
        return bool(np.ptp(timeline.course, axis=0).max() > 0.7)
    level = (raised - raised.min()) / np.ptp(raised)
    return np.count_nonzero(np.diff(level[np.abs(level - 0.5) > 0.2] > 0.5)) <= 2
