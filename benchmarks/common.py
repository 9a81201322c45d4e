"""What the benchmarks share."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

from handcue import Recognizer
from handcue.cli.console import observe_with_progress
from handcue.datasets import NONE, LabelledClip, read_dataset
from handcue.datasets.layout import person_of
from handcue.recognizer.model import Example
from handcue.video.folders import entries

DATA = Path(os.environ.get("HANDCUE_DATA", "../shared"), "data")


@cache
def clips_of(name: str) -> list[LabelledClip]:
    if name == "everyday":
        return [LabelledClip(path, NONE, person_of(path)) for path in entries(DATA / name)]
    return read_dataset(DATA / name / "gestures.csv" if name == "shrec21" else DATA / name)


@cache
def examples_of(name: str) -> list[Example]:
    return observe_with_progress(Recognizer(), clips_of(name))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, a row at a time."""
    print("\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|", flush=True)
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def cpu_ms(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return 1000 * (time.process_time() - start)


def percent(share: float | None) -> str:
    return "" if share is None else f"{100 * share:.1f}"
