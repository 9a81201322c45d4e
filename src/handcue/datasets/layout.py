"""Finding clips in a folder by a path pattern such as `{person}/{label}/{clip}`."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from handcue.errors import HandcueError
from handcue.video.folders import entries, is_clip_file, is_picture

DEFAULT_LAYOUT = "{label}/{clip}"

# The label alone is greedy: in `{person}_{label}_{clip}` it is the part that may hold the separator.
_FIELDS = {"{label}": "(?P<label>.+)", "{person}": "(?P<person>.+?)", "{clip}": ".+?", "*": ".*?"}

_log = logging.getLogger(__name__)
Fields = dict[str, str]


def find_clips(folder: Path, layout: str, may_be_empty: str) -> Iterator[tuple[Path, Fields]]:
    """Each clip with its `label` and, if the layout has one, its `person`, in natural order.

    A label's folder with no clips is an error, unless that label is `may_be_empty`.
    """

    def walk(parent: Path, levels: list[re.Pattern[str]], known: Fields) -> Iterator[tuple[Path, Fields]]:
        level, *deeper = levels
        for path in entries(parent):
            if not deeper:
                match = level.fullmatch(short_name(path)) or level.fullmatch(path.name)
                if match and _is_clip_or_warn(path, layout):
                    yield path, match.groupdict() | known
            elif path.is_dir() and (match := level.fullmatch(path.name)):
                fields = match.groupdict()
                found = list(walk(path, deeper, fields | known))
                if not found and fields.get("label", may_be_empty).casefold() != may_be_empty:
                    raise HandcueError(
                        f"{path}: this gesture's folder holds no videos, photos, landmarks or frame folders"
                    )
                yield from found

    return walk(folder, _compile(layout), {})


def short_name(clip: Path) -> str:
    return clip.stem if is_clip_file(clip) else clip.name


def person_of(clip: Path) -> str:
    """The text before the first `_` of a clip's name."""
    return short_name(clip).split("_")[0]


def is_clip(path: Path) -> bool:
    """Whether it is a video, a photo, a landmark recording or a folder of frames."""
    return any(map(is_picture, entries(path))) if path.is_dir() else is_clip_file(path)


def _compile(layout: str) -> list[re.Pattern[str]]:
    if "{label}" not in layout:
        raise HandcueError(f"layout {layout!r}: it needs {{label}}, as in {{person}}/{{label}}/{{clip}}")
    levels = []
    for level in re.split(r"[/\\]", layout):
        if level in ("", "."):
            continue
        parts = re.split(r"(\{[^{}]*\}|\*)", level)
        if any(part not in _FIELDS and ("{" in part or "}" in part) for part in parts):
            raise HandcueError(f"layout {layout!r}: its fields can be {{label}}, {{person}}, {{clip}} and *")
        if level.count("{label}") > 1 or level.count("{person}") > 1:
            raise HandcueError(f"layout {layout!r}: {level} has the same field twice")
        levels.append(re.compile("".join(_FIELDS.get(part, re.escape(part)) for part in parts), re.I | re.S))
    return levels


def _is_clip_or_warn(path: Path, layout: str) -> bool:
    """As `is_clip`, but a folder without frames is logged, or refused if clips lie deeper in it."""
    if (found := is_clip(path)) or not path.is_dir():
        return found
    if any(is_clip_file(inner) or inner.is_dir() for inner in entries(path)):
        raise HandcueError(
            f"{path}: the layout {layout} expects a clip here, but the clips lie deeper; "
            "describe the folders with --layout, such as {person}/{label}/{clip}"
        )
    _log.warning("%s: skipped, it holds no frames", path)
    return False
