import tracemalloc
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform

from handcue.errors import HandcueError
from handcue.keyframes import (
    KERNELS,
    SELECTORS,
    extraction,
    find_key_frames,
    image_entropy,
    select_key_frames,
)
from handcue.keyframes.density_peaks import density_peaks
from handcue.keyframes.entropy import extrema

curves = st.lists(st.floats(0, 8) | st.sampled_from([0.0, 4.0, 8.0]), min_size=1, max_size=60).map(np.array)


def check_against_all_pairs(curve, kernel):
    """Equations 6 to 8 as the paper writes them."""
    peaks = density_peaks(curve, kernel)
    pairs = pdist(np.column_stack([peaks.frames, curve[peaks.frames]]))
    cutoff = np.sort(pairs)[max(1, int(0.2 * len(pairs) + 0.5)) - 1]
    closeness = np.exp(-((pairs / cutoff) ** 2)) if kernel == "gaussian" else 1.0 * (pairs < cutoff)
    np.testing.assert_allclose(peaks.density, squareform(closeness).sum(axis=1), 1e-11, 1e-12)
    order, table = np.argsort(-peaks.density, kind="stable"), squareform(pairs)
    nearest = [table[point, order[:rank]].min() for rank, point in enumerate(order) if rank]
    np.testing.assert_allclose(peaks.separation[order[1:]], nearest, 1e-12)
    np.testing.assert_allclose(table[order[1:], peaks.parent[order[1:]]], nearest, 1e-12)
    assert peaks.centres(1) == order[0]


@given(curves.filter(lambda curve: len(curve) > 1), st.sampled_from(KERNELS))
def test_short_curves_cluster_as_with_all_pairs(curve, kernel):
    check_against_all_pairs(curve, kernel)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("length", "spread"), [(800, 8), (2000, 0.01), (2000, 8)])
def test_long_curves_cluster_as_with_all_pairs(length, spread, kernel):
    check_against_all_pairs(np.random.default_rng(length).uniform(0, spread, length), kernel)


@pytest.mark.parametrize("kernel", KERNELS)
def test_an_hour_of_noise_is_clustered_in_little_memory(kernel):
    curve = np.random.default_rng(0).uniform(7, 7.1, 60 * 60 * 30)
    tracemalloc.start()
    chosen = select_key_frames(curve, kernel=kernel)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(chosen) == 5
    assert peak < 100e6  # all pairs would take 40 GB


@given(curves, st.integers(1, 12), st.sampled_from(SELECTORS), st.sampled_from(KERNELS))
def test_every_selector_gives_distinct_frames_in_order(curve, count, selector, kernel):
    chosen = select_key_frames(curve, count, selector, kernel).tolist()
    assert len(chosen) == (len(curve) if selector == "all" else min(count, len(curve)))
    assert chosen == sorted(set(chosen) & set(range(len(curve))))


@pytest.mark.parametrize("curve", [np.full(41, 3.0), np.linspace(1, 7, 41), np.linspace(7, 1, 41)])
def test_a_curve_without_extrema_gives_even_frames(curve):
    assert select_key_frames(curve).tolist() == [0, 10, 20, 30, 40]


@pytest.mark.parametrize("selector", ["density-peaks", "k-means", "dbscan", "optics"])
def test_each_burst_of_extrema_gets_a_key_frame(selector):
    curve = np.full(90, 4.0)
    for start in (1, 42, 84):
        curve[start : start + 5] += [0.1, -0.1, 0.1, -0.1, 0.1]
    np.testing.assert_allclose(select_key_frames(curve, 3, selector), [3, 44, 86], atol=2)


def test_extrema_are_strict_and_include_the_ends():
    assert extrema(np.array([1, 2, 1, 3, 3, 2, 0, 1.0])).tolist() == [0, 1, 2, 6, 7]


def test_entropy_pools_the_channels():
    assert image_entropy(np.zeros((4, 4, 3), np.uint8)) == 0
    assert image_entropy(np.full((4, 4, 3), (1, 2, 3), np.uint8)) == pytest.approx(np.log2(3))
    assert image_entropy(np.arange(256, dtype=np.uint8).reshape(16, 16)) == 8


@pytest.mark.parametrize(
    "arguments",
    [([],), ([1, np.nan],), ([1, 9],), ([1], 0), ([1], 2.5), ([1], 5, "best"), ([1], 5, "even", "box")],
)
def test_bad_arguments(arguments):
    with pytest.raises(HandcueError):
        select_key_frames(*arguments)


@pytest.mark.parametrize("kept_pixels", [0, 10**6])
def test_short_and_long_clips_give_the_chosen_frames(monkeypatch, kept_pixels):
    monkeypatch.setattr(extraction, "KEPT_PIXELS", kept_pixels)
    clip = np.random.default_rng(0).integers(0, 256, (30, 16, 16, 3), np.uint8)
    found = find_key_frames(clip, 4, fps=10)
    np.testing.assert_array_equal([frame.rgb() for frame in found.frames()], clip[found.indices])
    np.testing.assert_allclose(found.times, found.indices / 10)


@pytest.mark.parametrize(("kept_pixels", "passes"), [(30 * 16 * 12, 1), (30 * 16 * 12 - 1, 2)])
def test_a_clip_is_read_again_only_if_its_shrunk_frames_do_not_fit(monkeypatch, kept_pixels, passes):
    clip = np.random.default_rng(0).integers(0, 256, (30, 48, 64, 3), np.uint8)
    whole = find_key_frames(clip, 4)
    expected = [frame.rgb(16) for frame in whole.frames()]
    reader = Mock(wraps=extraction.read_frames)
    monkeypatch.setattr(extraction, "read_frames", reader)
    monkeypatch.setattr(extraction, "KEPT_PIXELS", kept_pixels)
    found = find_key_frames(clip, 4, longest=16)
    np.testing.assert_array_equal(found.indices, whole.indices)
    np.testing.assert_array_equal([frame.rgb() for frame in found.frames()], expected)
    assert reader.call_count == passes
