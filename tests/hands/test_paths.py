import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from handcue.hands.paths import along, arc_length, interpolate, nearest, smooth, steps

numbers = st.integers(-1000, 1000).map(lambda number: number / 10)
paths = arrays(float, st.tuples(st.integers(1, 12), st.just(2)), elements=numbers)
rising = st.lists(numbers, min_size=1, max_size=12, unique=True).map(lambda values: np.array(sorted(values)))
places = st.lists(numbers, min_size=1, max_size=12).map(np.array)
SHARES = np.linspace(0, 1, 9)


@pytest.mark.parametrize(
    ("path", "middle"),
    [
        ([(3, 4)], (3, 4)),
        ([(3, 4), (3, 4)], (3, 4)),
        ([(0, 0), (1, 0), (10, 0)], (5, 0)),
        ([(0, 0), (0, 1), (3, 1)], (1, 1)),
        ([(0, 0), (4, 0), (0, 0)], (4, 0)),
    ],
)
def test_the_middle_of_a_path_is_half_its_length_along(path, middle):
    assert along(np.array(path), np.array([0.5]))[0] == pytest.approx(middle)


@given(paths)
def test_steps_add_up_to_the_path(path):
    np.testing.assert_allclose(path[0] + steps(path).cumsum(axis=0), path, atol=1e-9)


@given(paths)
def test_length_grows_and_is_the_same_backwards(path):
    travelled = arc_length(path)
    assert travelled[0] == 0 and (np.diff(travelled) >= 0).all()
    assert travelled[-1] >= np.linalg.norm(path[-1] - path[0]) - 1e-9
    assert travelled[-1] == pytest.approx(arc_length(path[::-1])[-1])


@given(paths, st.data())
def test_resampling_keeps_the_ends_and_ignores_pauses(path, choices):
    pauses = choices.draw(arrays(int, len(path), elements=st.integers(1, 4)))
    resampled = along(path, SHARES)
    np.testing.assert_allclose(resampled[[0, -1]], path[[0, -1]], atol=1e-9)
    np.testing.assert_allclose(along(np.repeat(path, pauses, axis=0), SHARES), resampled, atol=1e-9)
    assert (np.diff(arc_length(resampled)) <= arc_length(path)[-1] / (len(SHARES) - 1) + 1e-9).all()


@given(rising, places, st.data())
def test_interpolation_is_numpys_for_every_column(known, wanted, choices):
    values = choices.draw(arrays(float, (len(known), 2, 3), elements=numbers))
    expected = np.apply_along_axis(lambda column: np.interp(wanted, known, column), 0, values)
    np.testing.assert_allclose(interpolate(wanted, known, values), expected, atol=1e-9)


@given(rising, places)
def test_nothing_is_nearer_than_the_nearest(times, wanted):
    least = np.abs(times[:, None] - wanted).min(axis=0)
    np.testing.assert_allclose(np.abs(times[nearest(times, wanted)] - wanted), least, atol=1e-9)


@given(paths, st.floats(0.5, 3))
def test_smoothing_keeps_each_column_in_its_range_and_shortens_the_path(path, rows):
    smoothed = smooth(path, rows)
    assert smoothed.shape == path.shape
    assert (smoothed >= path.min(axis=0) - 1e-6).all() and (smoothed <= path.max(axis=0) + 1e-6).all()
    assert arc_length(smoothed)[-1] <= arc_length(path)[-1] * (1 - 1e-6) + 1e-9
