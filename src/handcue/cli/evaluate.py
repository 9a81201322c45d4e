"""handcue evaluate"""

from pathlib import Path
from typing import Annotated

import typer

from handcue.cli import options
from handcue.errors import HandcueError


def evaluate(
    context: typer.Context,
    data: Annotated[
        str, typer.Argument(metavar="DATA", help="A folder with a subfolder per gesture, or a CSV file.")
    ],
    methods: Annotated[
        list[str] | None,
        typer.Option(
            "--method",
            help="auto (the default), keyframe-fusion or superpixel-trajectory. Repeat it to compare them.",
        ),
    ] = None,
    protocol: Annotated[
        str | None,
        typer.Option(
            help="people, few-shot, own, random, takes, other-takes, or stream for annotated recordings. "
            "[default: people, or random without people]"
        ),
    ] = None,
    sensitivity: Annotated[
        float | None, typer.Option(min=0, max=1, help="stream: as for watch. [default: 0.5]")
    ] = None,
    as_json: options.AsJson = False,
    report: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Also write a report.")] = None,
    no_cache: options.NoCache = False,
    layout: options.Layout = None,
    fps: options.Fps = 30.0,
    rotate: options.Rotate = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    appearance: options.Appearance = None,
    motion: options.Motion = None,
    key_frames: options.KeyFrames = None,
    words: options.Words = None,
    selector: options.Selector = None,
    kernel: options.Kernel = None,
    normalisation: options.Normalisation = None,
) -> None:
    """Measure accuracy on clips or recordings that training did not see."""
    from handcue import Recognizer
    from handcue.cli.console import SOME_CLIPS_FAILED
    from handcue.cli.evaluating import Job
    from handcue.datasets import read_dataset
    from handcue.files import HTML_FILE, check_writable
    from handcue.recognizer.model import check_gestures
    from handcue.recognizer.recipes import make_recipes

    if report:
        check_writable(report, HTML_FILE)
    if sensitivity is not None and protocol != "stream":
        raise HandcueError("--sensitivity is for --protocol stream")
    names = [name.strip() for each in methods or ["auto"] for name in each.split(",")]
    recipes = make_recipes(names, options.method_options(context))
    clips = read_dataset(data, layout, rotate)
    check_gestures({each.label for each in clips}, data)
    recognizer = Recognizer(fps=fps, cache=not no_cache, n_jobs=jobs or -1, cluster=cluster)
    job = Job(data, clips, recognizer, as_json, report)
    if protocol == "stream":
        job.watch_recordings(recipes, 0.5 if sensitivity is None else sensitivity)
    else:
        job.name_clips(recipes, protocol)
    if job.errors or job.left_out:
        raise typer.Exit(SOME_CLIPS_FAILED)
