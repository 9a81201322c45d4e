"""handcue watch"""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from handcue.cli import options
from handcue.errors import HandcueError

if TYPE_CHECKING:
    from handcue import Event, Spotter
    from handcue.evaluation.events import StreamScore
    from handcue.video import Frame


def watch(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A clip, a camera number or a stream URL.")],
    model: options.ModelName = None,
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
    fps: options.Fps = 30.0,
    ca_file: options.CaFile = None,
) -> None:
    """Spot gestures in a file, a camera or a stream."""
    from handcue import Spotter, load
    from handcue.cli.console import file_progress
    from handcue.datasets import read_intervals
    from handcue.evaluation.events import score_events
    from handcue.outputs import load_outputs
    from handcue.video.source import open_source

    recognizer = load(model)
    gestures = [str(gesture) for gesture in recognizer.model.gestures]
    intervals = read_intervals(truth) if truth else []
    if unknown := {interval.label for interval in intervals} - set(gestures):
        print(
            f"{truth}: the model has no {', '.join(sorted(unknown))}; they count as missed", file=sys.stderr
        )
    with ExitStack() as stack:
        send = stack.enter_context(load_outputs(outputs, gestures)).send if outputs else None
        frames = stack.enter_context(open_source(source, fps, ca_file))
        try:
            spotter = Spotter(recognizer, sensitivity=sensitivity, mirror=mirror, live=frames.live)
        except HandcueError as error:
            raise HandcueError(f"{model}: {error}") from error
        if frames.live:
            print(f"Watching {frames.name} for {', '.join(gestures)}. Ctrl-C ends it.", file=sys.stderr)
        shown = frames if frames.live else stack.enter_context(file_progress(frames))
        events, found = [], False
        with suppress(KeyboardInterrupt):
            for event in _events(spotter, shown):
                found = True
                if send:
                    send(event)
                print(json.dumps(event.to_json()) if as_json else event, flush=True)
                if truth:
                    events.append(event)
    if not found and not frames.live:
        print(
            f"{frames.name}: found none of {', '.join(gestures)} in {spotter.seconds:.1f} s", file=sys.stderr
        )
    if truth:
        _print_score(score_events(events, intervals, spotter.seconds), as_json)


def _events(spotter: "Spotter", frames: Iterable["Frame"]) -> Iterator["Event"]:
    for frame in frames:
        yield from spotter.push(frame, frame.time)
    yield from spotter.flush()


def _print_score(score: "StreamScore", as_json: bool) -> None:
    if as_json:
        print(json.dumps(score.to_json()))
        return
    for name, value in score.to_json().items():
        shown = "-" if value is None else f"{value:.3f}" if isinstance(value, float) else value
        print(f"{name.replace('_', ' '):17}{shown}")
