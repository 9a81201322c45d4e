"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from handcue.errors import HandcueError

AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON, one object a line.")]
Fps = Annotated[float, typer.Option(help="The rate of folders of frames.")]
ModelNames = Annotated[
    list[str] | None,
    typer.Option(
        "-m",
        "--model",
        metavar="MODEL",
        help="A model file, or the built-in gestures, digits or poses. May be repeated. [default: gestures]",
    ),
]
Rotate = Annotated[
    int, typer.Option(metavar="90|180|270", show_default=False, help="Turn the picture clockwise first.")
]
Phases = Annotated[
    bool, typer.Option("--phases", help="Report each gesture's start, hold and end, with its true interval.")
]
Method = Annotated[
    str | None, typer.Option(help="auto (the default), keyframe-fusion or superpixel-trajectory.")
]
Layout = Annotated[
    str | None, typer.Option(help="Where DATA keeps its clips, such as {person}/{label}/{clip}.")
]
NoCache = Annotated[
    bool, typer.Option("--no-cache", help="Neither read nor write the cache of observations.")
]
Jobs = Annotated[
    int | None, typer.Option("-j", "--jobs", min=1, help="Processes to use. [default: every core]")
]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Analyse the clips on this Dask scheduler.")
]
CaFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE.pem", help="For a TLS stream: the camera's certificate, or its CA's."),
]
Mirror = Annotated[
    bool | None,
    typer.Option("--mirror/--no-mirror", help="Flip left and right. [default: only built-in gestures, live]"),
]

Appearance = Annotated[
    str | None, typer.Option(help="keyframe-fusion: surf, gist, rootsift, hsv, hog, lbp, clbp or none.")
]
Motion = Annotated[str | None, typer.Option(help="keyframe-fusion: sift3d, lbp-top, vlbp or none.")]
KeyFrames = Annotated[
    int | None, typer.Option("-n", "--key-frames", help="keyframe-fusion: N, 5 by default.")
]
Words = Annotated[int | None, typer.Option(help="keyframe-fusion: D, the vocabulary's size, 64 by default.")]
Selector = Annotated[str | None, typer.Option(help="keyframe-fusion: how key frames are chosen.")]
Kernel = Annotated[str | None, typer.Option(help="keyframe-fusion: gaussian or cutoff density.")]
Normalisation = Annotated[str | None, typer.Option(help="superpixel-trajectory: how a path is normalised.")]

_OF_METHODS = ("appearance", "motion", "key_frames", "words", "selector", "kernel", "normalisation")


def four_numbers(option: str, text: str) -> list[float]:
    try:
        x, y, width, height = map(float, text.split(","))
    except ValueError:
        raise HandcueError(f"{option} needs four numbers, X,Y,W,H, not {text!r}") from None
    return [x, y, width, height]


def method_options(context: typer.Context) -> dict[str, Any]:
    """Those of the methods' own options that the user gave."""
    return {name: context.params[name] for name in _OF_METHODS if context.params[name] is not None}
