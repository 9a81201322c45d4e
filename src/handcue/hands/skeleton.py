"""A posable right hand of 21 joints, numbered as the landmark network numbers them.

Lengths are in palms (wrist to middle knuckle). x points right, y down and z at the camera, which the
palm faces.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from handcue.arrays import Array

PALM = [0, 5, 9, 13, 17]

_KNUCKLES = np.array([[0.28, -0.97, 0], [0.05, -1.0, 0], [-0.16, -0.95, 0], [-0.35, -0.85, 0]])
_FINGER_LENGTHS = np.array([0.88, 0.97, 0.90, 0.72])
_BONE_SHARES = np.array([0.47, 0.29, 0.24])
_FIST_BENDS = np.radians([72, 105, 50])

_THUMB_LOOSE = [[0.20, -0.16, 0.08], [0.43, -0.40, 0.18], [0.55, -0.68, 0.26], [0.58, -0.92, 0.32]]
_THUMB_OUT = [[0.22, -0.15, 0.06], [0.48, -0.37, 0.10], [0.68, -0.59, 0.12], [0.88, -0.73, 0.12]]
_THUMB_ACROSS = [[0.20, -0.16, 0.08], [0.33, -0.42, 0.30], [0.16, -0.64, 0.50], [-0.07, -0.76, 0.58]]
_THUMB_UP = [[0.22, -0.17, 0.06], [0.50, -0.42, 0.10], [0.80, -0.55, 0.12], [1.06, -0.56, 0.12]]
_THUMB_PINCHING = [[0.20, -0.16, 0.08], [0.46, -0.42, 0.24], [0.62, -0.74, 0.42], [0.60, -1.06, 0.60]]
_THUMB_TO_INDEX = [[0.20, -0.16, 0.08], [0.44, -0.42, 0.28], [0.46, -0.72, 0.50], [0.38, -1.0, 0.66]]


@dataclass(frozen=True)
class Pose:
    curls: tuple[float, ...]  # index to little finger: 0 straight, 1 in a fist
    spreads: tuple[float, ...]  # degrees toward the thumb
    thumb: list[list[float]]
    roll: float = 0  # degrees about the wrist, anticlockwise in the picture

    def joints(self, finger_length: float) -> Array:
        """The (21, 3) joints, with the fingers scaled by `finger_length`."""
        bends = np.cumsum(np.outer(self.curls, _FIST_BENDS), axis=1)
        spreads = np.radians(self.spreads)[:, None]
        along = np.cos(bends)
        bones = np.stack([along * np.sin(spreads), -along * np.cos(spreads), np.sin(bends)], axis=-1)
        bones *= np.outer(_FINGER_LENGTHS * finger_length, _BONE_SHARES)[..., None]
        fingers = np.cumsum(np.concatenate([_KNUCKLES[:, None], bones], axis=1), axis=1)
        joints = np.vstack([np.zeros(3), self.thumb, *fingers])
        joints[:, :2] = joints[:, :2] @ cv2.getRotationMatrix2D((0, 0), self.roll, 1)[:, :2].T
        return joints


RELAXED = Pose((0.42, 0.48, 0.52, 0.54), (5, 0, -4, -9), _THUMB_LOOSE)
POSES = {
    "open": Pose((0.04, 0.04, 0.05, 0.06), (11, 0, -10, -24), _THUMB_OUT),
    "victory": Pose((0.02, 0.02, 1, 1), (15, -9, -8, -14), _THUMB_ACROSS),
    "point": Pose((0.02, 1, 1, 1), (4, 0, -6, -14), _THUMB_ACROSS),
    "thumbs_up": Pose((1, 1, 1, 1), (4, 0, -4, -10), _THUMB_UP, roll=68),
    "thumbs_down": Pose((1, 1, 1, 1), (4, 0, -4, -10), _THUMB_UP, roll=248),
    "fist": Pose((1, 1, 1, 1), (4, 0, -4, -10), _THUMB_ACROSS),
    "call": Pose((1, 1, 1, 0.03), (4, 0, -4, -32), _THUMB_UP, roll=25),
    "rock": Pose((0.02, 1, 1, 0.03), (8, 0, -6, -18), _THUMB_ACROSS),
    "ok": Pose((0.55, 0.06, 0.05, 0.05), (8, -2, -14, -28), _THUMB_TO_INDEX),
    "pinch": Pose((0.55, 0.2, 0.2, 0.2), (42, 0, -8, -18), _THUMB_PINCHING),
}


def posed_joints(pose: str, amount: float, finger_length: float) -> Array:
    """The joints `amount` of the way from the relaxed hand to the named pose."""
    target = POSES[pose]

    def blend(field: str) -> Array:
        return (1 - amount) * np.array(getattr(RELAXED, field)) + amount * np.array(getattr(target, field))

    between = Pose(
        tuple(blend("curls")), tuple(blend("spreads")), blend("thumb").tolist(), float(blend("roll"))
    )
    return between.joints(finger_length)


def seen_by_camera(pose: Pose, finger_length: float = 1.0) -> Array:
    """The joints as a hand track has them, with z away from the camera."""
    return (pose.joints(finger_length) * (1, 1, -1)).astype(np.float32)


def any_fingers(count: int, random: np.random.Generator) -> Array:
    """(count, 21, 3) hands in which each finger is raised or folded by chance."""
    thumbs = (_THUMB_LOOSE, _THUMB_OUT, _THUMB_ACROSS, _THUMB_ACROSS, _THUMB_UP)
    hands = []
    for _ in range(count):
        curls = np.where(random.random(4) < 0.5, random.uniform(0, 0.12, 4), random.uniform(0.65, 1.05, 4))
        spreads = np.array([11, 0, -10, -24]) * random.uniform(-0.2, 1.2)
        hands.append(seen_by_camera(Pose(tuple(curls), tuple(spreads), thumbs[random.integers(len(thumbs))])))
    return np.array(hands)
