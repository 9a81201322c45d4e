"""A new model takes over a running camera, and no gesture is doubled or lost."""

import pytest
from ui.harness import message

from handcue import Recognizer, Spotter
from handcue.demo import render_gesture, render_stream
from handcue.ui.live import Footage, Shot, Watcher

FPS = 15
SEED = 2


@pytest.fixture(scope="module")
def models():
    """The same takes, before and after the gestures are renamed."""
    shown = ["victory", "thumbs_up", "left"] * 2
    clips = [render_gesture(name, SEED + place // 3, fps=FPS) for place, name in enumerate(shown)]
    return [
        Recognizer(fps=FPS, n_jobs=1).fit(clips, labels)
        for labels in (shown, [name.upper() for name in shown])
    ]


@pytest.fixture(scope="module")
def shots():
    frames = render_stream(["victory", "left"], SEED, fps=FPS, hold=5).frames()
    return [Shot.parse(message(picture, index / FPS)) for index, picture in enumerate(frames)]


def watch(shots, first, second=None, at=()):
    watcher, events = Watcher(Spotter(first), Footage()), []
    for index, shot in enumerate(shots):
        if index in at:
            watcher.hand_over(Spotter(second))
        events += watcher.push(shot)["events"]
    return events


@pytest.fixture(scope="module")
def undisturbed(models, shots):
    return watch(shots, models[0])


@pytest.mark.parametrize(
    ("gesture", "seconds"),
    [(0, [-0.2]), (0, [0.1]), (0, [1, 2, 3.5]), (1, [-0.6]), (1, [-0.1]), (1, [0.1])],
    ids=["pose forming", "pose just fired", "pose held", "mid-swipe", "swipe ending", "swipe just fired"],
)
def test_each_gesture_fires_once(models, shots, undisturbed, gesture, seconds):
    at = [round((undisturbed[gesture]["fired"] + later) * FPS) for later in seconds]
    events = watch(shots, *models, at)
    assert [event["label"].lower() for event in events] == ["victory", "left"]
    assert events[1]["label"] == ("left" if (gesture, seconds) == (1, [0.1]) else "LEFT")
