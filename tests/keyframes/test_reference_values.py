"""Against values computed by the authors' own code."""

import json

import cv2
import numpy as np
import pytest

from handcue.cues.appearance.gist import gist
from handcue.cues.appearance.surf import surf
from handcue.cues.motion.lbp_top import lbp_top
from handcue.cues.motion.vlbp import vlbp
from handcue.keyframes import find_key_frames, image_entropy, select_key_frames
from handcue.keyframes.density_peaks import density_peaks


@pytest.fixture(scope="module")
def expected(shared):
    with np.load(shared / "reference" / "descriptors.npz") as arrays:
        return dict(arrays)


@pytest.fixture(scope="module")
def stack(shared):
    files = [shared / "reference" / "stack" / f"{index}.png" for index in range(5)]
    return np.stack([cv2.imread(str(file), cv2.IMREAD_GRAYSCALE) for file in files])


def test_key_frames_of_all_64_curves(shared):
    curves = json.loads((shared / "reference" / "key-frames.json").read_text())
    assert len(curves) == 64
    assert [select_key_frames(c["entropy"]).tolist() for c in curves] == [c["key_frames"] for c in curves]


def test_key_frames_and_clusters_of_figure_1(shared):
    found = find_key_frames(shared / "reference" / "figure1.avi")
    np.testing.assert_allclose(found.indices, [1, 8, 13, 19, 25], atol=1)
    assert density_peaks(found.entropy).clusters(5).tolist() == [0, 0, 1, 1, 1, 1, 1, 2, 3, 4]


def test_entropy(stack, expected):
    np.testing.assert_allclose([image_entropy(grey) for grey in stack], expected["entropy"], 0, 1e-9)


def test_lbp_top(stack, expected):
    np.testing.assert_allclose(lbp_top(stack[:, 60:140, 80:180], uniform=False), expected["lbp_top"], 0, 1e-9)


def test_vlbp(stack, expected):
    np.testing.assert_allclose(vlbp(stack[:, 60:140, 80:180]), expected["vlbp"], 0, 1e-9)


def test_surf(stack, expected):
    found = surf(stack[2])
    apart = np.linalg.norm(expected["surf_xy"][:, None] - found.points, axis=2)
    twin = apart.argmin(axis=1)
    assert np.mean(apart.min(axis=1) < 0.01) > 0.98
    assert len(found.points) < 1.05 * len(twin)
    assert np.median(np.abs(found.scales[twin] - expected["surf_scale"])) < 0.01
    assert np.median(np.sum(found.descriptors[twin] * expected["surf"], axis=1)) > 0.98


def test_gist(stack, expected):
    assert np.corrcoef(gist(stack[2, 56:184, 96:224]), expected["gist"])[0, 1] > 0.999
