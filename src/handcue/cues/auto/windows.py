"""Stretches of a timeline, and the weighted averages that cues take over them."""

from functools import cached_property

import numpy as np

from handcue.arrays import Array
from handcue.cues.auto.fingers import RAISED
from handcue.cues.auto.timeline import Timeline, steps

_LEAST_HAND_SHARE = 0.3


class Windows:
    """W stretches of one timeline. Weights are (W, T), so that an average is one matrix product."""

    def __init__(self, timeline: Timeline, starts: Array | None = None, ends: Array | None = None) -> None:
        """Without `starts` and `ends`, in seconds, there is one window: the whole timeline."""
        self.timeline = timeline
        self.starts = timeline.times[:1] if starts is None else starts
        self.ends = timeline.times[-1:] if ends is None else ends
        self.inside = self.holds(timeline.times)
        self.with_hand = self.inside * timeline.present[0]
        self.has_hand = self.with_hand.sum(axis=1) > _LEAST_HAND_SHARE * self.inside.sum(axis=1)

    def __len__(self) -> int:
        return len(self.starts)

    def holds(self, times: Array) -> Array:
        """(W, len(times)) 1 where the time is in the window."""
        return ((times > self.starts[:, None] - 0.026) & (times < self.ends[:, None] + 0.026)).astype(
            np.float32
        )

    @cached_property
    def moves(self) -> Array:
        """Weights for steps from one tick to the next: `inside` without each window's first tick."""
        return np.maximum(self.inside - steps(self.inside.T).T.clip(0), 0)

    @cached_property
    def emphasis(self) -> Array:
        """0 to 1: how likely each tick is to show the shape that was meant, and not the hand at rest.

        Resting fingers are curled or half curled, and are the same before a gesture and after it.
        """
        raised = self.timeline.fingers[:, RAISED]
        each_hand = self.timeline.shapes[..., 1 : RAISED.stop]  # a raised thumb is often read as half raised
        undecided = (4 * each_hand * (1 - each_hand) * self.timeline.present[..., None]).sum(axis=(0, 2))
        count = np.cumsum(self.with_hand, axis=1)
        edges = self.with_hand * np.array([count <= 3, count > count[:, -1:] - 3])
        from_edges = np.abs(average(edges, raised)[:, :, None] - raised).sum(axis=-1).min(axis=0)
        weights = np.exp(1.3 * raised.sum(axis=1) - 1.5 * undecided + 1.5 * from_edges) * self.with_hand
        # Capped at the level held for a while, so that one misread frame cannot take over.
        held = np.minimum(3, self.with_hand.sum(axis=1) // 5).astype(int)
        cap = np.sort(weights, axis=1)[np.arange(len(self)), -1 - held][:, None] + 1e-9
        return np.minimum(weights / cap, 1)


def average(weights: Array, values: Array) -> Array:
    """(..., T) and (T, d) to (..., d)."""
    return weights @ values / (weights.sum(axis=-1, keepdims=True) + 1e-9)


def deviation(weights: Array, values: Array) -> Array:
    values = values - values[-1]
    return np.sqrt(np.maximum(average(weights, values**2) - average(weights, values) ** 2, 0))


def phases(pace: Array, count: int) -> Array:
    """Cut each window into overlapping phases that hold equal shares of `pace` (W, T): (W, count, T)."""
    progress = (np.cumsum(pace, axis=1) - pace / 2) / (pace.sum(axis=1, keepdims=True) + 1e-9)
    place = progress[:, None] * count - 0.5 - np.arange(count)[:, None]
    return (np.maximum(0, 1 - np.abs(place)) * (pace[:, None] > 0)).astype(np.float32)
