"""How takes of one gesture differ between people, cameras and days: by affine changes, warps and noise."""

from dataclasses import replace

import numpy as np

from handcue.arrays import Array
from handcue.detection.segments import PARTS, Segments
from handcue.detection.ticks import AXES, FORM
from handcue.hands.geometry import MIRROR
from handcue.hands.posing import own_axes, rotations, with_fingers

_OTHER_HAND = 0.35  # the share of variations
_TURN = (14, 16, 11)  # degrees about x, y and z
# The rest are standard deviations.
_FINGER, _JOINT = 0.13, 0.025  # of the way to another hand's finger; in hand sizes
_SIZE, _PACE = 0.3, 0.3  # of their logarithms
_SLANT = 0.13
_WOBBLE = 0.2  # of a step
_FINGER_DRIFT, _FORM_NOISE = 0.14, 0.035


def varied_hands(points: Array, donors: Array, random: np.random.Generator, mirror: Array) -> Array:
    """Hands (n, 21, 3) turned a little, with fingers a little more like `donors`, and misread a little."""
    count = len(points)
    shares = random.normal(0, _FINGER, (count, 5)) * (1.5, 1, 1, 1, 1) * _roughness(count, random)
    points = with_fingers(
        points, donors[random.integers(len(donors), size=count)], np.clip(shares, -0.2, 0.4)
    )
    points = points @ rotations(random.normal(0, _TURN, (count, 3)))
    stretch = np.exp(random.normal(0, (0.07, 0.07, 0.3), (count, 3))) * np.where(mirror[:, None], MIRROR, 1)
    noise = random.standard_normal(points.shape, np.float32) * (_JOINT * _roughness(count, random)[..., None])
    return (points * stretch[:, None] + noise).astype(np.float32)


def other_hand(count: int, random: np.random.Generator) -> Array:
    return random.random(count) < _OTHER_HAND


def far_rotations(count: int, random: np.random.Generator) -> Array:
    """Turns after which a hand no longer shows the same gesture."""
    turns = random.normal(0, (0.6, 0.6, 1), (count, 3))
    return rotations(
        turns * random.uniform(65, 180, (count, 1)) / np.linalg.norm(turns, axis=1, keepdims=True)
    )


def hanging(points: Array, random: np.random.Generator) -> Array:
    """The same hands (n, 21, 3) at the end of an arm that hangs down, seen from any side."""
    axes = own_axes(points, np.ones(len(points)))
    sides = rotations(np.outer(random.uniform(0, 360, len(points)), (0, 1, 0)))
    return points @ axes.mT @ sides @ rotations(random.normal(0, 15, (len(points), 3)))


def warped_shares(count: int, random: np.random.Generator) -> Array:
    """Uneven parts, as of someone who is quick at one end and slow at the other."""
    even = np.linspace(0, 1, PARTS + 1)
    waves = np.sin(np.pi * np.outer((1, 2), even))
    return np.sort(np.clip(even + random.normal(0, (0.06, 0.025), (count, 2)) @ waves, 0, 1), axis=1)


def varied_segments(
    segments: Segments, forms: Array, random: np.random.Generator, amount: float = 0.7, blur: float = 2.0
) -> Segments:
    """Larger or smaller, quicker or slower, slanted, and with the hand held another way.

    `amount` scales every variation, and `blur` that of the fingers of a quick hand.
    """
    count = len(segments)

    def noise(scale: float | Array, *shape: int) -> Array:
        return random.standard_normal((count, *shape), np.float32) * np.float32(amount) * scale

    size, pace = np.exp(noise(_SIZE)), np.exp(noise(_PACE))
    slant = (np.eye(3, dtype=np.float32) + noise(_SLANT, 3, 3)) * size[:, None, None]
    slant[:, 2, :2] *= 0.3
    turn = rotations(noise(np.array(_TURN, np.float32), 3))
    context = np.ones((count, PARTS + 2, 1), np.float32)
    context[:, [0, -1]] /= pace[:, None, None]
    moves, headings = segments.moves @ slant * context, segments.headings @ slant[:, :2, :2]
    # A path wobbles in proportion to its own steps, and a hand that stays in place still drifts.
    moves += noise(_WOBBLE * np.abs(moves[:, 1:-1]).mean(axis=(1, 2), keepdims=True) + 0.025, PARTS + 2, 3)
    headings += noise(1.5 * _WOBBLE * np.abs(headings).mean(axis=(1, 2), keepdims=True), *headings.shape[1:])
    efforts = (
        segments.efforts
        * context
        * np.exp(noise(0.2, PARTS + 2, 4) + noise(np.array([0.1, 0.1, 0.5, 0.5], np.float32), 1, 4))
    )
    efforts[..., :2] *= size[:, None, None]
    efforts += np.maximum(noise(0.008, 1, 4), 0) * (segments.ticks / PARTS)[:, None, None]
    # Fingers are held loosely in haste, and read badly.
    loose = 1 + blur * np.minimum(segments.efforts[:, 1:-1, 1].sum(axis=1) / segments.ticks, 0.6)
    return replace(
        segments,
        ticks=segments.ticks * pace,
        moves=moves,
        reaches=segments.reaches @ turn * np.exp(noise(0.3, 1, 1)) * context + noise(0.05, PARTS + 2, 3),
        openings=segments.openings * np.exp(noise(0.3, 1, 3)) * context + noise(0.04, PARTS + 2, 3),
        efforts=efforts,
        shapes=varied_shapes(segments.shapes, forms, turn, random, amount * loose[:, None, None]),
        headings=headings,
        swept=segments.swept * size**2 * np.exp(noise(0.3)),
    )


def varied_shapes(
    shapes: Array, forms: Array, turn: Array, random: np.random.Generator, amount: Array
) -> Array:
    """(n, thirds, columns). `forms` are ordinary ones, whose differences are how fingers vary together."""
    count, thirds = shapes.shape[:2]
    mean = shapes.mean(axis=1, keepdims=True)
    shapes = mean + (shapes - mean) * np.exp(random.normal(0, 0.25, (count, 1, 1))).astype(np.float32)
    differences = np.subtract(*forms[random.integers(len(forms), size=(2, count, thirds))])
    drift = _FINGER_DRIFT * (differences[:, :1] + 0.6 * differences) + random.normal(
        0, _FORM_NOISE, (count, 1, FORM)
    )
    form = shapes[..., :FORM] + amount * _roughness(count, random)[..., None] * drift
    axes = shapes[..., FORM:].reshape(count, thirds, AXES, 3) @ turn[:, None]
    axes += amount[..., None] * 0.07 * random.standard_normal(axes.shape, np.float32)
    # The other hand is held the other way, but moves as this one does in the picture.
    axes[..., 0] -= 2 * axes[..., 0].mean(axis=1, keepdims=True) * other_hand(count, random)[:, None, None]
    return np.concatenate([form, axes.reshape(count, thirds, -1)], axis=-1, dtype=np.float32)


def _roughness(count: int, random: np.random.Generator) -> Array:
    """(n, 1) Most variations are slight, and a few are large."""
    return np.exp(random.normal(-0.15, 0.45, (count, 1))).astype(np.float32)
