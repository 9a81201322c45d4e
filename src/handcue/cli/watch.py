"""handcue watch"""

import json
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from handcue.cli import options
from handcue.cli.running import ending_on_signals, print_event
from handcue.errors import HandcueError

if TYPE_CHECKING:
    from handcue import Event, Spotter
    from handcue.datasets import Interval
    from handcue.evaluation.events import StreamScore
    from handcue.outputs.settings import WatchSettings
    from handcue.service import Step, Watcher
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
        float | None, typer.Option(min=0, max=1, help="Higher misses less and misfires more. [default: 0.5]")
    ] = None,
    mirror: options.Mirror = None,
    phases: options.Phases = False,
    controls: Annotated[
        list[str] | None,
        typer.Option(
            "--control",
            metavar="NAME",
            help="Follow drag_x, drag_y, dial, gap or pointer. Repeat it for several.",
        ),
    ] = None,
    wake: Annotated[
        str | None,
        typer.Option(
            metavar="GESTURE", help="Nothing else fires until this gesture, and then for a few seconds."
        ),
    ] = None,
    awake: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="How long it stays awake after the last gesture. [default: 5]"),
    ] = None,
    wait: Annotated[
        bool, typer.Option("--wait", help="Wait for a camera or stream that is down at the start.")
    ] = False,
    video: Annotated[
        Path | None,
        typer.Option(metavar="FILE.mp4", help="Write the source with hands, events and values drawn on."),
    ] = None,
    zone: Annotated[
        str | None, typer.Option(metavar="X,Y,W,H", help="Look only there, in fractions of the picture.")
    ] = None,
    rotate: options.Rotate = 0,
    fps: options.Fps = 30.0,
    ca_file: options.CaFile = None,
) -> None:
    """Spot gestures in a file, a camera or a stream."""
    given = {
        "model": models,
        "sensitivity": sensitivity,
        "mirror": mirror,
        "rotate": rotate or None,
        "zone": None if zone is None else options.four_numbers("--zone", zone),
        "controls": controls,
        "wake": wake,
        "awake": awake,
        "ca_file": ca_file and str(ca_file),
    }
    with ending_on_signals(), ExitStack() as stack:
        from handcue.cli.console import file_progress
        from handcue.files import MP4_FILE, check_writable
        from handcue.hands.recording import Landmarks
        from handcue.service.setup import source_for
        from handcue.video.source import is_live

        live = is_live(source)
        settings, watcher = _prepare(given, outputs, live)
        spotter = watcher.spotter
        intervals = _read_truth(truth, spotter.gestures) if truth else []
        if video:
            check_writable(video, MP4_FILE)
        opened = stack.enter_context(source_for(settings, source, wait, fps))
        watched: Iterable[Frame] | Landmarks = opened
        if not isinstance(opened, Landmarks):
            if live:
                print(
                    f"Watching {opened.name} for {', '.join(spotter.gestures)}. Ctrl-C ends it.",
                    file=sys.stderr,
                )
            else:
                watched = stack.enter_context(file_progress(opened))
        watcher.outputs.set_available(not wait or not live)
        stack.enter_context(watcher.outputs)
        stack.enter_context(ending_on_signals(watcher.stop))
        report = _Report(
            partial(print_event, as_json=as_json, phases=phases, moves=bool(controls)), bool(truth)
        )
        _follow(report.of(stack.enter_context(closing(watcher.watch(watched)))), spotter, video)
        stack.close()
        if not report.found and not live:
            names = ", ".join([*spotter.gestures, *settings.controls])
            print(f"{source}: found none of {names} in {spotter.seconds:.1f} s", file=sys.stderr)
        if truth:
            from handcue.evaluation.events import score_events

            _print_score(score_events(report.gestures, intervals, spotter.seconds), as_json)


def _prepare(given: dict[str, Any], rules: Path | None, live: bool) -> tuple["WatchSettings", "Watcher"]:
    """Options overrule the file's `[watch]` table."""
    from handcue.outputs.rules import build_outputs, read_settings
    from handcue.outputs.settings import WatchSettings
    from handcue.service import Watcher
    from handcue.service.setup import recognizer_for, spotter_for

    # The spotter checks these, in words that suit an option too.
    settings = WatchSettings.model_construct(
        **{name: each for name, each in given.items() if each is not None}
    )
    file = read_settings(str(rules)) if rules else None
    if file and file.camera:
        raise HandcueError(f"{rules}: has [[camera]] tables, so run it with handcue serve")
    settings = file.watching(settings) if file else settings
    spotter = spotter_for(settings, recognizer_for(settings), live)
    return settings, Watcher(spotter, file and build_outputs(str(rules), file, {None: spotter.gestures}))


def _read_truth(path: Path, gestures: Sequence[str]) -> "list[Interval]":
    from handcue.datasets import read_intervals

    intervals = read_intervals(path)
    if unknown := {interval.label for interval in intervals} - set(gestures):
        print(f"{path}: the model has no {', '.join(sorted(unknown))}; they count as missed", file=sys.stderr)
    return intervals


class _Report:
    """Prints events. If asked to `keep`, it lists each gesture with its true interval and when it fired."""

    def __init__(self, show: Callable[["Event"], None], keep: bool) -> None:
        self.found = False
        self.gestures: list[Event] = []
        self._show, self._keep = show, keep
        self._fired: dict[tuple[str, int | None], float] = {}

    def of(self, steps: Iterable["Step"]) -> Iterator["Step"]:
        for step in steps:
            for event in step.events:
                self.found = True
                self._show(event)
                if self._keep and event.kind == "gesture":
                    fired = self._fired.setdefault(key := (event.label, event.hand), event.fired)
                    if event.phase == "end":
                        self.gestures.append(replace(event, fired=fired))
                        del self._fired[key]
            yield step


def _follow(steps: Iterator["Step"], spotter: "Spotter", video: Path | None) -> None:
    if video:
        from handcue.service.picture import FPS, pictures
        from handcue.video import write_video

        write_video(video, pictures(steps, spotter), FPS)
    else:
        deque(steps, maxlen=0)


def _print_score(score: "StreamScore", as_json: bool) -> None:
    if as_json:
        print(json.dumps(score.to_json()))
        return
    for name, value in score.to_json().items():
        shown = "-" if value is None else f"{value:.3f}" if isinstance(value, float) else value
        print(f"{name.replace('_', ' '):17}{shown}")
