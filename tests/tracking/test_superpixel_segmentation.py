"""SLIC, texture merging and mean shift."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from handcue.tracking.superpixel import ctm
from handcue.tracking.superpixel.mean_shift import mean_shift, nearest
from handcue.tracking.superpixel.slic import mean_by_label, slic

SEEDS = st.integers(0, 10_000)


def two_colours(seed):
    """A noisy disc on a noisy ground, and the disc's mask."""
    random = np.random.default_rng(seed)
    rows, columns = np.ogrid[:48, :60]
    disc = np.hypot(rows - random.uniform(18, 30), columns - random.uniform(18, 42)) < 13
    picture = np.where(disc[..., None], (150, 160, 105), (80, 120, 140)) + random.normal(0, 2, (48, 60, 3))
    return picture.astype(np.uint8), disc


@given(SEEDS)
def test_superpixels_are_small_and_keep_to_one_side_of_an_edge(seed):
    picture, disc = two_colours(seed)
    labels = slic(picture, 5)
    assert np.mean((mean_by_label(labels, disc) > 0.5)[labels] == disc) > 0.995
    assert np.bincount(labels.ravel()).max() < 4 * 5**2


@given(SEEDS)
def test_merging_textures_recovers_the_objects(seed):
    picture, disc = two_colours(seed)
    within = np.ones(disc.shape, bool)
    within[:2] = False
    segments = ctm.merge_textures(picture, slic(picture, 5), within)
    assert not segments[~within].any()
    assert len(np.unique(segments)) < 25  # of about 100 superpixels
    assert np.mean((mean_by_label(segments, disc) > 0.5)[segments] == disc) > 0.97


@given(SEEDS, st.integers(2, 60))
def test_coding_length_is_the_published_formula(seed, count):
    size, total = ctm.DIMENSIONS, 100.0
    vectors = np.random.default_rng(seed).normal(5, 20, (count, size))
    mean, covariance = vectors.mean(0), np.cov(vectors.T, bias=True)
    expected = (
        (count + size) / 2 * np.log2(np.linalg.det(np.eye(size) + size / ctm.DISTORTION**2 * covariance))
        + size / 2 * np.log2(1 + mean @ mean / ctm.DISTORTION**2)
        - count * np.log2(count / total)
    )
    extended = np.column_stack([vectors, np.ones(count)])
    assert np.isclose(ctm.coding_length(extended.T @ extended, total), expected)


@given(SEEDS, st.integers(1, 5))
def test_mean_shift_finds_each_blob_once(seed, blobs):
    centres = 3 * np.eye(5, dtype=np.float32)[:blobs]
    noise = np.random.default_rng(seed).normal(0, 0.1, (40 * blobs, 5))
    modes = mean_shift((np.repeat(centres, 40, 0) + noise).astype(np.float32), 0.6)
    assert len(modes) == blobs
    assert nearest(centres, modes)[1].max() < 0.1
