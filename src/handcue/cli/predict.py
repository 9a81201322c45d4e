"""handcue predict"""

import sys
from typing import Annotated

import typer

from handcue.cli import options
from handcue.errors import ClipError

_MANY = 3  # gestures in a clip; a single take often shows its gesture twice


def predict(
    clips: Annotated[
        list[str],
        typer.Argument(metavar="CLIP...", help="Videos, photos, folders of frames or landmark recordings."),
    ],
    models: options.ModelNames = None,
    as_json: options.AsJson = False,
    mirror: options.Mirror = None,
    rotate: options.Rotate = 0,
    fps: options.Fps = 30.0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
) -> None:
    """Name the gesture in each clip."""
    import json

    from handcue import load
    from handcue.video import clip_name
    from handcue.video.clip import viewed

    recognizer = load(*models or ()).set_params(fps=fps, n_jobs=jobs or -1, cluster=cluster)
    failed = False
    results = recognizer.recognize_each([viewed(clip, rotate, bool(mirror)) for clip in clips])
    for clip, result in zip(map(clip_name, clips), results, strict=True):
        if isinstance(result, ClipError):
            failed = True
            print(f"error: {result}", file=sys.stderr)
            if as_json:
                print(json.dumps({"clip": clip, "error": str(result)}), flush=True)
        elif as_json:
            print(json.dumps({"clip": clip} | result.to_json()), flush=True)
        else:
            answer = f"no gesture; nearest is {result.best}" if result.label is None else result.label
            print(f"{clip}: {answer} ({result.confidence:.2f})", flush=True)
        if not isinstance(result, ClipError) and result.gestures_seen >= _MANY:
            advice = "predict gives one answer a clip; handcue watch lists each with its time"
            print(f"note: {clip} shows {result.gestures_seen} gestures. {advice}", file=sys.stderr)
    if failed:
        raise typer.Exit(1)
