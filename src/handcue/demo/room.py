"""A room to stand in, and the noise of the camera that films it."""

from collections.abc import Iterator

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.video.frame import Size


def draw_room(rng: np.random.Generator, size: Size) -> Array:
    """A wall with a window, a picture and a shelf of books, slightly out of focus."""
    width, height = size
    wall = np.array([150, 170, 182]) + rng.uniform(-14, 14, 3) + rng.uniform(-15, 25)
    room = np.full((height, width, 3), wall, np.float32)

    def box(x: float, y: float, w: float, h: float, colour: Array | tuple[int, int, int]) -> None:
        room[int(y * height) : int((y + h) * height), int(x * width) : int((x + w) * width)] = colour

    x, y = rng.uniform(0.03, 0.12, 2)
    box(x, y, 0.24, 0.46, (228, 230, 230))
    for right, down in np.ndindex(2, 2):
        box(x + 0.012 + 0.114 * right, y + 0.016 + 0.222 * down, 0.102, 0.206, (176, 205 + 8 * down, 228))
    x, y = rng.uniform(0.68, 0.76), rng.uniform(0.06, 0.14)
    box(x, y, 0.17, 0.18, (70, 72, 80))
    box(x + 0.01, y + 0.013, 0.15, 0.154, (205, 212, 208))
    box(x + 0.03, y + 0.04, 0.11, 0.1, rng.uniform(70, 160, 3))
    y = rng.uniform(0.48, 0.58)
    box(0.72, y, 0.28, 0.02, (215, 215, 212))
    for x in np.arange(0.74, 0.96, 0.024):
        tall = rng.uniform(0.09, 0.15)
        box(x, y - tall, 0.021, tall, rng.uniform((50, 70, 80), (130, 150, 170)))
    box(0, 0.88, 1, 0.025, (218, 220, 220))
    box(0, 0.905, 1, 0.1, (104, 108, 116))

    for cells, strength in ((3, 0.04), (60, 0.012)):  # uneven light, then plaster
        patches = rng.normal(1, strength, (cells, cells)).astype(np.float32)
        room *= cv2.resize(patches, size, interpolation=cv2.INTER_CUBIC)[..., None]
    return cv2.convertScaleAbs(cv2.GaussianBlur(room, (0, 0), height / 260))[:, :: rng.choice([-1, 1])].copy()


class Sensor:
    """Adds noise to frames. Each gets a random window of one noise image, as fresh noise is slow."""

    _SLACK = 64

    def __init__(self, rng: np.random.Generator, size: Size) -> None:
        self._rng = rng
        shape = (size[1] + self._SLACK, size[0] + self._SLACK, 3)
        self._noise = np.rint(1.6 * rng.standard_normal(shape, np.float32)).astype(np.int8)

    def capture(self, picture: Array) -> Array:
        top, left = self._rng.integers(self._SLACK, size=2)
        noise = self._noise[top : top + picture.shape[0], left : left + picture.shape[1]]
        return cv2.add(picture, noise, dtype=cv2.CV_8U)


def render_empty_room(seconds: float, seed: int, size: Size = (320, 240), fps: float = 30) -> Iterator[Array]:
    """RGB frames with no hand, but with noise, camera shake, drifting light and a lamp switched at times."""
    rng = np.random.default_rng(seed)
    room, sensor = draw_room(rng, size), Sensor(rng, size)
    lamp, next_switch = 1.0, rng.uniform(2, 6)
    shake, shake_speed = np.zeros(2), np.zeros(2)
    for index in range(round(seconds * fps)):
        time = index / fps
        if time >= next_switch:
            lamp, next_switch = rng.uniform(0.5, 0.75) if lamp == 1 else 1.0, time + rng.uniform(4, 20)
        shake_speed = 0.6 * shake_speed - 0.15 * shake + rng.normal(0, size[1] / 800, 2)
        shake += shake_speed
        shift = np.column_stack([np.eye(2), shake])
        picture = cv2.warpAffine(room, shift, size, borderMode=cv2.BORDER_REFLECT)
        yield sensor.capture(cv2.convertScaleAbs(picture, alpha=lamp * (1 + 0.1 * np.sin(time / 3))))
