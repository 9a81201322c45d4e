"""Turning hands, and giving them other fingers. Hands are (n, 21, 3), about the centre of the palm."""

import numpy as np

from handcue.arrays import Array
from handcue.hands.geometry import cross, hand_size, palm_centre, rightness, unit


def normalised(points: Array) -> Array:
    """About the centre of the palm, and in hand sizes."""
    return (points - palm_centre(points)[..., None, :]) / hand_size(points)[..., None, None]


def own_axes(points: Array, sides: Array | None = None) -> Array:
    """(n, 3, 3) with the rows across, up and out of the palm. In these, any hand is an upright right one."""
    up = unit(points[:, 9] - points[:, 0])
    out = unit(cross(points[:, 5] - points[:, 17], up))
    sides = np.where(rightness(points) < 0, -1, 1) if sides is None else sides
    return np.stack([cross(up, out), up, out * sides[:, None].astype(points.dtype)], axis=1)


def in_own_axes(points: Array) -> Array:
    return points @ own_axes(points).mT


def with_fingers(points: Array, donors: Array, shares: Array) -> Array:
    """Move each finger by `shares`, (n, 5), of the way to that of `donors`, which are in their own axes."""
    count = len(points)
    own, other = (hands[:, 1:].reshape(count, 5, 4, 3) for hands in (points, donors @ own_axes(points)))
    change = (other - other[:, :, :1]) - (own - own[:, :, :1])
    fingers = own + shares[..., None, None].astype(points.dtype) * change
    return np.concatenate([points[:, :1], fingers.reshape(count, 20, 3)], axis=1)


def rotations(degrees: Array) -> Array:
    """(n, 3) turns about x, y and z to matrices (n, 3, 3), which multiply points from the right."""
    angles = np.radians(degrees)
    size = np.linalg.norm(angles, axis=1)[:, None, None] + 1e-9
    skew = np.cross(angles[:, None], np.eye(3)) / size
    return (np.eye(3) + np.sin(size) * skew + (1 - np.cos(size)) * (skew @ skew)).astype(np.float32)
