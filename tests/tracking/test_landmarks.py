import numpy as np
import pytest

from handcue.demo import render_empty_room, render_gesture, render_stream
from handcue.hands.geometry import palm_centre
from handcue.tracking.landmarks import search, track_landmarks
from handcue.tracking.landmarks.conditioning import as_silhouette
from handcue.tracking.observer import Observer
from handcue.video import read_frames


def test_the_hand_is_followed_mostly_without_the_networks():
    stream = render_stream(["clockwise", "left"], seed=3)
    track = track_landmarks(list(stream.frames()))
    errors = np.linalg.norm(palm_centre(track.landmarks[:, 0]) - stream.palm_centres, axis=1)
    assert np.mean(errors < 10) > 0.95
    assert 0 < track.states.count("key") < len(track.states) / 3


def test_a_still_scene_costs_only_the_first_searches(monkeypatch):
    searches, find_palms = [], search.find_palms
    monkeypatch.setattr(search, "find_palms", lambda *given: searches.append(1) or find_palms(*given))
    room = next(iter(render_empty_room(1, 0, (320, 240), 30)))
    assert set(track_landmarks([room] * 90).states) == {"absent"}
    assert len(searches) == 3  # two sizes, and silhouettes


def test_an_empty_room_is_hardly_looked_at_though_its_camera_trembles(monkeypatch):
    searches, find_palms = [], search.find_palms
    monkeypatch.setattr(search, "find_palms", lambda *given: searches.append(1) or find_palms(*given))
    observer, looked_at = Observer(with_scene=False), []
    for frame in read_frames(render_empty_room(8, 0, (320, 240), 30)):
        observer.push(frame)
        looked_at.append(observer.end == frame.time)
    assert len(searches) < 8
    assert np.mean(looked_at[60:]) < 0.35


def test_a_hand_that_is_darker_than_a_skin_coloured_wall_is_found(shared):
    (hand,) = track_landmarks(shared / "data/airshapes/caret/s06_caret_1.mp4").hands
    assert hand.end - hand.start > 2.5


def test_a_silhouette_is_shown_as_lit_skin():
    picture = np.full((40, 40, 3), (220, 150, 140), np.uint8)
    picture[10:30, 10:30] = 30
    (red, _, blue), (wall_red, _, wall_blue) = as_silhouette(picture)[[20, 0], [20, 0]].astype(int)
    assert red > blue + 50 and wall_red < wall_blue


@pytest.mark.parametrize("mover", [0, 1])
def test_two_hands_keep_their_places_and_the_gesturing_one_comes_first(mover):
    moving = render_gesture("clockwise", 2, (240, 240))
    resting = np.repeat(render_gesture("open", 2, (240, 240), left_hand=True)[20:21], len(moving), axis=0)
    track = track_landmarks(np.concatenate([moving, resting][:: 1 - 2 * mover], axis=2))
    both = ~np.isnan(track.boxes[:, 1, 0])
    assert both.mean() > 0.5
    assert set(track.centres[both, 0] // 240) == {mover}


def test_a_small_hand_far_away_is_found():
    near = render_gesture("left", 1)
    far = np.pad(near, ((0, 0), (300, 180), (500, 140), (0, 0)), mode="edge")
    assert np.mean(np.array(track_landmarks(far).states) != "absent") > 0.6


def test_vot_hand_is_tracked_with_no_box_given(shared):
    truth = np.loadtxt(shared / "data/vot-hand/groundtruth.txt", delimiter=",")
    centres = track_landmarks(shared / "data/vot-hand/frames").centres
    assert np.mean(np.linalg.norm(centres - truth[:, :2] - truth[:, 2:] / 2, axis=1) <= 20) >= 0.94
