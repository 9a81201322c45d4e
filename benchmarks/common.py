"""What the benchmarks share."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from joblib import Parallel, delayed

from handcue import Recognizer
from handcue.cli.console import observe_with_progress
from handcue.datasets import NONE, LabelledClip, read_dataset
from handcue.datasets.layout import person_of
from handcue.recognizer.model import Example
from handcue.threads import one_thread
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


def on_every_core[Result](work: Callable[..., Result], *arguments: Iterable[object]) -> Iterator[Result]:
    """As `map`."""
    jobs = (delayed(_on_one_thread)(work, *each) for each in zip(*arguments, strict=True))
    return Parallel(-1, return_as="generator")(jobs)


def _on_one_thread[Result](work: Callable[..., Result], *arguments: object) -> Result:
    with one_thread():
        return work(*arguments)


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
