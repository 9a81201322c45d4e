"""Ways to split labelled clips into training and test clips."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from handcue.arrays import Array
from handcue.datasets import NONE
from handcue.errors import HandcueError

Split = tuple[Array, Array]  # indices of the training clips and of the test clips
DRAWS = 20
_SHOTS = 3


def _people(labels: Array, people: Array, draws: int) -> Iterator[Split]:
    """Leave one person out, in turn."""
    for person in np.unique(people):
        yield np.flatnonzero(people != person), np.flatnonzero(people == person)


def _few_shot(labels: Array, people: Array, draws: int) -> Iterator[Split]:
    """Three clips a gesture from a random half of the people; test on the other half."""
    everyone = np.unique(people)
    for random in map(np.random.default_rng, range(draws)):
        teaching = np.isin(people, random.permutation(everyone)[: len(everyone) // 2])
        pools = (np.flatnonzero(teaching & (labels == label)) for label in np.unique(labels))
        train = np.concatenate([random.permutation(pool)[:_SHOTS] for pool in pools])
        yield np.sort(train), np.flatnonzero(~teaching)


def _own(labels: Array, people: Array, draws: int) -> Iterator[Split]:
    """For each person, train on their first clip of each gesture and test on their others."""
    first = _take_numbers(labels, people) == 0
    for person in np.unique(people):
        yield np.flatnonzero((people == person) & first), np.flatnonzero((people == person) & ~first)


def _random(labels: Array, people: Array, draws: int) -> Iterator[Split]:
    """Half of each gesture to train and a quarter to test.

    The quarter for validation goes unused, since every method validates inside its training clips.
    """
    for random in map(np.random.default_rng, range(draws)):
        train, test = [], []
        for label in np.unique(labels):
            members = random.permutation(np.flatnonzero(labels == label))
            half = (len(members) + 1) // 2
            train.append(members[:half])
            test.append(members[half : half + max(1, round(len(members) / 4))])
        yield np.sort(np.concatenate(train)), np.sort(np.concatenate(test))


def _takes(labels: Array, people: Array, draws: int) -> Iterator[Split]:
    """Train on one take from every person and test on the other takes, in turn."""
    takes = _take_numbers(labels, people)
    for take in np.unique(takes):
        yield np.flatnonzero(takes == take), np.flatnonzero(takes != take)


def _other_takes(labels: Array, people: Array, draws: int) -> Iterator[Split]:
    """Test on one take from every person and train on the other takes, in turn."""
    return ((test, train) for train, test in _takes(labels, people, draws))


def _take_numbers(labels: Array, people: Array) -> Array:
    seen: Counter[tuple[str, str]] = Counter()
    numbers = []
    for pair in zip(labels, people, strict=True):
        numbers.append(seen[pair])
        seen[pair] += 1
    return np.array(numbers)


PROTOCOLS: dict[str, Callable[[Array, Array, int], Iterator[Split]]] = {
    "people": _people,
    "few-shot": _few_shot,
    "own": _own,
    "random": _random,
    "takes": _takes,
    "other-takes": _other_takes,
}


def splits(protocol: str, labels: Sequence[str], people: Sequence[str], draws: int = DRAWS) -> list[Split]:
    """The protocol's splits that have a gesture to train on and a clip to test."""
    if protocol not in PROTOCOLS:
        raise HandcueError(f"unknown protocol {protocol!r}: choose from {', '.join(PROTOCOLS)}, stream")
    names = np.array(labels)
    return [
        (train, test)
        for train, test in PROTOCOLS[protocol](names, np.array(people), draws)
        if set(names[train]) - {NONE} and set(names[test]) - {NONE}
    ]


def default_protocol(labels: Sequence[str], people: Sequence[str]) -> str:
    """`people` where the clips' names give people who share the gestures, else `random`."""
    if len(set(people)) > len(people) / 2:
        return "random"
    names, planned = np.array(labels), splits("people", labels, people)
    shared = all(set(names[test]) - {NONE} <= set(names[train]) for train, test in planned)
    return "people" if planned and shared else "random"
