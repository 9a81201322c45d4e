"""Described examples in, a judge of new descriptions out: fusion, SVM and rejection together."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from handcue.arrays import Array, blocks
from handcue.cues.cue import Cue
from handcue.learning.fusion import Fusion, typical_distances
from handcue.learning.rejection import Rejection
from handcue.learning.svm import Svm, evened, fit_least_squares, fit_pairwise

# For each cue, (clips, d) float32 with a row of NaN for a clip that lacks it.
Descriptions = Sequence[Array]

MOST_PROTOTYPES = 1500  # beyond this many examples, no kernel is computed among all of them
_MOST_TO_WEIGH = 600
_BLOCK = 500


@dataclass(frozen=True)
class Verdicts:
    scores: Array  # (clips, classes) from the SVM
    familiarity: Array  # (clips, classes) 0 to 1, by the nearest example of each class and of no class


@dataclass(frozen=True)
class Classifier:
    cues: Sequence[Cue]
    prototypes: Descriptions  # sorted by class
    labels: Array  # (prototypes,)
    fusion: Fusion
    svm: Svm
    rejection: Rejection
    nones: Descriptions | None = None  # examples of no class

    @classmethod
    def fit(
        cls,
        cues: Sequence[Cue],
        described: Descriptions,
        labels: Array,
        weigh: Callable[[Array, Array], Fusion],
        least_squares: bool,
        most_prototypes: int = MOST_PROTOTYPES,
        nones: Descriptions | None = None,
        recordings: Array | None = None,
    ) -> Classifier:
        """`labels` holds each of 0..k-1. Examples with the same number in `recordings` were cut from one."""
        chosen = even_sample(labels, most_prototypes)
        prototypes, known = take(described, chosen), labels[chosen]
        distances = distances_between(cues, prototypes, prototypes)
        # Repeats in one recording share its background, which would pass for the best cue of all.
        apart = np.unique(chosen if recordings is None else recordings[chosen], return_index=True)[1]
        apart.sort()
        few = apart[even_sample(known[apart], _MOST_TO_WEIGH)]
        among_few = distances[:, few[:, None], few]
        fusion = weigh(among_few, known[few])
        kernel = fusion.kernel(distances)
        if fusion.gammas is not None:
            np.fill_diagonal(
                kernel, fusion.weights.sum()
            )  # a clip is like itself even in a cue that it lacks
        classes = int(labels.max()) + 1
        if len(chosen) < len(labels):
            rows = (
                (fusion.kernel(distances_between(cues, take(described, block), prototypes)), labels[block])
                for block in blocks(len(labels), _BLOCK)
            )
            svm = fit_least_squares(kernel, rows, classes, fusion.cost)
        elif least_squares or classes == 1:
            svm = fit_least_squares(kernel, [(kernel, known)], classes, fusion.cost)
        else:
            svm = fit_pairwise(kernel, known, fusion.cost)
        if least_squares:
            svm = evened(svm, np.bincount(labels))
        rejection = Rejection.fit(distances, known, fusion.weights, cue_scales(cues, among_few))
        return cls(cues, prototypes, known, fusion, svm, rejection, nones)

    def judge(self, described: Descriptions) -> Verdicts:
        scores, familiarity = [], []
        firsts = np.searchsorted(self.labels, np.arange(self.svm.classes))
        for block in blocks(len(described[0]), _BLOCK):
            distances = distances_between(self.cues, take(described, block), self.prototypes)
            scores.append(self.svm.scores(self.fusion.kernel(distances)))
            novelty = np.minimum.reduceat(self.rejection.novelty(distances), firsts, axis=1)
            limit = self.rejection.limits(self.labels)
            if self.nones:  # a clip must also be nearer to a class than to these
                to_nones = self.rejection.novelty(
                    distances_between(self.cues, take(described, block), self.nones)
                )
                limit = np.clip(to_nones.min(axis=1, keepdims=True), 1e-3, limit)
            familiarity.append(1 / (1 + np.minimum(novelty / limit, 1e3) ** 6))
        return Verdicts(np.concatenate(scores), np.concatenate(familiarity))


def stack(rows: Iterable[Sequence[Array | None]], count: int) -> Descriptions:
    """The vectors of `count` clips, to each cue's matrix."""
    matrices: dict[int, Array] = {}
    for row, vectors in enumerate(rows):
        for cue, vector in enumerate(vectors):
            width = 1 if vector is None else len(vector)
            if cue not in matrices or matrices[cue].shape[1] < width:  # so far, no clip has shown this cue
                matrices[cue] = np.full((count, width), np.nan, np.float32)
            if vector is not None:
                matrices[cue][row] = vector
    return list(matrices.values())


def take(described: Descriptions, rows: Array | slice) -> Descriptions:
    return [matrix[rows] for matrix in described]


def distances_between(cues: Sequence[Cue], first: Descriptions, second: Descriptions) -> Array:
    """(cues, n, m) squared distances, NaN where either clip lacks the cue."""
    distances = np.full((len(cues), len(first[0]), len(second[0])), np.nan, np.float32)
    for table, cue, rows, columns in zip(distances, cues, first, second, strict=True):
        has_row, has_column = ~np.isnan(rows[:, 0]), ~np.isnan(columns[:, 0])
        if has_row.any() and has_column.any():
            table[has_row] = cue.distances(rows[has_row], columns)
            table[:, ~has_column] = np.nan
    return distances


def cue_scales(cues: Sequence[Cue], distances: Array) -> Array:
    """(cues,) the squared distance to expect between two takes of one gesture."""
    typical = typical_distances(distances)
    return np.array([cue.spread or median / 2 for cue, median in zip(cues, typical, strict=True)])


def even_sample(labels: Array, most: int) -> Array:
    """Indices of about `most` examples or fewer, as many of each class as can be, sorted by class."""
    members = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    sizes = np.array([len(indices) for indices in members])
    quota = sizes.max()
    while quota > 1 and np.minimum(sizes, quota).sum() > most:
        quota -= 1
    return np.concatenate(
        [m[np.linspace(0, len(m) - 1, min(len(m), quota)).round().astype(int)] for m in members]
    )
