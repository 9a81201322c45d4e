"""Which hand is which, in generated landmarks."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.hands import SIZE, Hand, generated, still, swipe, with_shuffled_slots

from handcue import Landmarks
from handcue.hands.identity import Linker, Sighting


def journeys(recording):
    """Each track's first and last x, in pixels."""
    return np.array(sorted((track.centres[[0, -1], 0] * SIZE[0]).tolist() for track in recording.tracks()))


@pytest.mark.parametrize(
    ("hands", "expected"),
    [
        ([swipe(500, 140), swipe(140, 500, left=True)], [(140, 500), (500, 140)]),
        ([swipe(500, 140), swipe(140, 500)], [(140, 500), (500, 140)]),
        ([swipe(500, 140), still(320, 190, left=True)], [(320, 320), (500, 140)]),
        ([swipe(500, 300, until=0.9), swipe(500, 300, since=1.03)], [(500, 300)]),
        ([still(100, 190, until=1), still(100, 190, since=1.5)], [(100, 100)]),
        ([still(100, 190, until=0.5), still(100, 190, since=2)], [(100, 100), (100, 100)]),
        ([still(100, 190, until=1), still(500, 190, since=1)], [(100, 100), (500, 500)]),
        ([still(100, 190, until=1), still(110, 190, palm=20, since=1)], [(100, 100), (110, 110)]),
    ],
    ids=[
        "crossing",
        "crossing, both right hands",
        "passing a still hand",
        "a short loss in a swipe",
        "a short loss at rest",
        "a long loss",
        "a jump",
        "a far hand in a near one's place",
    ],
)
def test_a_track_is_one_physical_hand(hands, expected):
    assert journeys(with_shuffled_slots(generated(*hands))) == pytest.approx(np.array(expected), abs=6)


@given(
    st.lists(st.tuples(st.integers(60, 580), st.integers(60, 580)), min_size=1, max_size=4), st.integers(0)
)
def test_neither_the_order_of_slots_nor_missed_frames_change_the_tracks(ways, seed):
    hands = [Hand(((0, a, 45 + 90 * row), (1, b, 45 + 90 * row)), palm=30) for row, (a, b) in enumerate(ways)]
    whole = generated(*hands, seconds=1.1)
    points = whole.points.copy()
    points[5:-5:2][np.random.default_rng(seed).random(points[5:-5:2].shape[:2]) < 0.3] = np.nan
    tracks = with_shuffled_slots(Landmarks(whole.time, points, whole.size), seed).tracks()
    tracks = sorted(tracks, key=lambda track: track.centres[0, 1])
    assert [len(track.times) for track in tracks] == (~np.isnan(points[:, :, 0, 0])).sum(axis=0).tolist()
    found = np.array([track.centres[[0, -1], 0] * SIZE[0] for track in tracks])
    assert found == pytest.approx(np.array(ways), abs=5)


sightings = st.builds(Sighting, st.complex_numbers(max_magnitude=1), st.floats(0.02, 0.3), st.floats(-1, 1))


@given(st.lists(st.lists(sightings, max_size=4), max_size=12))
def test_two_hands_in_a_frame_never_share_an_identity(frames):
    linker = Linker()
    for number, seen in enumerate(frames):
        assert len(set(linker.link(number / 30, seen))) == len(seen)
