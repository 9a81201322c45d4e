"""The built-in gestures as pen strokes: x to the right and y down, as they look in the picture."""

import numpy as np

from handcue.arrays import Array
from handcue.datasets import NONE

Strokes = dict[str, list[Array]]


def arc(x: float, y: float, width: float, height: float, start: float, end: float) -> Array:
    """Part of an ellipse with these radii. Angles are hours on a clock, so rising ones turn clockwise."""
    angles = np.linspace(start, end, 24) * np.pi / 6
    return np.column_stack([x + width * np.sin(angles), y - height * np.cos(angles)])


def pen(*parts: Array | tuple[float, float]) -> Array:
    """Points and arcs, joined by straight lines: in the air a pen never lifts."""
    return np.vstack(parts).astype(float)


def _turned(stroke: Array, eighths: float) -> Array:
    angle = eighths * np.pi / 4
    return stroke @ np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


def gestures() -> Strokes:
    swipes = [
        pen((0, 0), (1, 0)),
        pen((0, 0), (0.55, 0)),
        arc(0, 0, 0.6, 0.2, -2, 2),
        arc(0, 0, 0.6, 0.2, 8, 4),
    ]
    for side in (1, -1):  # a swipe may hook at either end, as the hand arrives or leaves
        swipes += [pen((0.12, 0.2 * side), (0, 0), (1, 0)), pen((0, 0), (1, 0), (0.88, 0.2 * side))]
    strokes = {
        name: [_turned(swipe, 2 * n) for swipe in swipes]
        for n, name in enumerate(("right", "down", "left", "up"))
    }
    starts = np.arange(0, 12, 1.5)
    for name, sense in (("clockwise", 1), ("counterclockwise", -1)):
        strokes[name] = [
            arc(0, 0, 0.4, 0.4, hour, hour + sense * (12 + n % 2)) for n, hour in enumerate(starts)
        ]
    waves = [pen((0, 0), (1, 0), (0, 0.05)), pen((0, 0), (1, 0), (0, 0), (1, 0))]
    corners = [pen((0, 0), (0.6, 0), (0.6, 0.6)), pen((0, 0), (0.6, 0), (0.6, -0.6))]
    strokes[NONE] = [
        _turned(stroke, 2 * n) for stroke in [*waves, *corners, pen((0, 0), (0.7, 0.7))] for n in range(4)
    ]
    return strokes


def digits() -> Strokes:
    """Each digit fills a box 0.6 wide and 1 high."""
    belly = arc(0.28, 0.7, 0.3, 0.3, 10.5, 20)
    loop = arc(0.3, 0.25, 0.27, 0.25, 14, 2.5)
    return {
        "0": [
            arc(0.3, 0.5, 0.3, 0.5, hour, hour + turn)
            for hour in (0, 1, 2, 3, 6, 9, 10, 11)
            for turn in (-12.5, -11.5, 12)
        ],
        "1": [
            pen((0.3, 0), (0.3, 1)),
            pen((0.05, 0.25), (0.35, 0), (0.35, 1)),
            pen((0, 0.5), (0.45, 0), (0.45, 1)),
            pen((0.05, 0.3), (0.35, 0), (0.35, 1), (0.05, 1), (0.65, 1)),
        ],
        "2": [
            pen(arc(0.3, 0.27, 0.28, 0.27, 9, 16), (0, 1), (0.65, 1)),
            pen(arc(0.25, 0.3, 0.28, 0.3, 10.5, 16), (0, 1), (0.7, 1)),
            pen(arc(0.3, 0.3, 0.28, 0.3, 9.5, 15), arc(0.15, 0.87, 0.15, 0.13, 5, 13), (0.7, 1)),
        ],
        "3": [
            pen(arc(0.25, 0.25, 0.3, 0.25, 10, 18), arc(0.25, 0.75, 0.33, 0.25, 0, 8)),
            pen(arc(0.1, 0.25, 0.45, 0.25, 11.5, 18), arc(0.1, 0.75, 0.5, 0.25, 0, 6.5)),
            pen((0, 0), (0.55, 0), (0.2, 0.42), arc(0.25, 0.7, 0.33, 0.3, 0, 8)),
        ],
        "4": [
            pen((0.4, 0), (0, 0.65), (0.65, 0.65), (0.45, 0.3), (0.45, 1)),
            pen((0.45, 0), (0, 0.65), (0.65, 0.65), (0.45, 0), (0.45, 1)),
            pen((0.05, 0), (0, 0.55), (0.55, 0.55), (0.55, 0), (0.55, 1)),
            pen((0.45, 1), (0.45, 0), (0, 0.65), (0.7, 0.65)),
            pen((0.65, 0.65), (0, 0.65), (0.45, 0), (0.45, 1)),
        ],
        "5": [
            pen((0.58, 0), (0.08, 0), belly),
            pen((0.6, 0), (0, 0), (0, 0.45), arc(0.15, 0.72, 0.42, 0.28, 0, 6.7)),
            pen((0.08, 0), belly, (0.08, 0), (0.6, 0)),
        ],
        "6": [
            pen(arc(0.45, 0.7, 0.45, 0.7, 12.3, 9), arc(0.3, 0.72, 0.3, 0.28, 9, -3)),
            pen(arc(0.35, 0.5, 0.35, 0.5, 13.5, 9), arc(0.3, 0.74, 0.3, 0.26, 8.5, -2.5)),
        ],
        "7": [
            pen((0, 0), (0.62, 0), (0.2, 1)),
            pen((0, 0.15), (0, 0), (0.6, 0), (0.4, 1)),
            pen((0, 0), (0.62, 0), (0.2, 1), (0.1, 0.5), (0.65, 0.5)),
        ],
        "8": [
            pen(arc(0.3, 0.24, 0.26, 0.24, 14, 7), arc(0.3, 0.75, 0.3, 0.25, 1, 11), (0.55, 0.15)),
            pen(
                arc(0.3, 0.24, 0.26, 0.24, 12, 7),
                arc(0.3, 0.75, 0.3, 0.25, 1, 11),
                arc(0.3, 0.24, 0.26, 0.24, 5, 0),
            ),
            pen(arc(0.3, 0.24, 0.26, 0.24, 10, 17), arc(0.3, 0.75, 0.3, 0.25, 11, 1), (0.05, 0.15)),
            pen(arc(0.3, 0.25, 0.26, 0.25, 6, -5), arc(0.3, 0.75, 0.3, 0.25, 1, 12)),
        ],
        "9": [
            pen(loop, (0.52, 1)),
            pen(loop, arc(0.27, 0.7, 0.3, 0.3, 3, 8)),
            pen(arc(0.3, 0.25, 0.28, 0.25, 4, 15), arc(0.27, 0.7, 0.3, 0.3, 3, 7.5)),
            pen(arc(0.3, 0.25, 0.28, 0.25, 4, 15), (0.5, 1)),
        ],
    }
