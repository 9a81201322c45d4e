from itertools import islice, pairwise

import numpy as np
import pytest

from handcue.demo import GESTURES, render_empty_room, render_gesture, render_stream, render_stroke
from handcue.errors import HandcueError

SMALL = (160, 120)
GLOVE = (255, 0, 255)  # no room or sleeve has this colour


def glove_mask(frame):
    return frame[..., [0, 2]].min(axis=-1).astype(int) - frame[..., 1] > 100


def glove_centre(frame):
    return np.argwhere(glove_mask(frame)).mean(axis=0)[::-1]


def test_the_seed_decides_the_clip():
    clip = render_gesture("wave", 1, SMALL)
    assert clip.dtype == np.uint8
    assert clip.shape[1:] == (120, 160, 3)
    assert np.array_equal(clip, render_gesture("wave", 1, SMALL))
    assert not np.array_equal(clip[0], render_gesture("wave", 2, SMALL)[0])


@pytest.mark.parametrize("left_hand", [False, True])
@pytest.mark.parametrize(
    ("name", "direction"), [("left", (-1, 0)), ("right", (1, 0)), ("up", (0, -1)), ("down", (0, 1))]
)
def test_swipes_are_named_as_they_look(name, direction, left_hand):
    clip = render_gesture(name, 3, SMALL, fps=5, left_hand=left_hand, skin=GLOVE)
    shift = glove_centre(clip[-1]) - glove_centre(clip[0])
    assert shift @ direction > max(30, 0.95 * np.linalg.norm(shift))


@pytest.mark.parametrize(("name", "sign"), [("clockwise", 1), ("counterclockwise", -1)])
def test_circles_are_named_as_they_look(name, sign):
    x, y = render_stream([name], 0, SMALL).palm_centres.T
    area = (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2
    assert sign * area > 1000


def test_a_stroke_follows_its_points():
    clip = render_stroke([(0, 0), (1, 1)], 0, SMALL, fps=5, skin=GLOVE)
    assert (glove_centre(clip[-1]) - glove_centre(clip[0]) > 30).all()


def test_palm_centres_lie_on_the_hand():
    stream = render_stream(GESTURES, 4, SMALL, fps=3, left_hand=True, skin=GLOVE)
    for frame, (x, y) in zip(stream.frames(), stream.palm_centres.astype(int), strict=True):
        assert glove_mask(frame[y, x])


def test_truth_marks_the_fast_movements_and_the_holds():
    names = ["left", "left", "victory", "zigzag"]
    stream = render_stream(names, 5, hold=2)
    assert [label for label, _, _ in stream.truth] == names
    assert all(later[1] - earlier[2] > 1 for earlier, later in pairwise(stream.truth))
    assert stream.truth[2][2] - stream.truth[2][1] == pytest.approx(2)

    steps = np.linalg.norm(np.diff(stream.palm_centres, axis=0), axis=1)
    during = [np.arange(round(start * 30) - 1, round(end * 30)) for _, start, end in stream.truth]
    fastest_between = np.delete(steps, np.concatenate(during)).max()
    assert [steps[span].max() > 2 * fastest_between for span in during] == [True, True, False, True]


def test_speed_shortens_a_gesture():
    slow, fast = (render_stream(["zigzag"], 0, speed=speed).truth[0] for speed in (1, 2))
    assert (slow[2] - slow[1]) / (fast[2] - fast[1]) == pytest.approx(2, rel=0.1)


def test_the_empty_room_is_lazy_and_its_light_switches():
    brightness = [frame.mean() for frame in islice(render_empty_room(1e9, 0, SMALL, fps=10), 70)]
    assert np.abs(np.diff(brightness)).max() > 20
    assert np.median(np.abs(np.diff(brightness))) < 2


def test_an_unknown_gesture_lists_the_known_ones():
    with pytest.raises(HandcueError, match="victory"):
        render_gesture("salute", 0)
