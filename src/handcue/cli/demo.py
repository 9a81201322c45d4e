"""handcue demo"""

import csv
import sys
import tempfile
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from handcue.cli.running import ending_on_signals
from handcue.errors import HandcueError

_GESTURES = ("left", "right", "clockwise", "wave", "victory", "thumbs_up")
_TEACHERS, _STRANGER = (1, 2, 3), 4  # each seed renders another hand in another room
_UNTAUGHT = "down"
_MADE = ("clips", "unseen", "demo.handcue", "stream.mp4", "stream.csv")
_MARK = ".handcue-demo"
_INTERRUPTED = 130  # the exit status that shells give to Ctrl-C


def demo(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="Keep the clips and the model here.")
    ] = None,
) -> None:
    """Render a few gestures, teach them, and recognise unseen ones."""
    with (
        ending_on_signals(partial(sys.exit, _INTERRUPTED)),  # unwinds, so the temporary folder is removed
        nullcontext(folder) if folder else tempfile.TemporaryDirectory() as place,
    ):
        _run(_claim(Path(place)))
    if folder:
        print(f"\nTry: handcue watch {folder / 'stream.mp4'} -m {folder / 'demo.handcue'}")


def _claim(folder: Path) -> Path:
    """Make the folder, unless the demo would overwrite something that it did not make."""
    taken = [name for name in _MADE if (folder / name).exists()]
    if taken and not (folder / _MARK).exists():
        raise HandcueError(f"{folder / taken[0]}: already exists; give the demo an empty folder")
    try:
        for part in ("unseen", *(f"clips/{gesture}" for gesture in _GESTURES)):
            (folder / part).mkdir(parents=True, exist_ok=True)
        (folder / _MARK).touch()
    except OSError as error:
        raise HandcueError(f"{folder}: cannot write there: {error.strerror}") from error
    return folder


def _run(folder: Path) -> None:
    from handcue import Recognizer
    from handcue.cli.console import observe_with_progress, with_progress
    from handcue.cli.watch import watch
    from handcue.datasets import read_dataset
    from handcue.demo import render_gesture, render_stream
    from handcue.video import write_video

    print(f"Rendering {len(_GESTURES)} gestures, {len(_TEACHERS)} clips each", flush=True)
    takes = [(gesture, seed) for gesture in _GESTURES for seed in _TEACHERS]
    for gesture, seed in with_progress(takes, len(takes), "Rendering"):
        write_video(folder / "clips" / gesture / f"hand{seed}_{gesture}.mp4", render_gesture(gesture, seed))
    recognizer = Recognizer(cache=False)
    recognizer.fit_examples(observe_with_progress(recognizer, read_dataset(folder / "clips")))
    recognizer.save(folder / "demo.handcue")

    print("\nTrained. Now a rendered hand that it has not seen:")
    wrong = 0
    for gesture in (*_GESTURES, _UNTAUGHT):
        clip = folder / "unseen" / f"hand{_STRANGER}_{gesture}.mp4"
        write_video(clip, render_gesture(gesture, _STRANGER))
        prediction = recognizer.recognize(clip)
        wrong += prediction.label != (gesture if gesture in _GESTURES else None)
        shown = gesture if gesture in _GESTURES else f"{gesture} (never taught)"
        print(f"  {shown:20} -> {prediction.label or 'no gesture'} ({prediction.confidence:.2f})", flush=True)

    order = _GESTURES[::2] + _GESTURES[1::2]
    print(f"\nAnd a rendered stream of {', '.join(order)}, with nothing trimmed:", flush=True)
    stream = render_stream(order, _STRANGER)
    write_video(folder / "stream.mp4", stream.frames(), stream.fps)
    with (folder / "stream.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [("label", "start", "end"), *((n, f"{a:.2f}", f"{b:.2f}") for n, a, b in stream.truth)]
        )
    watch(str(folder / "stream.mp4"), [str(folder / "demo.handcue")], truth=folder / "stream.csv")
    if wrong:
        sys.exit(f"error: {wrong} of the unseen clips were not recognised as they should be")
