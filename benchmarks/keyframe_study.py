"""Many settings of the key-frame method on one data set, with each costly step done once.

Clips are decoded once and described once for each choice of frames. Each draw then learns its own
vocabulary, weights and SVM from its training clips, with the recipe's own code.
"""

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

import numpy as np

from handcue.arrays import Array
from handcue.datasets import NONE, read_dataset
from handcue.errors import HandcueError
from handcue.evaluation.protocols import splits
from handcue.keyframes import image_entropy, select_key_frames
from handcue.learning.svm import fit_pairwise
from handcue.recognizer.recipes.keyframe_fusion import LONGEST_SIDE, NO_CUE, KeyframeFusion, stack_frames
from handcue.video import Clip, read_frames


def parts(recipe: KeyframeFusion) -> list[KeyframeFusion]:
    """The recipe's cues, each as a recipe of its own."""
    if NO_CUE in (recipe.appearance, recipe.motion):
        return [recipe]
    return [replace(recipe, motion=NO_CUE), replace(recipe, appearance=NO_CUE)]


def _observer(part: KeyframeFusion) -> KeyframeFusion:
    """The vocabulary's size does not change what is observed."""
    return replace(part, words=1)


class Study:
    def __init__(self, data: str, recipes: Iterable[KeyframeFusion], draws: int) -> None:
        examples = [example for example in read_dataset(data) if example.label != NONE]
        names = [example.label for example in examples]
        self.labels = np.unique(names, return_inverse=True)[1]
        self.splits = splits("random", names, [example.person for example in examples], draws)
        if not self.splits:
            raise HandcueError(f"{data}: needs two gestures, with two clips each")
        self._observations, self._seconds = defaultdict(list), defaultdict(list)
        self._distances = cache(self._distances_of)
        observers = dict.fromkeys(_observer(part) for recipe in recipes for part in parts(recipe))
        for example in examples:
            self._observe(example.clip, observers)

    def accuracies(self, recipe: KeyframeFusion) -> Array:
        """Percent, for each draw."""
        scores = []
        for draw, (train, test) in enumerate(self.splits):
            distances = np.stack([self._distances(part, draw) for part in parts(recipe)])
            fusion = recipe.weigh(distances[:, train], self.labels[train])
            kernel = fusion.kernel(distances)
            svm = fit_pairwise(kernel[train], self.labels[train], fusion.cost)
            scores.append(100 * np.mean(svm.scores(kernel[test]).argmax(axis=1) == self.labels[test]))
        return np.array(scores)

    def describing_ms(self, recipe: KeyframeFusion) -> float:
        """The median clip's CPU time for its descriptors."""
        return 1000 * sum(np.median(self._seconds[_observer(part)]) for part in parts(recipe))

    def forget_distances(self) -> None:
        self._distances.cache_clear()

    def _observe(self, clip: Clip, observers: Iterable[KeyframeFusion]) -> None:
        measured = [(image_entropy(frame.rgb()), frame.rgb(LONGEST_SIDE)) for frame in read_frames(clip)]
        entropy, pictures = zip(*measured, strict=True)

        @cache
        def key_frames(count: int, selector: str, kernel: str) -> Array:
            chosen = select_key_frames(entropy, count, selector, kernel)
            return stack_frames([pictures[index] for index in chosen], count)

        for observer in observers:
            frames = key_frames(observer.key_frames, observer.selector, observer.kernel)
            (cue,) = observer.cues()
            start = time.process_time()
            self._observations[observer].append(cue.extract(frames))
            self._seconds[observer].append(time.process_time() - start)

    def _distances_of(self, part: KeyframeFusion, draw: int) -> Array:
        """(clips, training clips), for the clips that this draw uses."""
        (cue,), observations = part.cues(), self._observations[_observer(part)]
        train, test = self.splits[draw]
        learnt = cue.learn([observations[index] for index in train], self.labels[train])
        used = np.concatenate([train, test])
        vectors = np.stack([cue.describe(observations[index], learnt) for index in used])
        distances = np.zeros((len(observations), len(train)), np.float32)
        distances[used] = cue.distances(vectors, vectors[: len(train)])
        return distances
