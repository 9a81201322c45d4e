"""The experiments of Tang et al. on any labelled clips, as Markdown tables with a column for each DATA.

python -m benchmarks.keyframe_paper DATA... [--only 2 3 4 5 8 figure3] [--draws 20] [--plot FILE.png]
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np

from benchmarks.keyframe_speed import stage_times
from benchmarks.keyframe_study import Study
from handcue.errors import HandcueError
from handcue.recognizer.recipes.keyframe_fusion import CUES, NO_CUE, KeyframeFusion
from handcue.threads import one_thread

TITLES = {
    "2": "Table 2: which frames, by one motion cue. Accuracy % (CPU ms a clip for its descriptors)",
    "3": "Table 3: density kernels, by SURF. Accuracy %",
    "4": "Table 4: cues and their fusion. Accuracy %",
    "5": "Table 5: ways to cluster, by SURF + SIFT 3D. Accuracy %",
    "8": "Table 8: CPU ms to classify the median clip",
    "figure3": "Figure 3: key frames N and words D, by SURF. Accuracy %",
}


def experiments(counts: list[int], sizes: list[int]) -> dict[str, dict[str, KeyframeFusion]]:
    """Each experiment's rows."""
    looks, motions = CUES["appearance"], CUES["motion"]
    return {
        "2": {
            f"{motion}, {selector}": KeyframeFusion(NO_CUE, motion, selector=selector)
            for motion in ("lbp-top", "sift3d")
            for selector in ("all", "even", "density-peaks")
        },
        "3": {kernel: KeyframeFusion(motion=NO_CUE, kernel=kernel) for kernel in ("gaussian", "cutoff")},
        "4": {look: KeyframeFusion(look, NO_CUE) for look in looks}
        | {motion: KeyframeFusion(NO_CUE, motion) for motion in motions}
        | {f"{a} + {m}": KeyframeFusion(a, m) for a in ("surf", "gist") for m in motions},
        "5": {
            selector: KeyframeFusion(selector=selector)
            for selector in ("optics", "dbscan", "k-means", "density-peaks", "even")
        },
        "figure3": {
            f"N = {count}, D = {words}": KeyframeFusion(motion=NO_CUE, key_frames=count, words=words)
            for count in counts
            for words in sizes
        },
    }


def run(data: str, chosen: dict[str, dict[str, KeyframeFusion]], draws: int) -> dict[str, dict[str, str]]:
    """Each experiment's column of cells for one data set."""
    if not chosen:
        return {}
    study = Study(data, [recipe for rows in chosen.values() for recipe in rows.values()], draws)
    columns: dict[str, dict[str, str]] = {}
    for name, rows in chosen.items():
        print(f"{data}: {TITLES[name]}", file=sys.stderr)
        columns[name] = {}
        for row, recipe in rows.items():
            scores = study.accuracies(recipe)
            cost = f" ({study.describing_ms(recipe):.1f})" if name == "2" else ""
            columns[name][row] = f"{scores.mean():.1f} ± {scores.std():.1f}{cost}"
            if name == "figure3":  # no other row will need them
                study.forget_distances()
    return columns


def plot_grid(columns: dict[str, dict[str, str]], counts: list[int], sizes: list[int], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4.5 * len(columns), 3.8), layout="constrained")
    panels = figure.subplots(1, len(columns), squeeze=False)[0]
    for axes, (data, cells) in zip(panels, columns.items(), strict=True):
        means = np.reshape([float(cell.split()[0]) for cell in cells.values()], (len(counts), len(sizes)))
        axes.plot(sizes, means.T, marker=".", label=[f"N = {count}" for count in counts])
        axes.set_xscale("log", base=2)
        axes.set(title=Path(data).name, xlabel="words D", ylabel="accuracy %")
    panels[0].legend()
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="+", metavar="DATA")
    parser.add_argument("--only", nargs="+", choices=TITLES, default=list(TITLES))
    parser.add_argument("--draws", type=int, default=20, help="random splits (the paper: 20)")
    parser.add_argument(
        "--key-frames", nargs="+", type=int, default=[3, 5, 7, 9], help="N (the paper: 3 to 9)"
    )
    parser.add_argument(
        "--words", nargs="+", type=int, default=[1, 4, 16, 64, 256, 1024], help="D (the paper: 1, 2 .. 4096)"
    )
    parser.add_argument("--plot", type=Path, help="also draw Figure 3")
    options = parser.parse_args()
    counts, sizes = sorted(set(options.key_frames)), sorted(set(options.words))
    chosen = {name: rows for name, rows in experiments(counts, sizes).items() if name in options.only}

    results = {data: run(data, chosen, options.draws) for data in options.data}
    for data in options.data if "8" in options.only else []:
        results[data]["8"] = {stage: f"{ms:.1f}" for stage, ms in stage_times(data).items()}
    for name in options.only:
        columns = {data: tables[name] for data, tables in results.items()}
        print(f"\n{TITLES[name]}\n\n| | {' | '.join(Path(data).name for data in columns)} |")
        print("|---" * (len(columns) + 1) + "|")
        for row in columns[options.data[0]]:
            print(f"| {row} | {' | '.join(cells[row] for cells in columns.values())} |")
        if name == "figure3" and options.plot:
            plot_grid(columns, counts, sizes, options.plot)
    print(f"\nMean ± standard deviation of {options.draws} draws; {time.process_time():.0f} CPU seconds.")


if __name__ == "__main__":
    try:
        with one_thread():
            main()
    except HandcueError as error:
        sys.exit(f"error: {error}")
