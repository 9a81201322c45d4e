"""Progress and tables. Users' names are printed as text, never as markup."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from rich import box, progress
from rich.console import Console
from rich.table import Table

from handcue.datasets import NONE, LabelledClip
from handcue.errors import ClipError, HandcueError
from handcue.recognizer.estimator import Recognizer
from handcue.recognizer.model import Example

Item = TypeVar("Item")
SOME_CLIPS_FAILED = 3  # the exit status when the job was done without them


def with_progress(items: Iterable[Item], total: int, title: str) -> Iterator[Item]:
    columns = (
        progress.TextColumn(title),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
    )
    console = Console(stderr=True)
    with progress.Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        yield from bar.track(items, total)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for number, title in enumerate(header):
        table.add_column(title, justify="right" if number else "left")
    for row in rows:
        table.add_row(*map(str, row))
    # Wide enough never to cut a cell; the table takes only the width it needs.
    Console(markup=False, emoji=False, highlight=False, width=10_000).print(table)


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def observe_with_progress(recognizer: Recognizer, clips: Sequence[LabelledClip]) -> list[Example]:
    """The examples of the clips that can be read. The others are reported as they are met."""
    examples = []
    for result in with_progress(recognizer.observe(clips), len(clips), "Watching clips"):
        if isinstance(result, ClipError):
            print(f"error: {result}", file=sys.stderr)
        else:
            examples.append(result)
    if lost := {each.label for each in clips} - {example.label for example in examples} - {NONE}:
        raise HandcueError(f"no clip of {', '.join(sorted(lost))} can be read")
    return examples
