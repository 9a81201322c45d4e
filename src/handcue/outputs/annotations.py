"""The gestures of recordings as a CSV table, as SubRip subtitles, or as an ELAN document."""

import csv
import io
import mimetypes
import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from urllib.parse import quote
from xml.etree import ElementTree
from xml.etree.ElementTree import SubElement

from handcue.datasets.table import as_text_cell
from handcue.errors import HandcueError
from handcue.files import FileKind, check_writable, write_atomically
from handcue.spotting.event import Event
from handcue.video.folders import VIDEO_SUFFIXES

_KIND = FileKind("a file of annotations", (".csv", ".srt", ".eaf"))
_UNWRITABLE = re.compile(r"[\x00-\x1f\x85\u2028\u2029\ud800-\udfff\ufffe\uffff]")  # in XML, or on one line
_ELAN = {
    "AUTHOR": "handcue",
    "FORMAT": "3.0",
    "VERSION": "3.0",
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}


def check_annotations(path: Path) -> None:
    if path.suffix.lower() not in _KIND.suffixes:
        raise HandcueError(f"{path}: the name of annotations must end in .csv, .srt or .eaf")
    check_writable(path, _KIND)


def write_annotations(
    path: str | os.PathLike[str], events: Sequence[Event], recording: str | os.PathLike[str] | None = None
) -> None:
    """Write the gestures among `events` in the format of the suffix. ELAN opens the `recording` with them.

    Events with phases give true intervals: each gesture is taken from its `end`.
    """
    path, gestures = Path(path), _gestures(events)
    check_annotations(path)
    match path.suffix.lower():
        case ".csv":
            _write(path, _table([], [_row(each) for each in gestures]))
        case ".srt":
            _write(path, _subtitles(gestures))
        case _:
            _write(path, _elan(gestures, path.parent, Path(recording) if recording else None))


def write_folder_annotations(path: Path, folder: Path, found: Mapping[Path, Sequence[Event]]) -> None:
    """One CSV file with a column `clip`; or for `a/b.mp4` in `folder`, `a/b.<name of path>` beside `path`."""
    if path.suffix.lower() == ".csv":
        rows = [
            [_cell(_relative(clip, path.parent)), *_row(each)]
            for clip, events in found.items()
            for each in _gestures(events)
        ]
        return _write(path, _table(["clip"], rows))
    namesakes = Counter(clip.with_suffix("") for clip in found)
    for clip, events in found.items():
        name = clip.stem if namesakes[clip.with_suffix("")] == 1 else clip.name
        own = path.parent / clip.parent.relative_to(folder) / f"{name}.{path.name}"
        try:
            own.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise HandcueError(f"{own.parent}: cannot make this folder: {error.strerror}") from None
        write_annotations(own, events, clip)


def _gestures(events: Sequence[Event]) -> list[Event]:
    whole = (each for each in events if each.kind == "gesture" and each.phase in (None, "end"))
    return sorted(whole, key=_span)


def _span(event: Event) -> tuple[int, int]:
    """In milliseconds. No format takes an empty interval."""
    start = max(round(1000 * event.start), 0)
    return start, max(round(1000 * event.end), start + 1)


def _plain(text: str) -> str:
    return _UNWRITABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return path.absolute().as_posix()


def _write(path: Path, text: str) -> None:
    with write_atomically(path, kind=_KIND) as file:
        file.write(text.encode())


def _cell(text: str) -> str:
    return as_text_cell(_plain(text))


def _row(event: Event) -> list[object]:
    start, end = _span(event)
    return [_cell(event.label), start / 1000, end / 1000, round(event.confidence, 3), event.hand, event.side]


def _table(first_columns: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow([*first_columns, "label", "start", "end", "confidence", "hand", "side"])
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)  # so that `#1` is no comment
    return text.getvalue()


def _subtitles(gestures: Sequence[Event]) -> str:
    return "".join(
        f"{number}\n{' --> '.join(map(_timestamp, _span(each)))}\n{_plain(each.label)}\n\n"
        for number, each in enumerate(gestures, start=1)
    )


def _timestamp(milliseconds: int) -> str:
    seconds, rest = divmod(milliseconds, 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},{rest:03}"


def _elan(gestures: Sequence[Event], folder: Path, recording: Path | None) -> str:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    document = ElementTree.Element("ANNOTATION_DOCUMENT", _ELAN, DATE=now)
    header = SubElement(document, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    if recording and recording.suffix.lower() in VIDEO_SUFFIXES:
        SubElement(
            header,
            "MEDIA_DESCRIPTOR",
            MEDIA_URL=recording.resolve().as_uri(),
            RELATIVE_MEDIA_URL=quote(os.fsencode(f"./{_relative(recording, folder)}")),
            MIME_TYPE=mimetypes.guess_type(recording)[0] or "video/*",
        )
    SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(len(gestures))
    order = SubElement(document, "TIME_ORDER")
    moments = [(time, n, end) for n, each in enumerate(gestures, 1) for end, time in enumerate(_span(each))]
    for time, number, end in sorted(moments):
        SubElement(order, "TIME_SLOT", TIME_SLOT_ID=f"ts{2 * number - 1 + end}", TIME_VALUE=str(time))
    for name, members in _tiers(gestures).items():
        tier = SubElement(document, "TIER", TIER_ID=name, LINGUISTIC_TYPE_REF="gesture")
        for number, event in members:
            annotation = SubElement(
                SubElement(tier, "ANNOTATION"),
                "ALIGNABLE_ANNOTATION",
                ANNOTATION_ID=f"a{number}",
                TIME_SLOT_REF1=f"ts{2 * number - 1}",
                TIME_SLOT_REF2=f"ts{2 * number}",
            )
            SubElement(annotation, "ANNOTATION_VALUE").text = _plain(event.label)
    SubElement(document, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="gesture", TIME_ALIGNABLE="true")
    ElementTree.indent(document)
    return ElementTree.tostring(document, "utf-8", xml_declaration=True).decode() + "\n"


def _tiers(gestures: Sequence[Event]) -> dict[str, list[tuple[int, Event]]]:
    """Numbered gestures by side. ELAN allows no overlap in a tier, so a side may need several."""
    tiers: dict[str, list[tuple[int, Event]]] = {}
    for number, event in enumerate(gestures, start=1):
        side = f"{event.side} hand" if event.side else "gestures"
        for place in count(1):
            tier = tiers.setdefault(side if place == 1 else f"{side} {place}", [])
            if not tier or _span(tier[-1][1])[1] <= _span(event)[0]:
                tier.append((number, event))
                break
    return tiers or {"gestures": []}
