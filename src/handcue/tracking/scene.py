"""What needs no landmarks: coarse motion and appearance, as histograms on a grid over the picture."""

from functools import cache

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.hands.observation import CELLS, DIRECTIONS, Scene
from handcue.table import Table
from handcue.tracking.change import changed_share, lit_like
from handcue.video import Frame, resize

SCENE_SIDE = 80
_FLOW_INTERVAL = 0.09  # seconds, unless much of the picture changed
_LONGEST_SHIFT = 0.04  # of the picture; a fast hand would outrun the flow in a whole interval
_LOOK_INTERVAL = 0.25
# Once a hand has been tracked for so long and nothing moves much faster, flow adds little and is rarer.
_SETTLED, _EXPLAINED_INTERVAL = 0.5, 0.19
_SLOW = 0.15  # pictures a second


class SceneLog:
    """`flow` has a row for each step of motion, and `looks` one for each key frame of appearance."""

    def __init__(self) -> None:
        grid = (CELLS, CELLS, DIRECTIONS)
        self.flow = Table(shift=((2,), np.float16), amount=((), np.float16), grid=(grid, np.uint8))
        self.looks = Table(grid=(grid, np.uint8))
        self._dense = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._dense.setFinestScale(1)  # a fifth of the cost of 0, and as good a cue
        self._dense.setPatchStride(4)
        self.speed = 0.0  # of the dominant motion, in pictures a second
        self._tracked_since = np.inf
        self._previous = self._looked = np.zeros(0, np.uint8)
        self._previous_at = self._looked_at = -np.inf

    def scene(self) -> Scene:
        columns = (*self.flow.between().values(), *self.looks.between().values())
        return Scene(*(column.copy() for column in columns))

    def forget(self, before: float) -> None:
        self.flow.forget(before)
        self.looks.forget(before)

    def add(self, frame: Frame, hand_speed: float | None, cut: bool) -> None:
        """`hand_speed` is in pictures a second, or None with no hand. Nothing moves across a `cut`."""
        time, scale = frame.time, SCENE_SIDE / max(frame.width, frame.height)
        if hand_speed is None:
            self._tracked_since, hand_speed = np.inf, 0.0
        else:
            self._tracked_since = min(self._tracked_since, time)
        explained = time - self._tracked_since > _SETTLED and self.speed < 2 * hand_speed + _SLOW
        if explained and not cut and time - self._previous_at < _EXPLAINED_INTERVAL:
            return
        size = (max(16, round(frame.width * scale)), max(16, round(frame.height * scale)))
        grey = resize(frame.grey(320), size)
        if cut or grey.shape != self._previous.shape:
            self._previous, self._previous_at = grey, time
            self._look(time, grey)
            return
        changed = changed_share(grey, self._previous)
        elapsed = time - self._previous_at
        due = elapsed >= _FLOW_INTERVAL or elapsed * max(self.speed, hand_speed) >= _LONGEST_SHIFT
        if changed > 0.2 or (changed > 0.001 and due):
            self._measure_flow(time, grey)
            changed = changed_share(grey, self._looked)
            if changed > 0.25 or (changed > 0.005 and time - self._looked_at >= _LOOK_INTERVAL):
                self._look(time, grey)
        elif due:
            self.speed = 0.0

    def _measure_flow(self, time: float, grey: Array) -> None:
        # Flow assumes constant brightness, so first undo a change of light or exposure.
        before = lit_like(grey, self._previous)
        flow = self._dense.calc(before, grey, None)  # type: ignore[call-overload]
        camera = _median(flow[2::5, 2::5].reshape(-1, 2))
        across, down = flow[..., 0] - camera[0], flow[..., 1] - camera[1]
        # Flow on a blank wall is a guess, so it counts only where the camera's motion leaves a difference.
        warp = np.array([[1, 0, camera[0]], [0, 1, camera[1]]])
        steadied = cv2.warpAffine(before, warp, grey.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
        trust = np.clip((cv2.absdiff(grey, steadied).astype(np.float32) - 3) * 0.1, 0, 1)
        speed, angle = cv2.cartToPolar(across, down)
        strength = speed * trust
        focus = strength * strength
        shift = np.array([np.vdot(focus, across), np.vdot(focus, down)]) / (focus.sum() + 0.5) / SCENE_SIDE
        grid = _histograms(angle * np.float32(DIRECTIONS / (2 * np.pi)), strength)
        self.flow.append(time, shift=shift, amount=strength.mean(), grid=_as_bytes(grid))
        self.speed = float(np.hypot(*shift)) / min(time - self._previous_at, _FLOW_INTERVAL)
        self._previous, self._previous_at = grey, time

    def _look(self, time: float, grey: Array) -> None:
        light = np.sqrt(grey, dtype=np.float32)
        edge, angle = cv2.cartToPolar(cv2.Sobel(light, cv2.CV_32F, 1, 0), cv2.Sobel(light, cv2.CV_32F, 0, 1))
        self.looks.append(time, grid=_as_bytes(_histograms(angle * np.float32(DIRECTIONS / np.pi), edge)))
        self._looked, self._looked_at = grey, time


def _median(rows: Array) -> Array:
    """`np.median` takes five times as long on so few."""
    return np.sort(rows, axis=0)[len(rows) // 2]


def _histograms(bins: Array, strength: Array) -> Array:
    """(CELLS, CELLS, DIRECTIONS), with each pixel shared between its neighbouring cells and bins."""
    height, width = bins.shape
    lower = bins.astype(np.int32).ravel()
    upper_part = (bins.ravel() - lower) * strength.ravel()
    first = np.arange(0, bins.size * DIRECTIONS, DIRECTIONS)
    votes = np.zeros(bins.size * DIRECTIONS, np.float32)
    votes[first + (lower & (DIRECTIONS - 1))] = strength.ravel() - upper_part
    votes[first + ((lower + 1) & (DIRECTIONS - 1))] = upper_part
    rows = _shares(height) @ votes.reshape(height, -1)
    return _shares(width) @ rows.reshape(CELLS, width, DIRECTIONS)


@cache
def _shares(pixels: int) -> Array:
    place = (np.arange(pixels) + 0.5) / pixels * CELLS - 0.5
    return np.maximum(0, 1 - np.abs(place - np.arange(CELLS)[:, None])).astype(np.float32)


def _as_bytes(grid: Array) -> Array:
    """Square roots, relative to the largest: small values keep their precision."""
    return (np.sqrt(np.maximum(grid, 0) / (grid.max() + 1e-9)) * 255 + 0.5).astype(np.uint8)
