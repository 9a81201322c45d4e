import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from handcue.cues.appearance.clbp import clbp
from handcue.cues.appearance.gist import gist
from handcue.cues.appearance.hog import hog
from handcue.cues.appearance.hsv import hsv
from handcue.cues.appearance.lbp import lbp
from handcue.cues.appearance.rootsift import rootsift
from handcue.cues.appearance.surf import surf
from handcue.cues.motion.lbp_top import lbp_top
from handcue.cues.motion.sift3d import sift3d
from handcue.cues.motion.vlbp import vlbp
from handcue.cues.vocabulary import learn_vocabulary, word_shares
from handcue.learning.accuracy_weights import accuracy_weights

seeds = st.integers(0, 10**6)


def noise(seed, *shape, below=256):
    return np.random.default_rng(seed).integers(0, below, shape, np.uint8)


def spot(x, y, sigma=5, size=(160, 120)):
    rows, columns = np.ogrid[: size[1], : size[0]]
    return (40 + 180 * np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / (2 * sigma**2))).astype(np.uint8)


@pytest.mark.parametrize("find", [surf, rootsift])
def test_a_spot_is_found_and_looks_the_same_elsewhere(find):
    looks = []
    for place in ((60, 52), (92, 68)):
        found = find(spot(*place))
        apart = np.linalg.norm(found.points - place, axis=1)
        assert apart.min() < 1.5
        looks.append(found.descriptors[apart.argmin()])
    assert looks[0] @ looks[1] == pytest.approx(1, abs=0.01)


def test_surf_scale_follows_the_size_of_the_spot():
    for sigma in (3, 6, 12):
        found = surf(spot(160, 120, sigma, (320, 240)))
        central = np.linalg.norm(found.points - (160, 120), axis=1).argmin()
        assert found.scales[central] == pytest.approx(0.7 * sigma, rel=0.1)


@given(seeds, st.integers(1, 90), st.integers(1, 90))
def test_surf_points_lie_inside_any_picture(seed, width, height):
    found = surf(noise(seed, height, width))
    assert found.descriptors.shape == (len(found.points), 64)
    assert ((found.points > 0) & (found.points < (width, height))).all()
    np.testing.assert_allclose(np.linalg.norm(found.descriptors, axis=1), 1, 1e-4)


@given(seeds, st.integers(1, 6))
def test_binary_patterns_ignore_brightness_and_contrast(seed, frames):
    dim = noise(seed, frames, 12, 14, below=100)
    bright = 2 * dim + 30
    assert lbp_top(dim).shape == (3, 59)
    np.testing.assert_allclose(lbp_top(dim).sum(axis=1), 1)
    for describe in (lbp_top, vlbp, lambda volume: lbp(volume[0]), lambda volume: clbp(volume[0])):
        np.testing.assert_array_equal(describe(dim), describe(bright))


@given(seeds)
def test_clbp_ignores_quarter_turns(seed):
    grey = noise(seed, 20, 20)
    np.testing.assert_array_equal(clbp(grey, cells=1), clbp(np.rot90(grey), cells=1))


def test_hog_and_gist_see_the_direction_of_stripes():
    upright = np.tile((128 + 100 * np.sin(np.arange(128) * 0.8)).astype(np.uint8), (128, 1))
    lying = np.ascontiguousarray(upright.T)
    assert hog(upright).reshape(49, 9, 4).sum(axis=(0, 2)).argmax() == 0
    assert hog(lying).reshape(49, 9, 4).sum(axis=(0, 2)).argmax() in (4, 5)
    assert [gist(grey).reshape(4, 8, 16).sum(axis=(0, 2)).argmax() for grey in (upright, lying)] == [0, 4]


def test_hsv_counts_each_colour_in_its_cell():
    picture = np.zeros((8, 8, 3), np.uint8)
    picture[:4, 4:] = (0, 0, 255)
    counts = hsv(picture, cells=2).reshape(2, 2, 8, 3, 3)
    assert counts[0, 1, 5, 2, 2] == counts[1, 0, 0, 0, 0] == 16


def test_sift3d_is_seeded_follows_the_motion_and_sees_its_direction():
    def moving(step):
        return np.stack([spot(32 + step * t, 24, 3, (64, 48)) for t in range(-2, 3)])

    def mean_look(volume, seed):
        return sift3d(volume, seed=seed)[2].descriptors.mean(axis=0)

    found = sift3d(moving(4))
    assert [features.descriptors.shape for features in found] == [(40, 640)] * 5
    assert np.abs(found[2].points - (32, 24)).max() < 16
    np.testing.assert_array_equal(found[2].descriptors, sift3d(moving(4))[2].descriptors)
    right, again, left = mean_look(moving(4), 0), mean_look(moving(4), 1), mean_look(moving(-4), 1)
    assert cv2.norm(right, again) < cv2.norm(right, left) / 2


def test_words_are_the_centres_of_clusters():
    centres = np.array([[0, 0], [3, 0]], np.float32)
    descriptors = np.repeat(centres, 50, axis=0) + np.random.default_rng(0).normal(0, 0.05, (100, 2))
    vocabulary = learn_vocabulary(descriptors, 2)
    np.testing.assert_allclose(word_shares(centres, vocabulary) @ vocabulary, centres, atol=0.05)


def test_a_vocabulary_has_no_more_words_than_distinct_descriptors():
    assert learn_vocabulary(np.tile(np.eye(3), (10, 1)), 64).shape == (3, 3)


@pytest.mark.parametrize(
    ("accuracies", "weights"),
    [
        ((92.37, 68.94), [8, 1]),
        ((68.94, 92.37), [1, 8]),
        ((70, 69), [1, 1]),
        ((100, 100), [1, 1]),
        ((100, 0), [10, 1]),
        ((85, 80), [3, 1]),
        ((90, 70, 50), [8, 5, 1]),
    ],
)
def test_weights_from_accuracies(accuracies, weights):
    assert accuracy_weights(accuracies).tolist() == weights


@given(st.lists(st.integers(0, 10_000), min_size=1, max_size=4))
def test_a_better_cue_never_weighs_less(hundredths):
    weights = accuracy_weights(np.sort(hundredths) / 100)
    assert weights[0] == 1
    assert weights[-1] <= 10
    assert (np.diff(weights) >= 0).all()
