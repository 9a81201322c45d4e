"""Cues that need no landmarks. They carry the clips in which the networks find no hand."""

import numpy as np

from handcue.arrays import Array
from handcue.cues.auto.cue import SceneCue
from handcue.cues.auto.timeline import Timeline
from handcue.cues.auto.weights import deviation, phases
from handcue.hands.observation import CELLS, DIRECTIONS
from handcue.hands.paths import nearest

_IN_PLACE = 0.1  # hand sizes
_MIRRORED = (DIRECTIONS // 2 - np.arange(DIRECTIONS)) % DIRECTIONS
_THIRDS = np.maximum(0, 1 - np.abs((np.arange(CELLS) + 0.5) * 3 / CELLS - 0.5 - np.arange(3)[:, None]))


class Flow(SceneCue):
    """Which way things move in each part of the picture."""

    name = "flow"
    spread = 0.4

    def values(self, timeline: Timeline) -> Array:
        return _roots(_pool(_motion(timeline, 3), _THIRDS, _THIRDS))


class LocalFlow(SceneCue):
    """Which way things move around the middle of the motion, wherever in the picture that is."""

    name = "local flow"
    spread = 0.3

    def values(self, timeline: Timeline) -> Array:
        flow = _motion(timeline, 4)
        energy = flow.sum(axis=(0, 3))
        return _roots(_pool(flow, _about_middle(energy.sum(axis=1)), _about_middle(energy.sum(axis=0))))


class Appearance(SceneCue):
    """Histograms of gradients at five even times."""

    name = "appearance"
    spread = 0.25

    def values(self, timeline: Timeline) -> Array:
        scene, moments = timeline.scene, np.linspace(timeline.times[0], timeline.times[-1], 5)
        cells = np.square(scene.looks[nearest(scene.look_times, moments)], dtype=np.float32)
        contrast = cells.sum(axis=-1, keepdims=True)
        return _roots(cells / (contrast + 0.5 * contrast.mean(axis=(1, 2), keepdims=True) + 1e-6))


def _motion(timeline: Timeline, count: int) -> Array:
    """(count, CELLS, CELLS, DIRECTIONS) flow in phases, which follow motion more than the clock."""
    scene = timeline.scene
    speed = np.hypot(*scene.shifts.astype(np.float32).T)
    grids = np.square(scene.flow.reshape(len(speed), CELLS * CELLS * DIRECTIONS), dtype=np.float32)
    # Strong steps count more, but not in proportion.
    grids *= (np.sqrt(scene.amounts, dtype=np.float32) / (grids.sum(axis=1) + 1e-9))[:, None]
    pace = 0.8 * _shares(speed) + 0.2 * _shares(np.ones_like(speed))
    flow = (phases(pace, count) @ grids).reshape(count, CELLS, CELLS, DIRECTIONS)
    # A hand that stays in place may be either hand, so its motion is blended with the mirror image.
    sideways = deviation(timeline.with_hand, timeline.palm[:, :1])[0]
    blend = timeline.has_hand * np.clip(1 - sideways / _IN_PLACE, 0, 0.5)
    return flow + blend * (flow[..., ::-1, _MIRRORED] - flow)


def _pool(flow: Array, rows: Array, columns: Array) -> Array:
    """Merge the cells of (phases, CELLS, CELLS, DIRECTIONS) into 3 by 3, given each cell's shares."""
    return columns @ (rows @ flow.reshape(len(flow), CELLS, -1)).reshape(len(flow), 3, CELLS, DIRECTIONS)


def _about_middle(energy: Array) -> Array:
    """(3, CELLS) the share of each cell that lies before, at and after the middle of the energy."""
    share = _shares(energy)
    offset = np.arange(CELLS) - share @ np.arange(CELLS)
    place = offset / np.sqrt(share @ offset**2 + 0.1)
    return np.maximum(0, 1 - np.abs(np.clip(place * 0.7 + 1, 0, 2) - np.arange(3)[:, None]))


def _shares(values: Array) -> Array:
    return values / (values.sum() + 1e-9)


def _roots(histograms: Array) -> Array:
    """A unit vector; between two such, distance is Hellinger's."""
    return np.sqrt(_shares(histograms))
