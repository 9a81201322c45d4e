"""The shared sets, and the folds by which people are left out of what is fitted on them."""

import csv
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.common import DATA, examples_of
from handcue.datasets import NONE
from handcue.detection.ticks import Ticks
from handcue.hands.paths import smooth
from handcue.recognizer.model import Example

SPEAKERS = ("afh", "c", "d")  # of everyday, in three folds
LAST_TAUGHT = 72  # of shrec21's recordings; the others are only ever watched
USERS_SIDE = {"left": "right", "right": "left"}  # SHREC names directions as its performers saw them


def fold_of(name: str, example: Example) -> int | None:
    """The fold that leaves this example's person out. None for shrec21's recordings to teach from."""
    if name == "everyday":
        return next(fold for fold, speakers in enumerate(SPEAKERS) if example.person in speakers)
    if name == "shrec21":
        return None if int(Path(example.name).name.split(".")[0]) <= LAST_TAUGHT else 0
    return _people(name).index(example.person) % len(SPEAKERS)


@cache
def _people(name: str) -> list[str]:
    return sorted({example.person for example in examples_of(name)})


@dataclass(frozen=True)
class Sources:
    """What may be fitted on: everyone, or all but the people of one fold."""

    left_out: int | None = None

    def examples(self, name: str) -> list[Example]:
        left_out = {0} if name == "shrec21" else {self.left_out} - {None}
        return [example for example in examples_of(name) if fold_of(name, example) not in left_out]

    def hands(self, name: str, *labels: str) -> list[Ticks]:
        seen = (each.observation for each in self.examples(name) if not labels or each.label in labels)
        hands = (hand for each in seen for hand in each.focused(each.start, each.end, 0).hands)
        return [Ticks.of(hand) for hand in hands if hand.end - hand.start > 0.3]

    def digit_strokes(self) -> list[tuple[str, np.ndarray]]:
        """Each digit with its stroke, 1 high and with y down. The people are those of airdigits."""
        strokes = defaultdict(list)
        with (DATA / "digit-strokes.csv").open() as file:
            for row in csv.DictReader(file):
                strokes[row["person"], row["digit"], row["take"]].append((float(row["x"]), -float(row["y"])))
        people = sorted({person for person, _, _ in strokes})
        return [
            (digit, smooth(np.array(points), 1.0) / np.ptp(points, axis=0).max())
            for (person, digit, _), points in strokes.items()
            if people.index(person) % len(SPEAKERS) != self.left_out
        ]

    def talking(self) -> list[Ticks]:
        return self.hands("everyday")

    def fidgeting(self) -> list[Ticks]:
        return self.hands("shrec21", NONE)
