"""A clip that shows its gesture several times becomes an example of each."""

from collections.abc import Iterable
from dataclasses import replace

from handcue.cues.auto.repeats import find_repeats
from handcue.datasets.labels import NONE
from handcue.hands.observation import Observation
from handcue.recognizer.model import Example


def split_repeats(examples: Iterable[Example]) -> list[Example]:
    return [take for example in examples for take in _takes_in(example)]


def _takes_in(example: Example) -> list[Example]:
    whole, seen = replace(example, may_repeat=False), example.observation
    if not example.may_repeat or example.label == NONE or not isinstance(seen, Observation):
        return [whole]
    return [
        replace(whole, observation=seen.focused(*span), repeat=number)
        for number, span in enumerate(find_repeats(seen), 1)
    ] or [whole]
