"""Generated takes: real fingers carried along made-up strokes, a posed skeleton, and rendered hands."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np

from handcue.demo import render_gesture, render_stream
from handcue.detection.ticks import RATE, Ticks
from handcue.hands.geometry import length, unit
from handcue.hands.observation import Observation
from handcue.hands.paths import along, arc_length, interpolate, smooth, steps
from handcue.hands.posing import normalised, rotations
from handcue.hands.skeleton import Pose, seen_by_camera
from handcue.tracking.observer import observe

_POINTS = 80


def drawing(
    stroke: np.ndarray, size: float, seconds: float, fingers: Sequence[Ticks], random: np.random.Generator
) -> Ticks:
    """A hand that rests, follows `stroke` at `size` hand sizes across, and rests again."""
    shares = np.linspace(0, 1, _POINTS)
    path = along(stroke, shares) @ (np.eye(2) + random.normal(0, 0.07, (2, 2)))
    path = size * (path + np.sin(np.pi * np.outer(shares, (1, 2, 3))) @ random.normal(0, 0.018, (3, 2)))
    # People slow down at the ends and in corners.
    turning = smooth(length(steps(unit(np.gradient(path, axis=0))))[:, None], 1.0)[:, 0]
    ends = np.sqrt(np.sin(np.pi * np.clip(shares, 0.01, 0.99))) ** random.uniform(0.3, 1.4)
    clock = np.cumsum((1 + random.uniform(1, 12) * turning) / ends)
    before, after = random.integers(0, 14, 2)
    ticks = np.arange(-before, round(seconds * RATE) + after + 1) / max(round(seconds * RATE), 1)
    path = interpolate(ticks, (clock - clock[0]) / (clock[-1] - clock[0]), path)
    path += np.cumsum(smooth(random.normal(0, random.uniform(0.003, 0.02), path.shape), 1.5), axis=0)

    hand = fingers[random.integers(len(fingers))]
    there_and_back = np.r_[: len(hand), len(hand) - 1 : -1 : -1]
    points = hand.points[np.resize(there_and_back, len(path))] * (random.choice((-1, 1)), 1, 1)
    # The wrist does a part of the work.
    x, y = ((path - path.mean(axis=0)) / size * random.uniform(0, 45)).T
    points = points @ rotations(
        random.normal(0, (15, 30, 14)) + np.column_stack([0.6 * y, -x * random.normal(0, 0.7), x])
    )
    moves = np.column_stack([steps(path), smooth(random.normal(0, 0.015, (len(path), 1)), 2)])
    return Ticks(0, points.astype(np.float32), moves.astype(np.float32), np.zeros((len(path), 3), np.float32))


def flick(direction: str, palms: Sequence[Ticks], random: np.random.Generator) -> Ticks:
    """A quick sweep from the wrist and knuckles, between two rests. `palms` face the camera."""
    moving, before, after = random.integers((4, 2, 6), (11, 14, 14))
    done = (1 - np.cos(np.pi * np.clip(np.arange(-before, moving + after) / moving, 0, 1))) / 2
    is_upright = direction in ("up", "down")
    is_backhand = direction == "up" if is_upright else random.random() < 0.5
    flexed, zero = 1 - done if is_backhand else done, np.zeros(len(done))
    hand = palms[random.integers(len(palms))].points[:1]
    # The more the knuckles bend, the less the wrist has to.
    knuckles, whole = random.uniform(0, 130 if is_upright else 70), random.uniform(130, 175)
    # Quick fingers are read as more bent than they are.
    blurred = random.uniform(0, 70) * np.sin(np.pi * done)
    points = _bent(np.repeat(hand, len(done), axis=0), knuckles * flexed + blurred, random.uniform(0, 0.6))
    turns = [(random.uniform(-10, 15) + (whole - knuckles) * flexed, zero, zero)]
    side = (-1 if direction == "left" else 1) * (-1 if is_backhand else 1)  # to which the hand flexes
    if is_upright:
        points = points * (random.choice((-1, 1)), 1, 1)
    else:  # the thumb is on top, and the forearm slopes up
        points = points * (side * np.sign(hand[0, 5, 0] - hand[0, 17, 0]), 1, 1)
        roll = np.interp(flexed, (0, 0.6), (random.uniform(45 * is_backhand, 90), random.uniform(75, 100)))
        slope = random.uniform(0, 40, 2)
        turns += [(zero, zero, -side * roll), (-slope[0] * flexed, zero, -side * slope[1] * flexed)]
    for turn in turns:
        points = points @ rotations(np.column_stack(turn))
    # The network reads too little depth, so fingers that point at the camera seem folded.
    points = normalised(points @ rotations(random.normal(0, 9, (1, 3))) * (1, 1, random.uniform(0.2, 0.7)))
    points += smooth(random.normal(0, 0.04, (len(done), 63)), 1.5).reshape(-1, 21, 3)
    way = np.array((0, 1, 0) if is_upright else (side, 0, 0))
    carried = np.outer(flexed, way * random.uniform(-0.4, 0.5) + random.normal(0, (0.15, 0.25, 0.4)))
    moves = steps(carried - points[:, 0] * (1, 1, 0))
    return Ticks(0, points.astype(np.float32), moves.astype(np.float32), np.zeros((len(done), 3), np.float32))


def _bent(points: np.ndarray, degrees: np.ndarray, curl: float) -> np.ndarray:
    """Upright hands with their fingers bent toward the camera, and by `curl` as much at the next joint."""
    fingers = points[:, 5:].reshape(-1, 4, 4, 3).copy()
    for joint, share in ((1, curl), (0, 1)):
        pivot = fingers[:, :, joint, None]
        turn = rotations(np.outer(share * degrees, (1, 0, 0)))[:, None]
        fingers[:, :, joint:] = pivot + (fingers[:, :, joint:] - pivot) @ turn
    return np.hstack([points[:, :5], fingers.reshape(-1, 16, 3)])


def unmeant(hand: Ticks, idle: np.ndarray, random: np.random.Generator) -> Ticks:
    """The same path by a hand that is raised, lowered or swung.

    It lacks the drawing posture at one end or both. `idle` are the points of a hand with no finger up.
    """
    done = arc_length(hand.palm)
    done /= done[-1]
    lacks = (np.ones(len(hand)), done, 1 - done)[random.integers(3)]
    return replace(
        hand, points=normalised(hand.points + lacks[:, None, None].astype(np.float32) * (idle - hand.points))
    )


def lifted(hand: Ticks, random: np.random.Generator) -> Ticks:
    """The same path up or down by a hand that lies or hangs at its lower end."""
    height = hand.palm[:, 1]
    tilt = (height - height.min()) / np.ptp(height) * random.uniform(75, 180)
    axis = unit(np.array([random.choice((-1, 1)), 0, random.normal(0, 0.7)]))
    points = hand.points @ rotations(np.outer(tilt, axis))
    # It turns about the wrist.
    return replace(hand, points=points, moves=hand.moves + steps(hand.points[:, 0] - points[:, 0]))


def entering(hand: Ticks, random: np.random.Generator) -> Ticks:
    """The end of the same movement, by a hand that comes into view at speed."""
    done = arc_length(hand.palm)
    return hand.at(slice(int(np.searchsorted(done, random.uniform(0.35, 0.7) * done[-1])), None))


@cache
def rendered(name: str) -> list[Observation]:
    """What the tracker makes of rendered people who show this gesture. The tests use other seeds."""
    clips = (render_gesture(name, seed, fps=15, left_hand=seed % 2 == 1) for seed in range(1000, 1008))
    return [observe(clip, 15) for clip in clips]


@cache
def between_gestures() -> list[Ticks]:
    """Rendered hands that relax after one swipe and go to the start of the next."""
    hands = []
    for seed in range(1000, 1016):
        names = np.random.default_rng(seed).choice(("left", "right", "up", "down"), 5).tolist()
        stream = render_stream(names, seed, fps=15, left_hand=seed % 2 == 1)
        tracks = observe(stream.frames(), 15).hands
        for (_, _, end), (_, start, _) in pairwise(stream.truth):
            hands += [Ticks.of(part) for track in tracks if (part := track.between(end, start))]
    return [hand for hand in hands if len(hand) > RATE]


def duration(stroke: np.ndarray, size: float, pace: float) -> float:
    """Seconds. `pace` runs from 0 for a brisk hand to 1 for a careful one."""
    return float(np.sqrt(arc_length(stroke)[-1] * size) * 0.25 * 6.5**pace)


def posed(pose: Pose, random: np.random.Generator, turn: Sequence[float] = (0, 0, 0)) -> Ticks:
    """A second of the pose, as someone might hold it. `turn` is in degrees about x, y and z."""
    curls = np.clip(np.array(pose.curls) * random.uniform(0.8, 1.05) + random.normal(0, 0.04, 4), -0.03, 1.1)
    spreads = np.array(pose.spreads) * random.uniform(0.8, 1.25)
    thumb = np.array(pose.thumb) + np.cumsum(random.normal(0, 0.03, (4, 3)), axis=0)
    joints = seen_by_camera(
        replace(pose, curls=tuple(curls), spreads=tuple(spreads), thumb=thumb.tolist()),
        random.uniform(0.9, 1.08),
    )
    points = (
        normalised(joints * np.float32([1, 1, random.uniform(0.45, 1)]))
        @ rotations(np.array([turn], float))[0]
    )
    return Ticks(0, np.repeat(points[None], RATE, axis=0), *np.zeros((2, RATE, 3), np.float32))
