"""What the hand does over time, and the clips and streams that show it."""

from collections.abc import Iterator, Sequence

import numpy as np

from handcue.arrays import Array
from handcue.demo.hand import Colour
from handcue.demo.room import Sensor
from handcue.demo.scene import Scene
from handcue.errors import HandcueError
from handcue.hands.paths import along, arc_length
from handcue.hands.skeleton import POSES
from handcue.video.frame import Size

_TURN = np.linspace(0, 2 * np.pi, 49)
_CIRCLE = 0.5 + 0.45 * np.column_stack([np.sin(_TURN), -np.cos(_TURN)])
_STROKES = {
    "left": np.array([(1, 0.5), (0, 0.5)]),
    "right": np.array([(0, 0.5), (1, 0.5)]),
    "up": np.array([(0.5, 1), (0.5, 0)]),
    "down": np.array([(0.5, 0), (0.5, 1)]),
    "clockwise": _CIRCLE,
    "counterclockwise": _CIRCLE[::-1],
    "wave": np.column_stack([0.5 + 0.3 * np.sin(2 * _TURN), 0.45 + 0.05 * np.sin(2 * _TURN) ** 2]),
    "zigzag": np.array([(0.05, 0.1), (0.95, 0.1), (0.05, 0.9), (0.95, 0.9)]),
}
GESTURES = (*_STROKES, *POSES)

_CLIP_REST_SECONDS = 0.13
_SHAPING_SECONDS = 0.2
_TRAVEL_SPEED = 0.25  # picture heights a second; strokes are over twice as fast


class Stream:
    """One person doing gestures in one room.

    `truth` lists (label, start, end) in seconds: the stroke or the hold, without the moments in which the
    hand takes shape and relaxes. `palm_centres` is (frames, 2): x and y in pixels of the mean of the wrist
    and the four knuckles.
    """

    def __init__(
        self, seed: int, size: Size, fps: float, speed: float, left_hand: bool, skin: Colour | None
    ) -> None:
        if min(fps, speed) <= 0:
            raise HandcueError(f"fps and speed must be positive, not {fps} and {speed}")
        self.fps = fps
        self.size = size
        self.truth: list[tuple[str, float, float]] = []
        self._seed, self._speed = seed, speed
        self._rng = np.random.default_rng(seed)
        self._scene = Scene(self._rng, size, left_hand, skin)
        self._tremor_phases = self._rng.uniform(0, 2 * np.pi, (3, 2))
        self._points: list[Array] = []
        self._shapes: list[tuple[str, float]] = []

    def __len__(self) -> int:
        return len(self._points)

    @property
    def palm_centres(self) -> Array:
        times = np.arange(len(self))[:, None, None] / self.fps
        tremor = np.sin(times * np.array([[1.1], [2.7], [6.1]]) + self._tremor_phases).sum(axis=1)
        return (np.reshape(self._points, (-1, 2)) + 0.0015 * tremor) * min(self.size) + np.divide(
            self.size, 2
        )

    def frames(self) -> Iterator[Array]:
        """The RGB frames, drawn as they are asked for, and the same on every call."""
        sensor = Sensor(np.random.default_rng(self._seed), self.size)
        for centre, shape in zip(self.palm_centres, self._shapes, strict=True):
            yield sensor.capture(self._scene.draw(centre, *shape))

    def perform(
        self, name: str, hold: float | None, rest: float | None = None, stroke: Array | None = None
    ) -> None:
        """Travel to where the gesture starts, and do it with `rest` seconds of stillness on both sides."""
        stroke = _STROKES.get(name) if stroke is None else stroke
        if stroke is None and name not in POSES:
            raise HandcueError(f"cannot render {name!r}: choose from {', '.join(GESTURES)}")
        rest = self._rng.uniform(0.45, 0.75) if rest is None else rest
        pace = self._speed * self._rng.uniform(0.9, 1.12)
        path = self._place(np.array([(0.5, 0.5)]) if stroke is None else stroke)
        if stroke is None:
            pose, seconds = name, 0.7 / pace if hold is None else hold
        else:
            pose, seconds = "open", 0.62 * _length(stroke) ** 0.5 / pace

        self._approach(path[0], rest)
        self._move(path[:1], _SHAPING_SECONDS / pace, pose, (0, 1))
        start = len(self) / self.fps
        self._move(path, seconds, pose, (1, 1))
        self.truth.append((name, start, len(self) / self.fps))
        self._move(path[-1:], _SHAPING_SECONDS / pace, pose, (1, 0))
        self._move(path[-1:], rest)

    def drag(self, shift: tuple[float, float], seconds: float = 1.0, pose: str = "pinch") -> None:
        """Take the pose, pause, move by `shift` in picture heights right and down, and let go."""
        start = np.array([0, 0.08]) - np.divide(shift, 2)
        self._approach(start, 0.5)
        path = np.array([start, start + shift])
        self._move(path[:1], _SHAPING_SECONDS, pose, (0, 1))
        began = len(self) / self.fps
        for part, lasting in ((path[:1], 0.9), (path, seconds), (path[1:], 0.3)):
            self._move(part, lasting, pose, (1, 1))
        self.truth.append((pose, began, len(self) / self.fps))
        self._move(path[1:], _SHAPING_SECONDS, pose, (1, 0))
        self._move(path[1:], 0.5)

    def shake(self, size: float) -> None:
        """Make the hand tremble throughout, at 1 to 8 Hz, by `size` picture heights (RMS on each axis)."""
        rates, phases = self._rng.uniform(1, 8, (2, 4)), self._rng.uniform(0, 2 * np.pi, (2, 4))
        times = np.arange(len(self))[:, None, None] / self.fps
        waves = np.sin(2 * np.pi * rates * times + phases).sum(axis=-1) / np.sqrt(2)
        self._points = list(self._points + size * waves)

    def _approach(self, point: Array, rest: float) -> None:
        if self._points:
            way = np.array([self._points[-1], point])
            self._move(way, _length(way) / (_TRAVEL_SPEED * min(self._speed, 1)))
        self._move(point[None], rest)

    def _place(self, stroke: Array) -> Array:
        """One take of a stroke, in picture heights from the middle: resized, slanted, bent and moved."""
        dense = along(stroke, np.linspace(0, 1, 100)) - 0.5
        bend = np.sin(np.linspace(0, np.pi, 100))[:, None] * self._rng.uniform(-0.05, 0.05, 2)
        slant = np.eye(2) + self._rng.uniform(-0.06, 0.06, (2, 2))
        middle = self._rng.uniform((-0.12, 0.04), (0.12, 0.09))
        take = (dense + bend * min(_length(stroke), 1)) @ slant
        return take * self._rng.uniform(0.4, 0.5) + middle

    def _move(
        self, path: Array, seconds: float, pose: str = "open", amounts: tuple[float, float] = (0, 0)
    ) -> None:
        count = max(round(seconds * self.fps), 1)
        progress = (1 - np.cos(np.pi * np.arange(1, count + 1) / count)) / 2  # ease in and out
        self._points.extend(along(path, progress))
        self._shapes.extend((pose, amount) for amount in np.interp(progress, (0, 1), amounts))


def _length(path: Array) -> float:
    return float(arc_length(path)[-1])


def render_gesture(
    name: str,
    seed: int,
    size: Size = (320, 240),
    fps: float = 30,
    *,
    speed: float = 1.0,
    left_hand: bool = False,
    hold: float | None = None,
    skin: Colour | None = None,
) -> Array:
    """One of `GESTURES` as (T, H, W, 3) RGB. The seed picks the person, the room and the manner.

    `hold` is the seconds for which a pose is held, and `skin` replaces the person's own colour.
    """
    stream = Stream(seed, size, fps, speed, left_hand, skin)
    stream.perform(name, hold, _CLIP_REST_SECONDS)
    return np.stack(list(stream.frames()))


def render_stroke(
    points: Array | Sequence[tuple[float, float]],
    seed: int,
    size: Size = (320, 240),
    fps: float = 30,
    *,
    speed: float = 1.0,
    left_hand: bool = False,
    skin: Colour | None = None,
) -> Array:
    """Like `render_gesture`, for an open hand following an (n, 2) polyline in the unit square, y down."""
    stream = Stream(seed, size, fps, speed, left_hand, skin)
    stream.perform("stroke", None, _CLIP_REST_SECONDS, stroke=np.asarray(points, float))
    return np.stack(list(stream.frames()))


def render_stream(
    names: Sequence[str],
    seed: int,
    size: Size = (320, 240),
    fps: float = 30,
    *,
    speed: float = 1.0,
    left_hand: bool = False,
    hold: float | None = None,
    skin: Colour | None = None,
) -> Stream:
    """The gestures in turn. Between them the hand relaxes, rests and drifts to the next one's start."""
    stream = Stream(seed, size, fps, speed, left_hand, skin)
    for name in names:
        stream.perform(name, hold)
    return stream
