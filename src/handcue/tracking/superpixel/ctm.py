"""Compression-based texture merging (Yang, Wright, Ma and Sastry, 2008)."""

import numpy as np
from numba import njit
from numpy.lib.stride_tricks import sliding_window_view

from handcue.arrays import Array
from handcue.tracking.superpixel.slic import CHROMA_GAIN

WINDOW = 3
DIMENSIONS = 8
DISTORTION = 15.0  # in grey levels; more gives fewer, larger segments


def merge_textures(picture: Array, labels: Array, within: Array) -> Array:
    """Merge the superpixels under the mask `within` into segments, counted from 1; 0 lies outside."""
    _, members = np.unique(labels[within], return_inverse=True)
    numbered = np.full(labels.shape, -1)
    numbered[within] = members
    segments = np.zeros(labels.shape, np.int32)
    moments = _moments(_textures(picture, within), members)
    segments[within] = 1 + _merge_greedily(moments, _adjacency(numbered))[members]
    return segments


def _textures(picture: Array, within: Array) -> Array:
    """(pixels, DIMENSIONS) the window round each pixel, on its principal axes."""
    margin = WINDOW // 2
    colours = picture * np.array([1, CHROMA_GAIN, CHROMA_GAIN], np.float32)
    padded = np.pad(colours, ((margin, margin), (margin, margin), (0, 0)), "edge")
    windows = sliding_window_view(padded, (WINDOW, WINDOW), (0, 1))[within].reshape(-1, 3 * WINDOW**2)
    windows = (windows - windows.mean(0)) / WINDOW
    return windows @ np.linalg.eigh(windows.T @ windows)[1][:, -DIMENSIONS:]


def _adjacency(numbered: Array) -> Array:
    touching = np.zeros((numbered.max() + 2,) * 2, bool)  # index -1, outside the mask, lands in a spare row
    touching[numbered[1:], numbered[:-1]] = touching[numbered[:, 1:], numbered[:, :-1]] = True
    np.fill_diagonal(touching, False)
    return (touching | touching.T)[:-1, :-1].copy()


@njit(cache=True, fastmath=True)
def _moments(vectors: Array, members: Array) -> Array:
    """Per superpixel, the sum of v v' with a 1 appended to v: count, sum and scatter, which all add up."""
    size = vectors.shape[1]
    moments = np.zeros((members.max() + 1, size + 1, size + 1))
    for pixel, member in enumerate(members):
        moments[member, size, size] += 1
        for i in range(size):
            moments[member, size, i] += vectors[pixel, i]
            for j in range(i + 1):
                moments[member, i, j] += vectors[pixel, i] * vectors[pixel, j]
    return moments


@njit(cache=True, fastmath=True)
def coding_length(moments: Array, total: float) -> float:
    """Bits to code one segment's vectors, out of `total`, to within DISTORTION."""
    size = len(moments) - 1
    count = moments[size, size]
    mean = moments[size, :size] / count
    # Cholesky in place: LAPACK's call overhead would dwarf an 8 x 8 determinant.
    factor = np.empty((size, size))
    determinant = 1.0
    for i in range(size):
        for j in range(i + 1):
            value = (i == j) + size / DISTORTION**2 * (moments[i, j] / count - mean[i] * mean[j])
            for k in range(j):
                value -= factor[i, k] * factor[j, k]
            factor[i, j] = np.sqrt(value) if i == j else value / factor[j, j]
        determinant *= factor[i, i] ** 2
    return (
        (count + size) / 2 * np.log2(determinant)
        + size / 2 * np.log2(1 + (mean * mean).sum() / DISTORTION**2)
        - count * np.log2(count / total)
    )


@njit(cache=True)
def _merge_greedily(moments: Array, touching: Array) -> Array:
    """The segment of each superpixel, once no merge of neighbours shortens the code."""
    count = len(moments)
    total = moments[:, -1, -1].sum()
    owners = np.arange(count)
    lengths = np.array([coding_length(moments[i], total) for i in range(count)])
    savings = np.zeros((count, count))
    stale = np.ones(count, np.bool_)
    while True:
        best, kept, gone = 0.0, 0, 0
        for i in range(count):
            for j in range(i if owners[i] == i else 0):
                if touching[i, j]:
                    if stale[i] or stale[j]:
                        merged = coding_length(moments[i] + moments[j], total)
                        savings[i, j] = lengths[i] + lengths[j] - merged
                    if savings[i, j] > best:
                        best, kept, gone = savings[i, j], j, i
        if best == 0:
            return owners
        for i in range(count):
            stale[i] = i == kept
            touching[kept, i] = touching[i, kept] = i != kept and (touching[kept, i] or touching[gone, i])
            if owners[i] == gone:
                owners[i] = kept
        for i in range(count):
            touching[gone, i] = touching[i, gone] = False
        moments[kept] += moments[gone]
        lengths[kept] += lengths[gone] - best
