"""Labelled clips, from folders or a CSV manifest, and the labelled intervals of a recording."""

import math
import os
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from handcue.datasets.labels import NONE, gesture_name
from handcue.datasets.layout import DEFAULT_LAYOUT, find_clips, person_of
from handcue.datasets.table import Row, read_table
from handcue.errors import HandcueError
from handcue.video.clip import Clip, Excerpt, clip_name, is_folder, viewed
from handcue.video.folders import is_clip_file


@dataclass(frozen=True)
class LabelledClip:
    """A clip, the gesture that it shows (or `none`), and who makes it."""

    clip: Clip
    label: str
    person: str


@dataclass(frozen=True)
class Interval:
    """When a gesture happens in a recording, in seconds."""

    label: str
    start: float
    end: float


def read_dataset(
    data: str | os.PathLike[str], layout: str | None = None, rotate: int = 0
) -> list[LabelledClip]:
    """The clips of a folder, in natural order, or of a CSV with `clip,label[,person,start,end]`.

    `layout` says where a folder keeps them: `{label}/{clip}` by default. `rotate` turns them clockwise.
    """
    path = Path(data)
    if is_folder(data):
        found = find_clips(path, layout or DEFAULT_LAYOUT, may_be_empty=NONE)
        clips = [_labelled(clip, clip, fields["label"], fields.get("person")) for clip, fields in found]
        cause = (
            f"no clips laid out as {layout}" if layout else "no subfolder of clips; each gesture needs one"
        )
    elif is_clip_file(path):
        clips, cause = [], "a single clip; give a folder with a subfolder per gesture, or a CSV file"
    else:
        rows = read_table(path, ["clip", "label"], ["person", "start", "end"])
        clips, cause = [_from_row(row, path.parent) for row in rows], "lists no clips"
        check_one_label_each(clips, [row.where for row in rows])
    if not clips:
        raise HandcueError(f"{path}: {cause}")
    return [replace(each, clip=viewed(each.clip, rotate)) for each in clips]


def read_intervals(path: str | os.PathLike[str]) -> list[Interval]:
    """The gestures of a CSV with `label,start,end`, by time. Rows labelled `none` mark no gesture."""
    rows = read_table(path, ["label", "start", "end"])
    intervals = [Interval(gesture_name(row.text("label")), *row.span()) for row in rows]
    if _ends_in_totals(intervals):
        intervals.pop()
    return sorted((each for each in intervals if each.label != NONE), key=lambda each: each.start)


def check_one_label_each(clips: Sequence[LabelledClip], places: Sequence[str] = ()) -> None:
    """Refuse the same file, or the same part of it, under two labels. `places` say where each is listed."""
    labels: dict[object, str] = {}
    for number, each in enumerate(clips):
        clip = each.clip
        path, span = (clip.path, (clip.start, clip.end)) if isinstance(clip, Excerpt) else (clip, None)
        if isinstance(path, str | os.PathLike):
            first = labels.setdefault((os.path.abspath(path), span), each.label)  # noqa: PTH100 (folds `..`)
            if str(first) != str(each.label):
                where = f"{places[number]}: " if places else ""
                advice = "" if span else "; for parts of a recording, give start and end"
                raise HandcueError(
                    f"{where}{clip_name(clip)} is labelled both {first!r} and {each.label!r}{advice}"
                )


def _ends_in_totals(intervals: list[Interval]) -> bool:
    """Whether the last row is a spreadsheet's sums of the columns, and not a gesture called `total`."""
    if len(intervals) < 3:
        return False
    *others, last = intervals
    sums = sum(each.start for each in others), sum(each.end for each in others)
    return (
        last.label.casefold().startswith(("total", "sum")) and math.dist(sums, (last.start, last.end)) < 1e-6
    )


def _labelled(clip: Clip, path: Path, label: str, person: str | None) -> LabelledClip:
    person = person or person_of(path)
    return LabelledClip(clip, gesture_name(label), unicodedata.normalize("NFC", person))


def _from_row(row: Row, folder: Path) -> LabelledClip:
    path = folder / row.text("clip").replace("\\", "/")
    clip = Excerpt(path, *row.span()) if row.text("start") or row.text("end") else path
    return _labelled(clip, path, row.text("label"), row.text("person"))
