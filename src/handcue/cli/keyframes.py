"""handcue keyframes"""

from pathlib import Path
from typing import Annotated

import typer

from handcue.cli import options
from handcue.files import check_not_input


def keyframes(
    clip: Annotated[str, typer.Argument(help="A video file or a folder of frames.")],
    count: Annotated[int, typer.Option("-n", "--key-frames", help="How many frames to choose.")] = 5,
    selector: Annotated[
        str, typer.Option(help="density-peaks, even, all, k-means, dbscan or optics.")
    ] = "density-peaks",
    kernel: Annotated[
        str, typer.Option(help="The density of density-peaks: gaussian or cutoff.")
    ] = "gaussian",
    fps: options.Fps = 30.0,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    save: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the chosen frames here, as NUMBER.png.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE.png", help="Draw the curve, the clusters and the frames.")
    ] = None,
) -> None:
    """Choose the frames that sum up a clip."""
    import json

    from handcue.keyframes import find_key_frames
    from handcue.keyframes.plot import check_plot, plot_key_frames

    if plot:
        check_plot(plot)
        check_not_input(plot, clip, "the clip")
    found = find_key_frames(clip, count, selector, kernel, fps)
    if save:
        found.save(save)
    if plot:
        plot_key_frames(found, plot, kernel)
    if as_json:
        lists = {"key_frames": found.indices, "times": found.times, "entropy": found.entropy}
        print(json.dumps({"clip": clip} | {key: values.tolist() for key, values in lists.items()}))
        return
    print(f"{clip}: {len(found.indices)} of {len(found.entropy)} frames")
    print("  frame  seconds  entropy")
    for index, time in zip(found.indices, found.times, strict=True):
        print(f"{index:7}  {time:7.2f}  {found.entropy[index]:7.4f}")
