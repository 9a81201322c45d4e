"""The networks on poor pictures, and in 8 bits."""

import cv2
import numpy as np
import pytest

from handcue.demo import render_gesture
from handcue.tracking.landmarks import networks, track_landmarks
from handcue.tracking.landmarks.conditioning import colourings, conditioned
from handcue.tracking.landmarks.crop import Crop
from handcue.video import as_frame

CAMERAS = {
    "dim": lambda clip: clip // 5,
    "noisy": lambda clip: np.clip(clip + np.random.default_rng(0).normal(0, 20, clip.shape), 0, 255),
    "grey": lambda clip: clip.mean(axis=-1, keepdims=True).repeat(3, axis=-1),
}


@pytest.fixture(scope="module")
def clip():
    return render_gesture("victory", 4, fps=15)


@pytest.mark.parametrize("camera", CAMERAS)
def test_a_poor_camera_gives_nearly_the_same_landmarks(clip, camera):
    clean, poor = (track_landmarks(each, 15) for each in (clip, CAMERAS[camera](clip).astype(np.uint8)))
    errors = np.linalg.norm(clean.landmarks[:, 0] - poor.landmarks[:, 0], axis=-1).mean(axis=1)
    assert np.median(errors) < 4  # pixels; NaN if the hand is ever missed


def test_a_good_picture_is_left_alone():
    picture = cv2.resize(np.random.default_rng(0).integers(90, 255, (4, 4, 3), np.uint8), (128, 128))
    (shown,) = colourings(conditioned(picture, 1.0))
    assert shown is picture


def outputs(name, picture):
    """Of the float network, and of the one in 8 bits."""
    files = networks.weights_folder() / name, networks.weights_folder() / "int8" / name
    return [networks.Network(file.read_bytes(), picture.shape[1::-1])(picture) for file in files]


def test_8_bits_move_landmarks_by_little(clip):
    points = track_landmarks(clip, 15).landmarks[len(clip) // 2, 0] / max(clip.shape[1:3])
    picture = Crop.around_landmarks(points).cut(as_frame(clip[len(clip) // 2], 0, 0), networks.LANDMARK_SIDE)
    exact, rounded = outputs(networks.LANDMARKS, picture)
    assert min(exact[1], rounded[1]) > 0.9
    assert 0 < np.abs(exact[0] - rounded[0]).mean() < 1.5  # of the crop's 224 pixels


def test_8_bits_find_the_same_palm(clip):
    (_, exact), (_, rounded) = outputs(
        networks.PALMS, cv2.resize(clip[len(clip) // 2, :, 40:280], (192, 192))
    )
    assert exact.max() > 0
    assert 0 < np.abs(exact - rounded)[exact > 0].max() < 0.5
