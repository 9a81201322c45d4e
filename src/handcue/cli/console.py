"""Progress and tables. Users' names are printed as text, never as markup."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

from rich import box, progress
from rich.console import Console
from rich.table import Table

from handcue.datasets import NONE, LabelledClip
from handcue.errors import ClipError, HandcueError
from handcue.recognizer.estimator import Recognizer
from handcue.recognizer.model import Example
from handcue.recognizer.recipes import Recipe, make_recipe
from handcue.recognizer.vocabulary import Vocabulary
from handcue.video import Frame, clip_name
from handcue.video.source import Source
from handcue.wording import counted, roughly

SOME_CLIPS_FAILED = 3  # the exit status when the job was done without them


def with_progress[Item](items: Iterable[Item], total: int, title: str) -> Iterator[Item]:
    with _progress(title, progress.MofNCompleteColumn()) as bar:
        yield from bar.track(items, total)


@contextmanager
def file_progress(source: Source) -> Iterator[Iterator[Frame]]:
    """The frames of a recording, under a bar of how far into it they are."""
    from handcue.video.container import stated_seconds

    seconds = None
    with suppress(ClipError):  # only a video file states its length
        seconds = stated_seconds(source.name)
    with _progress("Watching", progress.TextColumn("{task.completed:.0f} s")) as bar:
        task = bar.add_task("", total=seconds)

        def frames() -> Iterator[Frame]:
            for frame in source:
                bar.update(task, completed=frame.time)
                yield frame

        yield frames()


def _progress(title: str, count: progress.ProgressColumn) -> progress.Progress:
    """Shown only on a terminal. Results go above it if they are for the terminal too, and else untouched."""
    columns = progress.TextColumn(title), progress.BarColumn(), count, progress.TimeRemainingColumn()
    console = Console(stderr=True, soft_wrap=True)
    console.quiet = not console.is_terminal  # Rich 13 ends even a disabled bar with an empty line
    return progress.Progress(
        *columns,
        console=console,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=not console.is_terminal,
    )


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for number, title in enumerate(header):
        table.add_column(title, justify="right" if number else "left")
    for row in rows:
        table.add_row(*map(str, row))
    # Wide enough never to cut a cell; the table takes only the width it needs.
    Console(markup=False, emoji=False, highlight=False, width=10_000).print(table)


def print_false_events(model: Vocabulary) -> None:
    rates = model.false_events()
    counts = Counter(example.label for example in model.examples)
    rows = [
        (label, counts[label] or "built in", roughly(rates[label]) if rates else "-")
        for label in model.gestures
    ]
    if NONE in counts:
        rows.append((NONE, counts[NONE], ""))
    print_table(["gesture", "examples", "false events an hour of talk"], rows)
    for label in model.too_ordinary:
        print(f"{label} is too ordinary to be a good command: people's hands do much the same as they talk.")


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def observe_with_progress(
    recognizer: Recognizer, clips: Sequence[LabelledClip], errors: list[ClipError] | None = None
) -> list[Example]:
    """The examples of the clips that can be read. The others are reported, and added to `errors`."""
    examples, errors = [], [] if errors is None else errors
    usable = usable_by(make_recipe(recognizer.method, recognizer.options), clips, errors)
    for result in with_progress(recognizer.observe(usable), len(usable), "Watching clips"):
        if isinstance(result, ClipError):
            print(f"error: {result}", file=sys.stderr)
            errors.append(result)
        else:
            examples.append(result)
    if lost := {each.label for each in clips} - {example.label for example in examples} - {NONE}:
        raise HandcueError(f"no clip of {', '.join(sorted(lost))} can be read")
    return examples


def usable_by(recipe: Recipe, clips: Sequence[LabelledClip], errors: list[ClipError]) -> list[LabelledClip]:
    """A method that needs pixels says so once, and not for every landmark recording."""
    unusable = [each for each in clips if not recipe.can_use(each.clip)]
    if not unusable:
        return list(clips)
    why = f"{recipe.name} needs pixels, so it cannot use {counted(len(unusable), 'landmark recording')}"
    usable = [each for each in clips if recipe.can_use(each.clip)]
    if {each.label for each in unusable} - {each.label for each in usable} - {NONE}:
        raise HandcueError(f"{clip_name(unusable[0].clip)}: {why}; only the method auto reads them")
    print(f"error: {why}; left out", file=sys.stderr)
    errors += [ClipError(f"{clip_name(each.clip)}: {recipe.name} needs pixels") for each in unusable]
    return usable
