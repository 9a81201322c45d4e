"""Landmark recordings: what is kept, and what is refused."""

import os
import re
import tracemalloc
import zipfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.archives import claiming
from support.hands import generated, still, swipe

from handcue import ClipError, Landmarks, Spotter
from handcue.hands import recording
from handcue.hands.observation import Observation
from handcue.hands.recording import read_landmarks

GOOD = vars(generated(swipe(500, 300), seconds=1))
TIME, POINTS = GOOD["time"], GOOD["points"]


@st.composite
def recordings(draw):
    """Up to four hands, far apart, that come and go in a picture of any shape."""
    size = draw(st.tuples(st.integers(500, 2000), st.integers(500, 2000)))
    spans = draw(st.lists(st.tuples(st.floats(0, 0.9), st.floats(0.1, 1)), min_size=1, max_size=4))
    hands = [
        still(70 + 120 * n, 70 + 120 * n, palm=30, since=since, until=since + lasts)
        for n, (since, lasts) in enumerate(spans)
    ]
    return generated(*hands, seconds=1, size=size)


def assert_same_tracks(found, expected):
    for one, other in zip(
        *(sorted(tracks, key=lambda track: track.centres[0, 0]) for tracks in (found, expected)), strict=True
    ):
        np.testing.assert_array_equal(one.times, other.times)
        np.testing.assert_allclose(one.points, other.points, atol=1e-6)


@given(recordings())
def test_a_recording_survives_its_file(tmp_path_factory, given):
    given.save(path := tmp_path_factory.getbasetemp() / "round trip.npz")
    np.testing.assert_equal(vars(read_landmarks(path)), vars(given))


@given(recordings())
def test_tracks_survive_a_recording_and_the_cache(given):
    tracks = given.tracks()
    assert len(tracks) == given.points.shape[1]
    assert_same_tracks(Landmarks.from_tracks(given.time, tracks, given.size).tracks(), tracks)
    assert_same_tracks(Observation.from_arrays(Observation(0, 1, tracks).to_arrays()).hands, tracks)


@pytest.mark.parametrize(("size", "scale"), [((640, 320), (1, 0.5, 0.4)), ((320, 640), (0.5, 1, 0.2))])
def test_mediapipes_units_become_fractions_of_the_longer_side(size, scale):
    (track,) = Landmarks(TIME, POINTS, size).tracks()
    np.testing.assert_allclose(track.points, POINTS[:, 0] * scale, atol=1e-6)


@pytest.mark.parametrize(
    ("change", "hands"),
    [
        ({"points": POINTS[:, 0]}, 1),
        ({"points": POINTS.astype(np.float16)}, 1),
        ({"points": np.asfortranarray(POINTS.astype(">f8"))}, 1),
        ({"points": np.concatenate([0 * POINTS, POINTS], axis=1)}, 1),
        ({"points": POINTS * np.nan}, 0),
        ({"points": POINTS[:, :0]}, 0),
        ({"time": TIME + 1.7e9}, 1),
        ({"size": [640.0, 360.0]}, 1),
        ({"handedness": np.full(len(TIME), "Right"), "world": POINTS}, 1),
    ],
    ids=["no slots", "half", "big-endian", "zeros", "all absent", "no hands", "epoch", "real size", "extras"],
)
def test_files_as_people_write_them_are_read(change, hands, tmp_path):
    np.savez(tmp_path / "take.npz", **GOOD | change)
    assert [len(track.times) for track in read_landmarks(tmp_path / "take.npz").tracks()] == [30] * hands


def test_the_manuals_three_lines_write_a_recording(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/data.md").read_text(encoding="utf-8")
    (code,) = [block for block in re.findall(r"```python\n(.*?)```", manual, re.DOTALL) if "savez" in block]
    frames = [[[SimpleNamespace(x=x, y=y, z=z) for x, y, z in hand] for hand in frame] for frame in POINTS]
    results = [SimpleNamespace(hand_landmarks=hands) for hands in [[], *frames[1:]]]
    monkeypatch.chdir(tmp_path)
    exec(code, {"np": np, "results": results, "times": TIME.tolist()})
    (track,) = read_landmarks("wave.npz").tracks()
    np.testing.assert_array_equal(track.times, TIME[1:])


BAD = {
    "no depth": ({"points": POINTS[..., :2]}, r"shape \(30, hands, 21, 3\).*not \(30, 1, 21, 2\)"),
    "flat points": ({"points": POINTS.reshape(30, 63)}, r"shape \(30, hands, 21, 3\)"),
    "a row short": ({"points": POINTS[1:]}, "a row for each time"),
    "too many hands": ({"points": POINTS.repeat(9, axis=1)}, "9 hands a frame, over the limit of 8"),
    "infinite points": ({"points": POINTS + np.inf}, "infinite values"),
    "pixels": ({"points": POINTS * (640, 360, 640)}, "looks like pixels"),
    "a column of times": ({"time": TIME[:, None]}, r"time must have the shape \(T,\)"),
    "no frames": ({"time": TIME[:0], "points": POINTS[:0]}, "no frames"),
    "an infinite time": ({"time": np.append(TIME[1:], np.inf)}, "infinite or NaN at frame 29"),
    "time goes back": ({"time": np.append(TIME[1:], 0.5)}, "must increase, but 0.5 follows .* at frame 29"),
    "time stands still": ({"time": 0 * TIME}, "must increase"),
    "milliseconds": ({"time": 1000 * TIME}, "milliseconds"),
    "three sizes": ({"size": [360, 640, 3]}, "width and height"),
    "no width": ({"size": [0, 360]}, "width and height"),
    "text for a size": ({"size": "640x360"}, "size must hold numbers"),
    "missing size": ({"size": None}, "has no size"),
}


@pytest.mark.parametrize("kind", BAD)
def test_a_bad_recording_gets_one_line_with_the_cause(kind, tmp_path):
    change, cause = BAD[kind]
    arrays = {name: array for name, array in (GOOD | change).items() if array is not None}
    with pytest.raises(ClipError, match=cause):
        Landmarks.from_arrays(arrays)
    np.savez(tmp_path / "bad.npz", **arrays)
    with pytest.raises(ClipError, match=rf"\A.*bad\.npz: .*{cause}.*\Z"):
        read_landmarks(tmp_path / "bad.npz")


@pytest.mark.parametrize("member", ["points", "extra"])
def test_pickled_members_are_refused_and_never_run(member, tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    np.savez(tmp_path / "bad.npz", **GOOD | {member: np.array([Trap()])})
    with pytest.raises(ClipError, match=rf"bad\.npz: {member} holds pickled"):
        read_landmarks(tmp_path / "bad.npz")
    assert not (tmp_path / "sprung").exists()


def test_a_file_past_the_limit_is_refused_before_it_is_inflated(tmp_path, monkeypatch):
    monkeypatch.setattr(recording, "MOST_BYTES", 10**7)
    np.savez_compressed(tmp_path / "big.npz", **GOOD | {"points": np.zeros(2 * 10**7, np.uint8)})
    tracemalloc.start()
    try:
        with pytest.raises(ClipError, match=r"big\.npz: .*over the limit"):
            read_landmarks(tmp_path / "big.npz")
        assert tracemalloc.get_traced_memory()[1] < 10**6
    finally:
        tracemalloc.stop()


def test_an_array_that_claims_more_than_it_holds_is_refused(tmp_path):
    np.savez(tmp_path / "bad.npz", time=TIME, size=GOOD["size"])
    with zipfile.ZipFile(tmp_path / "bad.npz", "a") as archive:
        archive.writestr("points.npy", claiming("<f4", (10**9, 2, 21, 3)))
    with pytest.raises(ClipError, match=r"bad\.npz: damaged"):
        read_landmarks(tmp_path / "bad.npz")


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_any_damage_is_refused_or_harmless(save, tmp_path):
    save(path := tmp_path / "bad.npz", **GOOD)
    whole, random = path.read_bytes(), np.random.default_rng(0)
    # Headers and the index, where damage can do more than fail a checksum, lie at the ends.
    for place in [*range(600), *range(-400, 0)]:
        content = bytearray(whole)
        content[place] ^= random.integers(1, 256)
        path.write_bytes(content)
        try:
            np.testing.assert_equal(vars(read_landmarks(path)), GOOD)
        except ClipError as error:
            assert str(error).startswith(f"{path}: ") and "\n" not in str(error)


@pytest.mark.parametrize(
    ("points", "size", "cause"),
    [
        (POINTS[0, :, :, :2], (640, 360), r"shape \(hands, 21, 3\)"),
        (POINTS[0] * 640, (640, 360), "looks like pixels"),
        (POINTS[0] + np.inf, (640, 360), "infinite"),
        ([POINTS[0, 0], POINTS[0, 0, 1:]], (640, 360), "differ in length"),
        (POINTS[0], (360, 640, 3), "width and height"),
    ],
)
def test_a_bad_frame_of_landmarks_is_refused_alike(points, size, cause):
    with pytest.raises(ClipError, match=cause):
        Spotter().push_landmarks(points, 0, size)
