"""One hand that changes pose, place and tilt, as landmarks with a tracker's jitter."""

from dataclasses import dataclass, replace

import numpy as np
from support.hands import FPS, SIZE, times_of

from handcue import Landmarks
from handcue.hands.posing import rotations
from handcue.hands.skeleton import PALM, POSES, RELAXED, seen_by_camera

PALM_PIXELS = 45
SHAPES = POSES | {
    "relaxed": RELAXED,
    "click": replace(POSES["pinch"], curls=(0.55, 1, 1, 1)),
    "spread": replace(POSES["open"], curls=(0.2, 0.2, 0.2, 0.2)),  # a pinch, opened
}


@dataclass(frozen=True)
class Beat:
    """The hand takes `shape` at once, or None to leave, and over `seconds` eases by `shift` and `turn`."""

    shape: str | None
    seconds: float
    shift: tuple = (0, 0)  # palms, right and down
    turn: float = 0  # degrees clockwise


def acted(*beats, at=(320, 190), left=False, tremor=0.0, seed=0):
    """`tremor` is in palms."""
    random, frames, place, angle = np.random.default_rng(seed), [], np.array(at, float), 0.0
    for beat in (Beat(*each) for each in beats):
        shares = (1 - np.cos(np.pi * (times_of(beat.seconds) + 1 / FPS) / beat.seconds)) / 2
        joints = seen_by_camera(SHAPES[beat.shape or "relaxed"]) * (-1 if left else 1, 1, 1) * PALM_PIXELS
        joints[:, :2] -= joints[PALM, :2].mean(axis=0)
        for share in shares:
            centre = place + share * PALM_PIXELS * np.array(beat.shift)
            turned = joints @ rotations(np.array([[0, 0, angle + share * beat.turn]]))[0]
            frames.append((turned + np.append(centre, 0)) * (1 if beat.shape else np.nan))
        place, angle = centre, angle + beat.turn
    times = np.arange(len(frames)) / FPS
    points = np.array(frames) + random.normal(0, 0.005 * PALM_PIXELS, (len(frames), 21, 3))
    shaking = np.sin(2 * np.pi * random.uniform(3, 8, 2) * times[:, None])
    points[..., :2] += np.sqrt(2) * tremor * PALM_PIXELS * shaking[:, None]
    return Landmarks(times, points[:, None] / (*SIZE, 0.4 * SIZE[0]), SIZE)


def together(*recordings):
    return replace(recordings[0], points=np.concatenate([each.points for each in recordings], axis=1))


def saved(path, recording):
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez(path, time=recording.time, points=recording.points, size=recording.size)
    return path
