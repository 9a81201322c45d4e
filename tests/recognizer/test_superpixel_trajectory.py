"""The trajectory cue and its recipe."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.scenes import circle, film, through

import handcue
from handcue.cues.trajectory import NORMALISATIONS, POINTS, Trajectory
from handcue.errors import ClipError, HandcueError
from handcue.recognizer.recipes.superpixel_trajectory import SuperpixelTrajectory

SHAPES = {
    "right": through((0, 40, 60), (24, 120, 55)),
    "left": through((0, 120, 55), (24, 40, 60)),
    "clockwise": circle(30),
    "anticlockwise": circle(30)[::-1],
}


def describe(path, normalisation="stroke"):
    return Trajectory(normalisation).describe(SuperpixelTrajectory().observe(path, 30), {})


def recognizer(**options):
    return handcue.Recognizer(method="superpixel-trajectory", options=options)


def wobbled(seed):
    random = np.random.default_rng(seed)
    return [path * random.uniform(0.8, 1.2) + random.normal(0, 1, path.shape) for path in SHAPES.values()]


@given(st.floats(0.01, 100), st.floats(-500, 500), st.integers(0, 40))
def test_a_stroke_ignores_size_place_and_pauses(scale, shift, pause):
    path = circle()
    paused = np.concatenate([path[:20], np.repeat(path[20:21], pause, 0), path[20:]])
    assert np.allclose(describe(paused * scale + shift), describe(path), atol=1e-3)


@given(
    st.lists(st.tuples(st.integers(-9, 9), st.integers(-9, 9)), min_size=1, max_size=30),
    st.sampled_from(NORMALISATIONS),
)
def test_any_points_give_one_finite_length_or_nothing(points, normalisation):
    vector = describe(points, normalisation)
    if len(set(points)) == 1:
        assert vector is None
    else:
        assert vector.shape == describe(circle(), normalisation).shape
        assert np.isfinite(vector).all()


def test_the_papers_normalisation_divides_by_the_frame():
    observation = {"path": through((0, 0, 60), (9, 160, 120)), "frame_size": np.array([160, 120])}
    points = Trajectory("frame").describe(observation, {}).reshape(POINTS, 2)
    assert np.allclose(points, np.linspace((0, 0.5), (1, 1), POINTS))


@pytest.mark.parametrize("normalisation", NORMALISATIONS)
def test_learns_plain_points_and_saves(normalisation, tmp_path):
    taught = [path for seed in range(6) for path in wobbled(seed)]
    recognizer(normalisation=normalisation).fit(taught, [*SHAPES] * 6).save(tmp_path / "model")
    tests = [path.copy() for path in SHAPES.values()]
    tests[0][5] = np.nan
    tests[1] = tests[1].tolist()
    loaded = handcue.load(tmp_path / "model")
    assert [loaded.recognize(path).best for path in tests] == [*SHAPES]


def test_learns_clips_and_rejects_a_still_one():
    clips = [film(path, seed=seed) for seed in range(2) for path in wobbled(seed)]
    model = recognizer().fit(clips, [*SHAPES] * 2)
    assert [model.recognize(film(path, seed=5)).best for path in SHAPES.values()] == [*SHAPES]
    assert model.recognize(film(np.full((20, 2), 60))).label is None


@pytest.mark.parametrize("points", [np.zeros((5, 3)), [(1, 2), (3,)], [("a", "b")]])
def test_bad_points_are_refused(points):
    with pytest.raises(ClipError, match="array of points"):
        SuperpixelTrajectory().observe(points, 30)


def test_an_unknown_normalisation_is_refused():
    with pytest.raises(HandcueError, match="stroke, frame"):
        SuperpixelTrajectory("size")
