"""handcue train"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from handcue.cli import options
from handcue.errors import HandcueError

if TYPE_CHECKING:
    from handcue import Recognizer
    from handcue.recognizer.model import Example

_MOST_LISTED = 10


def train(
    context: typer.Context,
    data: Annotated[
        list[str],
        typer.Argument(metavar="DATA...", help="Folders with a subfolder per gesture, or CSV files."),
    ],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="MODEL", help="The model file to write.")],
    method: options.Method = None,
    base: Annotated[
        str | None, typer.Option("--from", metavar="MODEL", help="Add DATA to this model's examples.")
    ] = None,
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
    """Teach gestures from labelled clips."""
    from handcue import Recognizer, load
    from handcue.cli.console import SOME_CLIPS_FAILED, observe_with_progress, print_false_events
    from handcue.datasets import read_dataset
    from handcue.datasets.labelled import check_one_label_each
    from handcue.files import MODEL_FILE, check_writable
    from handcue.locking import locked
    from handcue.recognizer.model import check_gestures
    from handcue.wording import counted

    check_writable(output, MODEL_FILE)
    chosen = options.method_options(context)
    recognizer = load(base) if base else Recognizer(method or "auto", options=chosen)
    if base and (
        method not in (None, recognizer.method) or not chosen.items() <= (recognizer.options or {}).items()
    ):
        raise HandcueError(f"{base}: --from keeps this model's method ({recognizer.method}) and options")
    recognizer.set_params(fps=fps, cache=not no_cache, n_jobs=jobs or -1, cluster=cluster)
    clips = [clip for each in data for clip in read_dataset(each, layout, rotate)]
    check_one_label_each(clips)
    if not base:
        check_gestures({each.label for each in clips}, ", ".join(data))

    examples = observe_with_progress(recognizer, clips)
    if base:
        with locked(output):  # another run may have added its own examples meanwhile
            recognizer.model_ = load(base).model
            recognizer.add_examples(examples).save(output)
    else:
        recognizer.fit_examples(examples).save(output)
    model = recognizer.model
    clip_count = counted(sum(example.repeat <= 1 for example in model.examples), "clip")
    print(f"Taught {counted(len(model.gestures), 'gesture')} from {clip_count}: {output}", flush=True)
    _print_repeats(model.examples)
    if model.recipe.name == "auto":
        print_false_events(model)
    _print_review(recognizer)
    if len(examples) < len(clips):
        print(f"{len(clips) - len(examples)} of {len(clips)} clips could not be read and were left out.")
        raise typer.Exit(SOME_CLIPS_FAILED)


def _print_repeats(examples: Sequence[Example]) -> None:
    clips: list[list[Example]] = []
    for example in examples:
        if example.repeat == 1:
            clips.append([])
        if example.repeat and clips:
            clips[-1].append(example)
    _print_list(
        "Clips that show their gesture several times, each taught as a take",
        [
            f"{takes[0].name} ({takes[0].label}): {len(takes)} repeats, at "
            + ", ".join(f"{take.observation.start:.1f}-{take.observation.end:.1f}" for take in takes)
            + " s"
            for takes in clips
        ],
    )


def _print_review(recognizer: Recognizer) -> None:
    if not recognizer.model.taught:
        return
    review, examples = recognizer.review(), recognizer.model.examples
    held_out = "people" if review.by_person else "clips"
    if review.accuracy is None:
        print("No estimate of accuracy: cross-validation needs a second clip of a gesture.")
    else:
        print(f"Cross-validated accuracy: {review.accuracy:.1%} on held-out {held_out}")
        _print_list("Not tested, for want of a second take", [str(label) for label in review.untested])
    _print_list(
        "Takes that were rejected, which count as wrong",
        [f"{label}: {n}" for label, n in review.rejected.items()],
    )
    _print_list(
        "Gestures that get confused",
        [f"{truth} taken for {answer}: {n}" for truth, answer, n in review.confusions],
    )
    _print_list(
        "Clips that look wrong",
        [f"{examples[i].title} ({examples[i].label}): {why}" for i, why in review.doubts.items()],
    )


def _print_list(title: str, lines: list[str]) -> None:
    if lines:
        more = [f"and {len(lines) - _MOST_LISTED} more"] if len(lines) > _MOST_LISTED else []
        print(f"{title}:", *lines[:_MOST_LISTED], *more, sep="\n  ")
