"""Cues that need no landmarks. They carry the clips in which the networks find no hand."""

import numpy as np

from handcue.arrays import Array
from handcue.cues.auto.cue import WindowCue
from handcue.cues.auto.timeline import nearest
from handcue.cues.auto.windows import Windows, deviation, phases
from handcue.tracking.scene import CELLS, DIRECTIONS

_IN_PLACE = 0.1  # hand sizes
_MIRRORED = (DIRECTIONS // 2 - np.arange(DIRECTIONS)) % DIRECTIONS
_THIRDS = np.maximum(
    0, 1 - np.abs((np.arange(CELLS) + 0.5) * 3 / CELLS - 0.5 - np.arange(3)[:, None])
).astype(np.float32)


def motion(windows: Windows, count: int) -> Array:
    """(W, count, CELLS, CELLS, DIRECTIONS) flow in phases, which follow motion more than the clock."""
    seen = windows.timeline.observation
    speed = np.hypot(*seen["flow.shift"].astype(np.float32).T)
    inside = windows.holds(seen["flow.time"])
    pace = inside * speed
    pace = 0.8 * _shares(pace) + 0.2 * _shares(inside)
    flow = (phases(pace, count) @ windows.timeline.flow).reshape(
        len(windows), count, CELLS, CELLS, DIRECTIONS
    )
    # A hand that stays in place may be either hand, so its motion is blended with the mirror image.
    sideways = deviation(windows.with_hand, windows.timeline.palm[:, :1])[:, 0]
    blend = (windows.has_hand * np.clip(1 - sideways / _IN_PLACE, 0, 0.5)).astype(np.float32)
    return flow + blend[:, None, None, None, None] * (flow[..., ::-1, _MIRRORED] - flow)


class Flow(WindowCue):
    """Which way things move in each part of the picture."""

    name = "flow"
    spread = 0.4

    def measure(self, windows: Windows) -> Array:
        return _roots(_pool(motion(windows, 3), _THIRDS, _THIRDS))


class LocalFlow(WindowCue):
    """Which way things move around the middle of the motion, wherever in the picture that is."""

    name = "local flow"
    spread = 0.3

    def measure(self, windows: Windows) -> Array:
        flow = motion(windows, 4)
        energy = flow.sum(axis=(1, 4))
        rows, columns = _about_middle(energy.sum(axis=2)), _about_middle(energy.sum(axis=1))
        return _roots(_pool(flow, rows[:, None], columns[:, None, None]))


class Appearance(WindowCue):
    """Histograms of gradients at five even times."""

    name = "appearance"
    spread = 0.25

    def measure(self, windows: Windows) -> Array:
        seen = windows.timeline.observation
        moments = windows.starts[:, None] + (windows.ends - windows.starts)[:, None] * np.linspace(0, 1, 5)
        cells = np.square(seen["look.grid"][nearest(seen["look.time"], moments)], dtype=np.float32)
        contrast = cells.sum(axis=-1, keepdims=True)
        return _roots(cells / (contrast + 0.5 * contrast.mean(axis=(2, 3), keepdims=True) + 1e-6))


def _pool(flow: Array, rows: Array, columns: Array) -> Array:
    """Merge the cells of (W, phases, CELLS, CELLS, DIRECTIONS) into 3 by 3, given each cell's shares."""
    by_row = rows @ flow.reshape(*flow.shape[:3], -1)
    return columns @ by_row.reshape(*flow.shape[:2], 3, CELLS, DIRECTIONS)


def _about_middle(energy: Array) -> Array:
    """(W, 3, CELLS) the share of each cell that lies before, at and after the middle of the energy."""
    cells, share = np.arange(CELLS, dtype=np.float32), _shares(energy)
    offset = cells - (share @ cells)[:, None]
    place = offset / np.sqrt((share * offset**2).sum(axis=1, keepdims=True) + 0.1)
    return np.maximum(
        0,
        1 - np.abs(np.clip(place * 0.7 + 1, 0, 2)[:, None] - np.arange(3, dtype=np.float32)[:, None]),
    )


def _shares(values: Array) -> Array:
    return values / (values.sum(axis=1, keepdims=True) + 1e-9)


def _roots(histograms: Array) -> Array:
    """Unit vectors between which distance is Hellinger's."""
    return np.sqrt(_shares(histograms.reshape(len(histograms), -1)))


def shows_motion(windows: Windows) -> Array:
    """(W,) whether something travels across the scene, beyond noise, light and camera shake."""
    seen = windows.timeline.observation
    return windows.holds(seen["flow.time"]) @ np.hypot(*seen["flow.shift"].astype(np.float32).T) > 0.03
