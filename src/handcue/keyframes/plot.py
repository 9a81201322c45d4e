"""The paper's Figure 1 for any clip: curve and extrema, decision graph, clusters, and the chosen frames."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from handcue.arrays import Array
from handcue.errors import HandcueError, import_extra
from handcue.files import write_atomically
from handcue.keyframes.density_peaks import DensityPeaks, density_peaks
from handcue.keyframes.extraction import KeyFrames

FORMATS = ("png", "svg", "pdf", "jpg", "jpeg")
MOST_SHOWN = 24  # pictures and labels; more would be too small to read
COLUMNS = 8


def check_plot(path: str | os.PathLike[str]) -> str:
    """The format that `path` asks for. Raises HandcueError if no plot can be drawn in it."""
    import_extra("matplotlib", "plot")
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise HandcueError(f"{path}: a plot's name must end in .png, .svg, .pdf or .jpg")
    return kind


def plot_key_frames(found: KeyFrames, path: str | os.PathLike[str], kernel: str = "gaussian") -> None:
    """Draw how density peaks see the clip, with the frames of `found` marked."""
    kind = check_plot(path)
    from matplotlib.figure import Figure

    shown = min(len(found.indices), MOST_SHOWN)
    rows = -(-shown // COLUMNS)
    figure = Figure(figsize=(13, 3.8 + 2 * rows), layout="constrained")
    halves = figure.add_gridspec(2, 1, height_ratios=[3.8, 2 * rows])
    charts, pictures = figure.add_subfigure(halves[0]), figure.add_subfigure(halves[1])
    curve, decision, clusters = charts.subplots(1, 3)
    peaks = density_peaks(found.entropy, kernel)
    colours = [f"C{cluster % 10}" for cluster in peaks.clusters(len(found.indices))]
    _draw_curve(curve, found.entropy, peaks)
    _draw_decision_graph(decision, peaks, len(found.indices), colours)
    _draw_clusters(clusters, found, peaks, colours)

    pictures.suptitle("Key frames" if shown == len(found.indices) else f"The first {shown} key frames")
    cells = pictures.subplots(rows, min(shown, COLUMNS), squeeze=False).ravel()
    for cell in cells:
        cell.set_axis_off()
    for cell, frame in zip(cells[:shown], found.frames(), strict=False):
        cell.imshow(frame.rgb(480))
        cell.set_title(f"frame {frame.index}, {frame.time:.2f} s", fontsize=10)
    with write_atomically(path) as file:
        figure.savefig(file, format=kind, dpi=110)


def _dot_area(peaks: DensityPeaks) -> float:
    return float(np.clip(3000 / len(peaks.frames), 2, 30))


def _label_time_axes(axes: Any, title: str) -> None:
    axes.set(title=title, xlabel="frame", ylabel="entropy (bits)")
    axes.ticklabel_format(useOffset=False)
    axes.locator_params(axis="x", integer=True, nbins=6)


def _draw_curve(axes: Any, entropy: Array, peaks: DensityPeaks) -> None:
    axes.plot(entropy, color="0.5", linewidth=1)
    axes.scatter(peaks.frames, entropy[peaks.frames], _dot_area(peaks), "C3", zorder=2)
    _label_time_axes(axes, "Entropy, with its extrema and ends")


def _draw_decision_graph(axes: Any, peaks: DensityPeaks, count: int, colours: list[str]) -> None:
    centres = peaks.centres(count)
    axes.scatter(peaks.density, peaks.separation, _dot_area(peaks), colours)
    axes.scatter(peaks.density[centres], peaks.separation[centres], 150, "none", edgecolors="black")
    # The labels of lower points would collide.
    standing_out = centres[peaks.separation[centres] > peaks.separation.max() / 4]
    for point in standing_out[:MOST_SHOWN]:
        place = (peaks.density[point], peaks.separation[point])
        axes.annotate(peaks.frames[point], place, (8, 4), textcoords="offset points")
    axes.margins(0.12)
    axes.set(title="Decision graph", xlabel=r"density $\rho$", ylabel=r"distance to a denser point $\delta$")


def _draw_clusters(axes: Any, found: KeyFrames, peaks: DensityPeaks, colours: list[str]) -> None:
    axes.plot(found.entropy, color="0.85", linewidth=1, zorder=0)
    axes.scatter(peaks.frames, found.entropy[peaks.frames], _dot_area(peaks), colours)
    chosen = found.indices
    axes.scatter(chosen, found.entropy[chosen], 150, "none", edgecolors="black")
    _label_time_axes(axes, "Clusters, with the key frames ringed")
