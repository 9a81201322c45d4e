import numpy as np
import pytest

import handcue
from handcue import HandcueError, Recognizer, Spotter
from handcue.datasets import Interval
from handcue.demo import render_empty_room, render_gesture, render_stream, render_stroke
from handcue.evaluation.events import score_events

ORDER = ["left", "victory", "clockwise", "right", "thumbs_up", "wave"]


@pytest.fixture(scope="module")
def recognizer(rendered_model):
    return handcue.load(rendered_model)


def spot(spotter, frames, fps=30):
    return [
        event for i, frame in enumerate(frames) for event in spotter.push(frame, i / fps)
    ] + spotter.flush()


def labels(spotter, frames, fps=30):
    return [event.label for event in spot(spotter, frames, fps)]


def rest(frame, seconds):
    return [frame] * round(30 * seconds)


@pytest.mark.parametrize(("fps", "speed"), [(30, 1), (10, 1), (60, 1), (30, 0.5), (30, 1.5), (30, 2)])
def test_each_gesture_fires_once_at_any_rate_and_speed(recognizer, fps, speed):
    order = ORDER if speed < 2 else ORDER[:-1]  # a wave is found up to about four swings a second
    stream = render_stream(order, 5, fps=fps, speed=speed, hold=0.8)
    events = spot(Spotter(recognizer), stream.frames(), fps)
    assert [event.label for event in events] == order
    assert all(event.start < event.end <= event.fired for event in events)
    # A pose shows while the fingers are still on their way, before its hold begins.
    truth = [Interval(name, start - 0.4 / speed, end) for name, start, end in stream.truth]
    assert score_events(events, truth, 1).f1 == 1


def test_a_long_hold_fires_once_and_early(recognizer):
    (event,) = spot(Spotter(recognizer), render_stream(["victory"], 6, hold=12).frames())
    assert event.label == "victory"
    assert event.fired < 2.5


@pytest.mark.parametrize("gesture", ["victory", "left", "clockwise"])
def test_twice_gives_two(recognizer, gesture):
    assert labels(Spotter(recognizer), render_stream([gesture] * 2, 7).frames()) == [gesture] * 2


def test_the_way_back_is_not_a_swipe(recognizer):
    swipe = list(render_gesture("left", 8))
    assert labels(Spotter(recognizer), swipe + swipe[::-1] + rest(swipe[0], 1)) == ["left"]
    assert labels(Spotter(recognizer), swipe + rest(swipe[-1], 1.5) + swipe[::-1]) == ["left", "right"]


def test_a_short_gesture_does_not_fire_inside_a_longer_one():
    strokes = {
        "across": [(0, 0), (1, 0)],
        "down": [(1, 0), (1, 1)],
        "box": [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)],
    }
    takes = [
        (render_stroke(np.array(points), seed), name) for name, points in strokes.items() for seed in (1, 2)
    ]
    spotter = Spotter(Recognizer(n_jobs=1).fit(*zip(*takes, strict=True)))
    for name, points in strokes.items():
        clip = list(render_stroke(np.array(points), 4))
        assert labels(spotter, clip + rest(clip[-1], 1)) == [name]


def test_an_empty_room_fires_nothing(recognizer):
    assert spot(Spotter(recognizer), render_empty_room(20, 2, (320, 240), 30)) == []


@pytest.mark.parametrize(
    ("taught", "options", "label"),
    [
        (True, {"live": True}, "left"),
        (True, {"live": False}, "left"),
        (True, {"mirror": True}, "right"),
        (False, {"live": False}, "left"),
        (False, {"live": True}, "right"),
        (False, {"live": True, "mirror": False}, "left"),
    ],
)
def test_only_built_in_gestures_are_mirrored_and_only_live(recognizer, taught, options, label):
    assert labels(Spotter(recognizer if taught else None, **options), render_gesture("left", 9)) == [label]


def test_hands_are_given_in_the_callers_pixels_even_when_mirrored():
    stream = render_stream(["left"], 1)
    spotter = Spotter(mirror=True)
    spotter.push(next(iter(stream.frames())), 0)
    assert spotter.hands[0][[0, 5, 9, 13, 17]].mean(axis=0) == pytest.approx(stream.palm_centres[0], abs=8)


@pytest.mark.parametrize("name", ["left", "right", "up", "down", "clockwise", "counterclockwise"])
def test_the_built_in_gestures_need_no_training(name):
    assert labels(Spotter(live=False), render_gesture(name, 3)) == [name]


@pytest.mark.parametrize(
    ("digit", "points"),
    [
        ("1", [(0.5, 0), (0.48, 1)]),
        ("2", [(0.2, 0.2), (0.5, 0), (0.8, 0.25), (0.2, 1), (0.85, 1)]),
        ("4", [(0.6, 0), (0.15, 0.6), (0.85, 0.6), (0.65, 0.2), (0.62, 1)]),
        ("7", [(0.2, 0), (0.8, 0), (0.4, 1)]),
    ],
)
def test_built_in_digits_in_a_clip_and_in_a_stream(digit, points):
    clip = render_stroke(np.array(points), 2)
    assert handcue.load("digits").recognize(clip).label == digit
    assert labels(Spotter(handcue.load("digits"), live=False), [*clip, *rest(clip[-1], 1)]) == [digit]


def test_a_stream_keeps_only_its_recent_past(recognizer):
    spotter, clip = Spotter(recognizer), render_gesture("wave", 1)
    for i in range(300):
        spotter.push(clip[i % len(clip)], i / 10)
    kept = spotter._observer.observation()
    assert min(hand.start for hand in kept.hands) > 30 - 13
    assert (kept.scene.flow_times[1:] > 30 - 13).all()


def test_misuse_gets_a_clear_error(recognizer):
    spotter, frame = Spotter(recognizer), np.zeros((48, 64, 3), np.uint8)
    spotter.push(frame, 1.0)
    with pytest.raises(HandcueError, match="must increase"):
        spotter.push(frame, 0.5)
    with pytest.raises(HandcueError, match="sensitivity"):
        Spotter(recognizer, sensitivity=2)
    paths = [np.array([(0, 0), (n, 9), (9, n)], float) for n in (1, 8)]
    with pytest.raises(HandcueError, match="superpixel-trajectory model works on whole clips"):
        Spotter(Recognizer("superpixel-trajectory").fit(paths, ["a", "b"]))
