"""Draw how each built-in gesture is made: python -m fitting.picture docs/built-in.png"""

import sys

import numpy as np
from matplotlib.figure import Figure

from fitting import strokes
from handcue.demo import render_gesture
from handcue.recognizer.builtin import BUILT_IN

figure = Figure((11, 6.2), layout="constrained")
grid = figure.add_gridspec(5, 10, height_ratios=(1, 1, 1, 1, 1.3))


def cell(row: int, column: int, title: str = ""):
    axes = figure.add_subplot(grid[row, column], title=title, aspect=1)
    axes.title.set_fontsize(10)
    axes.axis("off")
    return axes


def draw(axes, stroke: np.ndarray) -> None:
    stroke = (stroke - (stroke.min(axis=0) + stroke.max(axis=0)) / 2) * (1, -1)
    axes.plot(*stroke.T, color="tab:blue")
    axes.plot(*stroke[0], "o", color="tab:orange")
    axes.annotate("", stroke[-1], stroke[-2], arrowprops={"arrowstyle": "-|>", "color": "tab:blue"})
    axes.set(xlim=(-0.6, 0.6), ylim=(-0.6, 0.6))


for column, name in enumerate(("left", "right", "up", "down", "clockwise", "counterclockwise")):
    draw(cell(0, column, name), strokes.gestures()[name][0])
for column, (name, ways) in enumerate(strokes.digits().items()):
    for row, way in enumerate(ways[:: -(-len(ways) // 3)]):
        draw(cell(1 + row, column, "" if row else name), way)
for column, name in enumerate(BUILT_IN["poses"]):
    clip = render_gesture("open" if name == "palm" else name, 3)
    cell(4, column, name).imshow(clip[len(clip) // 2, :, 50:270])
figure.savefig(sys.argv[1], dpi=90)
