"""Weights of cues from their validation accuracies: equations 9 and 10 of Tang et al."""

import numpy as np
from numpy.typing import ArrayLike

from handcue.arrays import Array


def accuracy_weights(percent: ArrayLike) -> Array:
    """Whole numbers from 1, for the worst cue, to 10. Accuracies of 92.37 and 68.94 give 8 and 1."""
    accuracies = np.asarray(percent, np.float64)
    lead = accuracies - accuracies.min()
    if not lead.any():  # the equations divide by zero here
        return np.ones(len(accuracies), int)
    tenths = lead / ((100 - accuracies.min()) / 10)
    stretched = tenths * (_round(tenths).max() - 1) / tenths.max() + 1
    # A lead of under half a tenth would leave the better cue with 0.
    return np.maximum(_round(stretched), 1)


def _round(values: Array) -> Array:
    """Halves go up, as in the authors' MATLAB."""
    return np.floor(values + 0.5).astype(int)
