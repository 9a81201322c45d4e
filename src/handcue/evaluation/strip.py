"""A clip at a glance: a few key frames side by side, with the trail of the gesturing hand."""

from dataclasses import asdict
from typing import Any

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.cues.auto.activity import without_idle_ends
from handcue.hands.geometry import INDEX_TIP
from handcue.hands.observation import Observation
from handcue.hands.pairing import find_performer
from handcue.hands.paths import nearest
from handcue.keyframes import find_key_frames
from handcue.recognizer.recipes import Recipe
from handcue.tracking.observer import CONTEXT
from handcue.video import DEFAULT_FPS, Clip, Frame, read_frames, resize
from handcue.video.clip import with_context

_GAP = 2  # pixels between frames
_TRAIL, _TIP, _OUTLINE = (255, 210, 63), (255, 255, 255), (40, 30, 10)
_SUBPIXEL_BITS = 3
_QUALITY = 75
_ROUNDING = 1e-4  # seconds
_SHAPE = np.array([1, 0.75])  # of the window on the hands, where the picture has room for it
_BORDER = 0.25  # hand sizes around them
_SMALLEST = 0.15  # of the picture's longer side


def key_frame_strip(
    clip: Clip,
    observation: Any,
    recipe: Recipe,
    fps: float = DEFAULT_FPS,
    *,
    count: int = 5,
    side: int = 160,
    mirror: bool = False,
) -> bytes:
    """A WebP picture of `count` frames, each at most `side` pixels wide and high.

    Where hands were found, it shows only the part of the picture that they are in.
    `mirror` flips each frame, and time still runs from left to right.
    """
    if isinstance(observation, Observation):
        clip = with_context(clip, CONTEXT)[0]  # an excerpt's times count from the start of its context
        observation = without_idle_ends(observation)
        observation = observation.focused(observation.start, observation.end, 0)
    trail_times, trail = _trail(clip, observation, fps)
    cells = []
    for frame in _frames_at(clip, _key_times(clip, observation, recipe, fps, count), fps):
        corner, extent = _window(observation, frame)
        cell = _cell(frame, corner, extent, side)
        _draw_trail(cell, (trail[trail_times <= frame.time + _ROUNDING] - corner) * side / extent.max())
        cells.append(np.pad(cell[:, ::-1] if mirror else cell, ((0, 0), (0, _GAP), (0, 0))))
    strip = cv2.cvtColor(np.hstack(cells)[:, :-_GAP], cv2.COLOR_RGB2BGR)
    return cv2.imencode(".webp", strip, [cv2.IMWRITE_WEBP_QUALITY, _QUALITY])[1].tobytes()


def _window(observation: Any, frame: Frame) -> tuple[Array, Array]:
    """The corner and the size of the part to show, as fractions of the picture's longer side."""
    whole = np.array([frame.width, frame.height]) / max(frame.width, frame.height)
    performer = find_performer(observation.hands if isinstance(observation, Observation) else ())
    if not performer.lead:
        return np.zeros(2), whole
    points = np.concatenate([hand.points[..., :2] for hand in performer.lead + performer.partner])
    points = np.clip(points, 0, whole)
    # A hand on its way in or out may leave the window.
    low, high = np.quantile(points.min(axis=1), 0.05, axis=0), np.quantile(points.max(axis=1), 0.95, axis=0)
    needed = high - low + 2 * _BORDER * max(hand.size for hand in performer.lead)
    extent = np.minimum(max((needed / _SHAPE).max(), _SMALLEST) * _SHAPE, whole)
    return np.clip((low + high - extent) / 2, 0, whole - extent), extent


def _cell(frame: Frame, corner: Array, extent: Array, side: int) -> Array:
    picture = frame.rgb(round(side / extent.max()))
    (left, top), (width, height) = (
        np.round(each * max(picture.shape[:2])).astype(int) for each in (corner, extent)
    )
    size = np.maximum(np.round(extent / extent.max() * side), 1).astype(int).tolist()
    return resize(picture[top : top + max(height, 1), left : left + max(width, 1)], (size[0], size[1])).copy()


def _key_times(clip: Clip, observation: Any, recipe: Recipe, fps: float, count: int) -> Array:
    """`count` of the method's own key frames, or of all frames where it has too few."""
    options = asdict(recipe)
    if "selector" in options:  # the paper's key frames are not kept in the observation
        times = find_key_frames(
            clip, options["key_frames"], options["selector"], options["kernel"], fps
        ).times
        count = min(count, len(times))
    else:
        hands = observation.hands if isinstance(observation, Observation) else ()
        times = np.unique(np.concatenate([[], *(hand.times[hand.presence > 0] for hand in hands)]))
        if len(times) < count:
            times = _frame_times(clip, fps)
            if isinstance(observation, Observation):
                times = times[nearest(times, np.linspace(observation.start, observation.end, count))]
    return times[np.linspace(0, len(times) - 1, count).round().astype(int)]


def _trail(clip: Clip, observation: Any, fps: float) -> tuple[Array, Array]:
    """(n,) times and (n, 2) points, as fractions of the picture's longer side."""
    if isinstance(observation, Observation):
        lead = find_performer(observation.hands).lead
        tips = [np.empty((0, 2)), *(hand.points[:, INDEX_TIP, :2] for hand in lead)]
        return np.concatenate([[], *(hand.times for hand in lead)]), np.concatenate(tips)
    if len(path := observation.get("path", np.empty(0))):  # a tracked path keeps its order, not its times
        return np.linspace(0, _frame_times(clip, fps)[-1], len(path)), path / observation["frame_size"].max()
    return np.empty(0), np.empty((0, 2))


def _frame_times(clip: Clip, fps: float) -> Array:
    return np.array([frame.time for frame in read_frames(clip, fps)])


def _frames_at(clip: Clip, times: Array, fps: float) -> list[Frame]:
    frames: list[Frame] = []
    for frame in read_frames(clip, fps):
        frames += [frame] * (np.count_nonzero(times <= frame.time + _ROUNDING) - len(frames))
        if len(frames) == len(times):
            break
    return frames or [frame]


def _draw_trail(picture: Array, points: Array) -> None:
    if not len(points):
        return
    fine = np.round(points * 2**_SUBPIXEL_BITS).astype(np.int32)
    width = max(2, max(picture.shape) // 70)
    for line, dot, extra in ((_OUTLINE, _OUTLINE, 1), (_TRAIL, _TIP, 0)):
        cv2.polylines(picture, [fine], False, line, width + 2 * extra, cv2.LINE_AA, _SUBPIXEL_BITS)
        radius = (width + 1 + extra) << _SUBPIXEL_BITS
        cv2.circle(picture, fine[-1].tolist(), radius, dot, cv2.FILLED, cv2.LINE_AA, _SUBPIXEL_BITS)
