"""handcue watch"""

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from handcue.cli import options
from handcue.cli.running import ending_on_signals, print_event
from handcue.errors import HandcueError

if TYPE_CHECKING:
    from handcue.evaluation.events import StreamScore
    from handcue.outputs.settings import WatchSettings
    from handcue.service import Watcher


def watch(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE",
            help="A clip, a landmark recording, a folder of them, a camera number or a stream URL.",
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
    annotations: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Write the gestures with their true intervals: .csv, .srt or .eaf."
        ),
    ] = None,
    zone: Annotated[
        str | None, typer.Option(metavar="X,Y,W,H", help="Look only there, in fractions of the picture.")
    ] = None,
    hd: Annotated[
        bool, typer.Option("--hd", help="Ask a camera for 1280x720, to see hands across a room.")
    ] = False,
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
        "hd": hd or None,
        "wake": wake,
        "awake": awake,
        "ca_file": ca_file and str(ca_file),
    }
    with ending_on_signals():
        from handcue.cli.watching import Run, is_folder_of_recordings
        from handcue.video.source import is_live

        settings, watcher = _prepare(given, outputs, is_live(source))
        show = partial(print_event, as_json=as_json, phases=phases, moves=bool(controls))
        run = Run(watcher, settings, show, fps, truth, annotations)
        if not is_folder_of_recordings(source):
            score = run.watch_source(source, wait, video)
        elif video:
            raise HandcueError(f"{source}: a folder of recordings; --video takes one recording")
        else:
            score = run.watch_folder(Path(source))
        if truth:
            _print_score(score, as_json)
        if run.failed:
            from handcue.cli.console import SOME_CLIPS_FAILED

            raise typer.Exit(SOME_CLIPS_FAILED)


def _prepare(given: dict[str, Any], rules: Path | None, live: bool) -> tuple[WatchSettings, Watcher]:
    """Options overrule the file's `[watch]` table."""
    from handcue.outputs.rules import build_outputs, read_rules
    from handcue.outputs.settings import WatchSettings
    from handcue.service import Watcher
    from handcue.service.setup import recognizer_for, spotter_for

    # The spotter checks these, in words that suit an option too.
    settings = WatchSettings.model_construct(
        **{name: each for name, each in given.items() if each is not None}
    )
    file = read_rules(str(rules)) if rules else None
    settings = file.watching(settings) if file else settings
    spotter = spotter_for(settings, recognizer_for(settings), live)
    outputs = build_outputs(str(rules), file, {None: spotter.gestures}) if file else None
    return settings, Watcher(spotter, outputs)


def _print_score(score: StreamScore, as_json: bool) -> None:
    if as_json:
        print(json.dumps(score.to_json()))
        return
    for name, value in score.to_json().items():
        shown = "-" if value is None else f"{value:.3f}" if isinstance(value, float) else value
        print(f"{name.replace('_', ' '):17}{shown}")
