"""Finding the takes that were filed under the wrong gesture, and not those that they make look odd."""

import numpy as np

from handcue.arrays import Array
from handcue.learning.classifier import Descriptions, cue_scales, distances_between
from handcue.learning.rejection import Rejection
from handcue.recognizer.recipes import Recipe
from handcue.threads import one_thread

_NEARER = 0.72  # a misfiled take's distance from another gesture is under this share of that from its own
_NEAR = 1.5  # and under this many times the usual distance between takes of one gesture


@one_thread()
def misfiled_takes(recipe: Recipe, described: Descriptions, labels: Array) -> dict[int, int]:
    """Each misfiled take's true class. `labels` count from 0.

    The worst is put right before the others are judged again, since it casts doubt on its neighbours.
    """
    cues, labels, each = recipe.cues(), labels.copy(), np.arange(len(labels))
    distances = distances_between(cues, described, described)
    # Not the weights that were learnt: among a few takes, those bend to excuse the wrong one.
    novelty = Rejection(recipe.prior_weights(), cue_scales(cues, distances), 1).novelty(distances)
    np.fill_diagonal(novelty, np.inf)
    found: dict[int, int] = {}
    while True:
        to_class = np.column_stack([_to_nearest(novelty[:, labels == k]) for k in range(labels.max() + 1)])
        best, to_best, to_own = to_class.argmin(axis=1), to_class.min(axis=1), to_class[each, labels]
        # A gesture's only take has nothing to differ from.
        suspects = np.flatnonzero(np.isfinite(to_own) & (to_best < np.minimum(_NEARER * to_own, _NEAR)))
        if not (new := [take for take in suspects.tolist() if take not in found]):
            return found
        worst = new[(to_best[new] / to_own[new]).argmin()]
        found[worst] = labels[worst] = int(best[worst])


def _to_nearest(novelty: Array) -> Array:
    """(n, m) to (n,): the mean over the two nearest, so that one odd take attracts no other."""
    nearest, second = np.sort(np.pad(novelty, ((0, 0), (0, 1)), constant_values=np.inf), axis=1)[:, :2].T
    return (nearest + np.where(np.isfinite(second), second, nearest)) / 2
