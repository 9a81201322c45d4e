"""A few frames that lie hours apart cost what their frames cost."""

import tracemalloc

import numpy as np

from handcue import Recognizer
from handcue.demo import render_gesture
from handcue.detection.decoder import gestures_in
from handcue.tracking.observer import Observer
from handcue.video import as_frame

HOURS = 2 * 3600


def twice(frames):
    """The frames, and two hours later the same in reverse."""
    observer = Observer()
    for start, burst in ((0, frames), (HOURS, frames[::-1])):
        for number, frame in enumerate(burst):
            observer.push(as_frame(frame, number, start + number / 30))
    return observer.observation()


def sliding_square(step):
    frames = np.full((30, 120, 160, 3), 40, np.uint8)
    square = np.random.default_rng(0).integers(100, 255, (30, 30, 1))
    for number, frame in enumerate(frames):
        left = 10 + 5 * np.clip(number - 5, 0, 20)
        frame[45:75, left : left + 30] = square
    return frames[::step]


def test_a_hand_is_not_followed_across_hours():
    first, second = twice(render_gesture("right", 1)).hands
    assert first.end < 5 and second.start >= HOURS


def test_only_the_scenes_motion_is_scanned():
    taught = Recognizer().fit([sliding_square(1), sliding_square(-1)], ["right", "left"])
    observation = twice(sliding_square(1))
    tracemalloc.start()
    found = gestures_in(taught.model.taught[0].detector, observation)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [(each.label, each.seconds[1] > HOURS) for each in found] == [("right", False), ("left", True)]
    assert peak < 30e6
