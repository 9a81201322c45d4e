"""Labelled clips, from a folder with one subfolder per gesture."""

import os
from dataclasses import dataclass
from pathlib import Path

from handcue.video.reader import Clip

NONE = "none"  # the label of examples that show no gesture


@dataclass(frozen=True)
class LabelledClip:
    clip: Clip
    label: str
    person: str


def read_dataset(data: str | os.PathLike[str]) -> list[LabelledClip]:
    """The clips of DATA; each person's takes of a gesture are in natural order."""
    return [LabelledClip(c, c.parent.name, c.name.split("_")[0]) for c in sorted(Path(data).glob("*/*"))]
