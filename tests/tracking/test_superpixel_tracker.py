import tracemalloc

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.scenes import (
    BROWN,
    DARK,
    LIGHT,
    box_at,
    circle,
    draw_face,
    draw_hand,
    film,
    on_hand,
    room,
    through,
)

from handcue.errors import ClipError
from handcue.tracking.superpixel import SuperpixelTracker, clip, track_superpixels
from handcue.video import read_frames

PATH = circle()
FRAMES = film(PATH)


@pytest.mark.parametrize("skin", [LIGHT, BROWN, DARK])
def test_finds_the_hand_and_keeps_off_forearm_and_face(skin):
    frames = film(PATH, skin, behind=lambda canvas, index: draw_face(canvas, (62, 36), skin))
    assert on_hand(track_superpixels(frames).centres, PATH).mean() > 0.95


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_the_arm_may_come_from_any_side(turns):
    path, (height, width) = PATH, FRAMES[0].shape[:2]
    for _ in range(turns):
        path, height, width = np.stack([path[:, 1], width - 1 - path[:, 0]], 1), width, height
    frames = [np.ascontiguousarray(np.rot90(frame, turns)) for frame in FRAMES]
    assert on_hand(track_superpixels(frames).centres, path).mean() > 0.95


def test_follows_the_hand_and_not_a_panning_camera():
    wide, frames = room(size=(240, 120)), []
    for index, centre in enumerate(PATH):
        frames.append(wide[:, index : index + 160].copy())
        draw_hand(frames[-1], centre)
    assert on_hand(track_superpixels(frames).centres, PATH).mean() > 0.95


def test_a_still_start_is_filled_in_and_an_empty_one_is_not():
    resting = np.concatenate([np.repeat(PATH[:1], 40, 0), PATH])
    track = track_superpixels(film(resting))
    assert track.states[0] == "resting"
    assert on_hand(track.centres, resting).all()

    entering = through((0, 60, 160), (40, 60, 160), (55, 60, 50), (75, 110, 60))
    track = track_superpixels(film(entering))
    assert np.isnan(track.boxes[:40]).all()
    assert on_hand(track.centres, entering)[52:].all()


@pytest.mark.parametrize("count", [1, 2, 30])
def test_nothing_moving_gives_no_boxes(count):
    track = track_superpixels(film(np.repeat(PATH[:1], count, 0)))
    assert track.boxes.shape == (count, 1, 4)
    assert np.isnan(track.boxes).all()
    assert set(track.states) == {"waiting"}


def test_a_change_of_exposure_is_no_motion():
    frames = [(FRAMES[0] * gain).astype(np.uint8) for gain in np.linspace(1, 0.7, 30)]
    assert np.isnan(track_superpixels(frames).boxes).all()


def test_boxes_are_in_pixels_of_the_source():
    large = [cv2.resize(frame, None, fx=5, fy=5) for frame in FRAMES[:20]]
    track = track_superpixels(large, np.multiply(box_at(PATH[0]), 5))
    assert track.size == (800, 600)
    assert np.allclose(track.boxes[0, 0], np.multiply(box_at(PATH[0]), 5))
    assert on_hand(track.centres / 5, PATH[:20]).all()


def test_the_same_input_gives_the_same_track():
    first, second = track_superpixels(FRAMES), track_superpixels(FRAMES)
    assert np.array_equal(first.boxes, second.boxes)
    assert np.array_equal(first.confidence, second.confidence)


def test_streaming_starts_on_any_frame_and_agrees_with_a_clip():
    start, *rest = list(read_frames(FRAMES))[10:]
    tracker = SuperpixelTracker(start, box_at(PATH[10]))
    estimates = [tracker.push(frame) for frame in rest]
    assert [estimate.index for estimate in estimates] == list(range(11, len(FRAMES)))
    whole = track_superpixels(FRAMES[10:], box_at(PATH[10]))
    assert np.allclose([estimate.box for estimate in estimates], whole.boxes[1:, 0], atol=0.5)
    assert on_hand(whole.centres, PATH[10:]).all()


def test_memory_does_not_grow_with_the_frames(monkeypatch):
    def peak(laps):
        tracemalloc.start()
        track = track_superpixels(FRAMES * laps)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert on_hand(track.centres, np.tile(PATH, (laps, 1))).all()
        return most

    monkeypatch.setattr(clip, "WINDOW", 40)
    track_superpixels(FRAMES)
    assert peak(4) < 1.2 * peak(1)


@pytest.mark.parametrize("box", [None, box_at(PATH[0])])
def test_grey_video_is_refused(box):
    grey = [np.repeat(frame[..., 2:], 3, 2) for frame in FRAMES]
    with pytest.raises(ClipError, match=r"array of frames: .*grey"):
        track_superpixels(grey, box)


@pytest.mark.parametrize(
    ("box", "cause"),
    [
        ((160, 10, 20, 20), "outside the 160x120 picture"),
        ((-30, 10, 20, 20), "outside"),
        ((10, 10, 0, 20), "above 0"),
        ((10, np.nan, 20, 20), "four numbers"),
        ((10, 10, 20), "four numbers"),
    ],
)
def test_a_bad_box_is_refused(box, cause):
    with pytest.raises(ClipError, match=cause):
        track_superpixels(FRAMES, box)


@settings(max_examples=25)
@given(
    width=st.integers(16, 300),
    height=st.integers(16, 300),
    seed=st.integers(0, 999),
    box=st.none() | st.tuples(st.floats(0, 0.95), st.floats(0, 0.95), st.floats(0.01, 2), st.floats(0.01, 2)),
)
def test_any_pictures_and_box_give_a_sound_track(width, height, seed, box):
    blotches = np.random.default_rng(seed).integers(0, 256, (8, 4, 4, 3), np.uint8)
    frames = [cv2.resize(frame, (width, height)) for frame in blotches]
    track = track_superpixels(frames, box and np.multiply(box, (width, height) * 2))
    seen = ~np.isnan(track.centres[:, 0])
    assert len(track.times) == len(frames)
    assert ((track.confidence >= 0) & (track.confidence <= 1)).all()
    assert (track.boxes[seen, 0, 2:] > 0).all()
    assert (np.abs(track.centres[seen] / (width, height) - 0.5) < 0.6).all()


def test_the_vot_hand_from_its_first_box(shared):
    truth = np.loadtxt(shared / "data/vot-hand/groundtruth.txt", delimiter=",")
    track = track_superpixels(shared / "data/vot-hand/frames", truth[0])
    assert np.mean(np.hypot(*(track.centres - truth[:, :2] - truth[:, 2:] / 2).T) <= 20) >= 0.8
