"""Labelled clips, from folders or a CSV manifest, and the labelled intervals of a recording."""

import logging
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
from handcue.video.clip import Clip, Excerpt, Rotated, clip_name, is_folder, viewed, without_span
from handcue.video.folders import is_clip_file

_log = logging.getLogger(__name__)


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


def read_intervals(
    path: str | os.PathLike[str], recording: str | os.PathLike[str] | None = None
) -> list[Interval]:
    """The gestures of a CSV with `label,start,end`, by time. Rows labelled `none` mark no gesture.

    If its column `clip` lists the `recording`, only those rows count.
    """
    rows = read_table(path, ["label", "start", "end"])
    rows = _rows_about(recording, rows, Path(path)) if recording else rows
    labelled = [(gesture_name(row.text("label")), row) for row in rows]
    intervals = [Interval(label, *row.span()) for label, row in labelled if label != NONE or _has_span(row)]
    if _ends_in_totals(intervals):
        intervals.pop()
    return sorted((each for each in intervals if each.label != NONE), key=lambda each: each.start)


def check_one_label_each(clips: Sequence[LabelledClip], places: Sequence[str] = ()) -> None:
    """Refuse the same file, or the same part of it, under two labels. `places` say where each is listed."""
    labels: dict[object, str] = {}
    for number, each in enumerate(clips):
        clip, turn = (each.clip.clip, each.clip.degrees) if isinstance(each.clip, Rotated) else (each.clip, 0)
        path, span = without_span(clip)
        if isinstance(path, str | os.PathLike):
            first = labels.setdefault((os.path.abspath(path), span, turn), each.label)  # noqa: PTH100 (folds `..`)
            if str(first) != str(each.label):
                where = f"{places[number]}: " if places else ""
                advice = "" if span else "; for parts of a recording, give start and end"
                raise HandcueError(
                    f"{where}{clip_name(clip)} is labelled both {first!r} and {each.label!r}{advice}"
                )


def _rows_about(recording: str | os.PathLike[str], rows: list[Row], table: Path) -> list[Row]:
    """All of them if none names it: the table may name the clips that the recording was joined from."""
    wanted = Path(recording).resolve()
    own = [row for row in rows if row.text("clip") and _path(row, table.parent).resolve() == wanted]
    if not own and any(row.text("clip") for row in rows):
        _log.warning("%s: its column clip does not list %s, so all its rows count", table, recording)
    return own or rows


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


def _has_span(row: Row) -> bool:
    return bool(row.text("start") or row.text("end"))


def _path(row: Row, folder: Path) -> Path:
    return folder / row.text("clip").replace("\\", "/")


def _from_row(row: Row, folder: Path) -> LabelledClip:
    path = _path(row, folder)
    clip = Excerpt(path, *row.span()) if _has_span(row) else path
    return _labelled(clip, path, row.text("label"), row.text("person"))
