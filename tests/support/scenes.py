"""Drawn scenes with a known hand path, 160x120."""

import cv2
import numpy as np

SIZE = (160, 120)
LIGHT, BROWN, DARK = (232, 190, 165), (165, 110, 80), (88, 56, 42)
HAND = 22  # pixels across


def room(seed=0, size=SIZE):
    random = np.random.default_rng(seed)
    blotches = random.integers(-25, 25, (size[1] // 8, size[0] // 8, 1)) + np.array([105, 125, 140])
    return cv2.resize(blotches.astype(np.uint8), size, interpolation=cv2.INTER_NEAREST)


def draw_hand(canvas, centre, skin=BROWN, arm=True):
    x, y = (round(value) for value in centre)
    crease = tuple(int(0.7 * value) for value in skin)
    if arm:
        cv2.line(canvas, (x, y + 6), (x + 20, y + 130), skin, 9)
    cv2.circle(canvas, (x, y), 8, skin, -1)
    for across, up in ((-12, 3), (-6, 13), (-1, 15), (4, 14), (9, 10)):
        cv2.line(canvas, (x + across // 2, y - 3), (x + across, y - up), skin, 2)
    cv2.line(canvas, (x - 5, y - 2), (x + 4, y - 4), crease, 1)
    cv2.line(canvas, (x - 2, y - 1), (x, y + 5), crease, 1)


def draw_face(canvas, centre, skin=BROWN):
    cv2.ellipse(canvas, tuple(round(value) for value in centre), (11, 14), 0, 0, 360, skin, -1)


def film(path, skin=BROWN, behind=None, in_front=None, arm=True, seed=0):
    """A frame for each point; NaN leaves the hand out. `behind` and `in_front` draw on (canvas, index)."""
    random, scenery, frames = np.random.default_rng(seed), room(seed), []
    for index, centre in enumerate(path):
        canvas = scenery.copy()
        if behind:
            behind(canvas, index)
        if not np.isnan(centre[0]):
            draw_hand(canvas, centre, skin, arm)
        if in_front:
            in_front(canvas, index)
        frames.append(np.clip(canvas + random.integers(-2, 3, canvas.shape), 0, 255).astype(np.uint8))
    return frames


def through(*stops):
    """The path through (frame, x, y) stops."""
    frames, xs, ys = np.transpose(stops)
    every = np.arange(frames[-1] + 1)
    return np.stack([np.interp(every, frames, xs), np.interp(every, frames, ys)], 1)


def circle(frames=48):
    turn = np.linspace(0, 2 * np.pi, frames)
    return np.stack([80 + 35 * np.cos(turn), 55 + 25 * np.sin(turn)], 1)


def box_at(centre):
    return [centre[0] - HAND / 2, centre[1] - HAND / 2 - 2, HAND, HAND]


def on_hand(centres, path):
    """For each frame, whether the tracked centre is within half a hand of the true one."""
    return np.hypot(*(centres - path).T) < HAND / 2
