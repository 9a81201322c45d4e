"""Each recovery on a scene that is lost without it."""

import numpy as np
from support.scenes import BROWN, box_at, circle, draw_face, draw_hand, film, on_hand, through

from handcue.tracking.superpixel import Recoveries, track_superpixels
from handcue.tracking.superpixel.appearance import SAMPLES, Appearance, Sample


def with_and_without(recovery, frames, path):
    box = box_at(path[0])
    return track_superpixels(frames, box), track_superpixels(frames, box, 30, Recoveries(**{recovery: False}))


def test_templates_find_the_hand_beyond_a_pillar():
    def pillar(canvas, index):
        canvas[:, 55:105] = (60, 130, 70)

    path = through((0, 20, 60), (12, 42, 50), (24, 118, 50), (32, 140, 60))
    found, without = with_and_without("occlusion", film(path, in_front=pillar, arm=False), path)
    assert "recovered" in found.states
    assert on_hand(found.centres, path)[24:].all()
    assert not on_hand(without.centres, path)[24:30].any()  # until it is declared lost and searched for


def test_tracking_again_frees_the_box_from_a_face():
    """The hand darts away and reveals a face, which is as new to the tracker as the hand was."""

    def face(canvas, index):
        if index >= 12:
            draw_face(canvas, (50, 52))

    path = through((0, 20, 60), (12, 50, 52), (13, 110, 50), (28, 140, 75), (44, 105, 85))
    found, without = with_and_without("confusion", film(path, behind=face, arm=False), path)
    assert "retracked" in found.states
    assert on_hand(found.centres, path)[16:].all()  # the earlier frames are put right too
    assert not on_hand(without.centres, path)[16:].any()


def test_a_resting_hand_keeps_its_box_while_other_skin_moves():
    def others(canvas, index):
        draw_face(canvas, (125 + 12 * np.sin(index / 4), 30))
        draw_hand(canvas, (120 + 15 * np.cos(index / 3), 90), BROWN, arm=False)

    path = through((0, 20, 70), (12, 50, 50), (70, 50, 50))
    track = track_superpixels(film(path, behind=others), box_at(path[0]))
    assert on_hand(track.centres, path).all()
    assert "retracked" not in track.states


def test_a_hand_that_leaves_has_no_box_and_is_known_when_it_returns():
    path = through((0, 110, 60), (16, 185, 60), (70, 185, 60), (71, -20, 40), (90, 60, 50))
    found, without = with_and_without("leaving", film(path, arm=False), path)
    assert set(found.states[18:71]) == {"out"}
    assert np.isnan(found.boxes[18:71]).all()
    assert on_hand(found.centres, path)[80:].all()
    assert not np.isnan(without.boxes[18:71]).any()


def test_a_hand_hidden_for_long_is_lost_until_it_shows():
    path = circle(70)
    path[20:55] = np.nan
    track = track_superpixels(film(path), box_at(path[0]))
    assert set(track.states[21:30]) == {"occluded"}
    assert set(track.states[40:55]) == {"lost"}
    assert on_hand(track.centres, path)[58:].all()


def test_a_confident_sample_outlasts_a_run_of_poor_ones():
    def sample(confidence):
        return Sample(np.zeros((1, 17), np.float32), np.ones(1), np.ones(1), np.zeros((2, 3)), confidence)

    def kept(weigh_confidence, later):
        appearance = Appearance(sample(1.0), weigh_confidence)
        for _ in range(2 * SAMPLES):
            appearance.add(sample(later))
        assert len(appearance.samples) == SAMPLES
        return appearance.samples[0].confidence == 1.0

    assert kept(True, later=0.5)
    assert not kept(True, later=0.99)  # age still counts
    assert not kept(False, later=0.5)
