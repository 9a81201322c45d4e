"""handcue watch"""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from handcue.cli import options
from handcue.errors import HandcueError

if TYPE_CHECKING:
    from handcue import Event, Landmarks, Spotter
    from handcue.evaluation.events import StreamScore
    from handcue.video import Frame


def watch(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE", help="A clip, a landmark recording, a camera number or a stream URL."
        ),
    ],
    models: options.ModelNames = None,
    as_json: options.AsJson = False,
    truth: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Score against label,start,end.")
    ] = None,
    outputs: Annotated[
        Path | None,
        typer.Option(metavar="FILE.toml", help="Map gestures to commands, keys, webhooks or MQTT."),
    ] = None,
    sensitivity: Annotated[
        float, typer.Option(min=0, max=1, help="Higher misses less and misfires more.")
    ] = 0.5,
    mirror: options.Mirror = None,
    phases: Annotated[
        bool,
        typer.Option("--phases", help="Report each gesture's start, hold and end, with its true interval."),
    ] = False,
    zone: Annotated[
        str | None, typer.Option(metavar="X,Y,W,H", help="Look only there, in fractions of the picture.")
    ] = None,
    rotate: options.Rotate = 0,
    fps: options.Fps = 30.0,
    ca_file: options.CaFile = None,
) -> None:
    """Spot gestures in a file, a camera or a stream."""
    from handcue import Spotter, load
    from handcue.cli.console import file_progress
    from handcue.datasets import read_intervals
    from handcue.evaluation.events import score_events
    from handcue.outputs import load_outputs
    from handcue.video.landmarks import landmarks_of
    from handcue.video.source import open_source

    recognizer = load(*models or ())
    gestures = [str(gesture) for gesture in recognizer.model.gestures]
    intervals = read_intervals(truth) if truth else []
    if unknown := {interval.label for interval in intervals} - set(gestures):
        print(
            f"{truth}: the model has no {', '.join(sorted(unknown))}; they count as missed", file=sys.stderr
        )
    area = None if zone is None else options.four_numbers("--zone", zone)
    if recognizer.method != "auto":
        raise HandcueError(
            f"{(models or [''])[0]}: a {recognizer.method} model works on whole clips and cannot watch a stream: "
            "train one with the method auto"
        )
    with ExitStack() as stack:
        send = stack.enter_context(load_outputs(outputs, gestures)).send if outputs else None
        recording = landmarks_of(source)
        frames = None if recording else stack.enter_context(open_source(source, fps, ca_file))
        live = bool(frames and frames.live)
        spotter = Spotter(
            recognizer,
            sensitivity=sensitivity,
            mirror=mirror,
            live=live,
            phases=True,
            rotate=rotate,
            zone=area,
        )
        if frames and live:
            print(f"Watching {frames.name} for {', '.join(gestures)}. Ctrl-C ends it.", file=sys.stderr)
        shown = recording or (frames if live else stack.enter_context(file_progress(frames)))
        ended, found, fired = [], False, {}
        with suppress(KeyboardInterrupt):
            for event in _events(spotter, shown):
                found = True
                if event.phase == "start":
                    fired[event.hand] = event.fired
                    if send:
                        send(replace(event, phase=None))
                if phases or event.phase == "start":
                    line = event if phases else replace(event, phase=None)
                    print(json.dumps(line.to_json()) if as_json else line, flush=True)
                if truth and event.phase == "end":
                    ended.append(replace(event, fired=fired[event.hand]))
    if not found and not live:
        print(f"{source}: found none of {', '.join(gestures)} in {spotter.seconds:.1f} s", file=sys.stderr)
    if truth:
        _print_score(score_events(ended, intervals, spotter.seconds), as_json)


def _events(spotter: "Spotter", source: "Iterable[Frame] | Landmarks") -> Iterator["Event"]:
    if isinstance(source, Iterable):
        for frame in source:
            yield from spotter.push(frame, frame.time)
    else:
        for time, points in zip(source.time, source.points, strict=True):
            yield from spotter.push_landmarks(points, time, source.size)
    yield from spotter.flush()


def _print_score(score: "StreamScore", as_json: bool) -> None:
    if as_json:
        print(json.dumps(score.to_json()))
        return
    for name, value in score.to_json().items():
        shown = "-" if value is None else f"{value:.3f}" if isinstance(value, float) else value
        print(f"{name.replace('_', ' '):17}{shown}")
