"""Gestures that work with no training: examples made from strokes, with no video behind them."""

import numpy as np

from handcue.arrays import Array, Arrays
from handcue.cues.auto.timeline import RATE
from handcue.recognizer.builtin import strokes
from handcue.tracking.observer import Observer

BUILT_IN = {"gestures": strokes.gestures, "digits": strokes.digits}
_VARIATIONS = 3
_HAND = 0.1  # of the picture


def built_in_examples(name: str) -> list[tuple[Arrays, str]]:
    """Observations with their labels: each stroke at several slants, sizes and speeds."""
    random = np.random.default_rng(0)
    examples = []
    for label, ways in BUILT_IN[name]().items():
        for stroke in ways:
            for pace in np.linspace(0, 1, _VARIATIONS):
                varied = stroke @ (np.eye(2) + random.uniform(-0.2, 0.2, (2, 2))) * random.uniform(2, 4.5)
                examples.append((_observation(varied, pace), label))
    return examples


def _observation(stroke: Array, pace: float) -> Arrays:
    """A hand without fingers that follows `stroke`, which is in hand sizes."""
    along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(stroke, axis=0).T))])
    seconds = np.sqrt(along[-1]) * (0.25 + 1.1 * pace)
    times = np.arange(round(seconds * RATE) + 1) / RATE
    path = np.column_stack([np.interp(times / times[-1] * along[-1], along, axis) for axis in stroke.T])
    observation: Arrays = {
        **Observer().observation(),
        "span": times[[0, -1]],
        "hand.time": times,
        "hand.identity": np.zeros(len(times), np.int32),
        "hand.points": np.repeat(path[:, None] * _HAND, 21, axis=1).astype(np.float16),
        "hand.lost": np.zeros(len(times), bool),
        "hand.size": np.full(len(times), _HAND, np.float16),
    }
    one_reading = {
        n: np.zeros((1, *a.shape[1:]), a.dtype) for n, a in observation.items() if n.startswith("key.")
    }
    return observation | one_reading
