"""Phases, the wake gate, and what happens when a stream breaks."""

import time

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.acting import SHAPES, acted, together
from support.hands import spot

from handcue import HandcueError, HandState, Spotter, load
from handcue.demo import render_stream
from handcue.spotting import spotter as module
from handcue.spotting.grips import CONTROLS
from handcue.video import as_frame

REST = ("relaxed", 0.5)


def spotter(*models, **options):
    return Spotter(load(*models or ["poses"]), **{"live": False, "phases": True} | options)


def edges(events):
    return [(each.label, each.phase) for each in events if each.phase not in ("hold", "move")]


def pushed(spotter, clip, offset=0):
    rows = zip(clip.points, clip.time + offset, strict=True)
    return [event for points, at in rows for event in spotter.push_landmarks(points, at, clip.size)]


@pytest.mark.parametrize("after", ["relaxed", None], ids=["let go", "hand lost"])
@pytest.mark.parametrize("seconds", [2.0, 2.07])
def test_a_hold_starts_lasts_and_ends_promptly(after, seconds):
    start, *holds, end = spot(spotter(), acted(REST, ("victory", seconds), (after, 1)))
    assert [each.phase for each in (start, *holds, end)] == ["start", *["hold"] * len(holds), "end"]
    assert start.fired < 1.3 and len(holds) > 10
    assert (end.start, end.end) == pytest.approx((0.5, 0.5 + seconds), abs=0.15)
    assert end.fired - (0.5 + seconds) <= 0.3


def test_without_phases_a_hold_is_one_event():
    (event,) = spot(spotter(phases=False), acted(REST, ("victory", 3), REST))
    assert (event.label, event.phase, event.time) == ("victory", None, None)


def test_a_shaky_rendered_hand_holds_once():
    stream = render_stream(["thumbs_up"], 3, hold=10)
    stream.shake(0.008)
    events = spot(spotter(), stream.frames())
    assert edges(events) == [("thumbs_up", "start"), ("thumbs_up", "end")]
    assert 0 < events[-1].fired - stream.truth[0][2] < 0.4  # the hand takes 0.2 s to relax


@pytest.mark.parametrize("pose", ["victory", "fist"])
def test_a_hand_that_is_never_still_fires_once_it_has_stayed_in_place(pose):
    events = spot(spotter(), acted((pose, 6), tremor=0.15))
    assert edges(events) == [(pose, "start"), (pose, "end")]
    assert 1.5 < events[0].fired < 2.5


def test_a_hold_outlasts_a_few_lost_or_misread_frames():
    held = ("fist", 1)
    events = spot(spotter(), acted(held, (None, 0.15), held, ("open", 0.07), held, tremor=0.04))
    assert edges(events) == [("fist", "start"), ("fist", "end")]


def test_two_people_hold_at_once():
    one = acted(("victory", 2), ("relaxed", 1), at=(150, 190), left=True)
    other = acted(REST, ("fist", 2.5), at=(500, 190))
    first, second = (each for each in spot(spotter(), together(one, other)) if each.phase == "end")
    assert (first.label, first.side, second.label, second.side) == ("victory", "left", "fist", "right")
    assert first.hand != second.hand and first.x < 0.3 < 0.7 < second.x


def test_live_events_carry_the_time_of_day():
    before = time.time()
    (event,) = spot(spotter(live=True, phases=False), acted(("victory", 1)))
    assert before - 1 < event.time <= time.time() and "time" in event.to_json()


SWIPE = [("open", 0.4), ("open", 0.5, (-4, 0)), ("open", 0.1)]


@pytest.mark.parametrize(("live", "labels"), [(True, []), (False, ["left"])])
def test_a_live_gesture_from_before_a_break_is_dropped(live, labels):
    watching = spotter("gestures", live=live, mirror=False, phases=False)
    assert pushed(watching, acted(*SWIPE)) == []
    assert [each.label for each in pushed(watching, acted((None, 1)), offset=45)] == labels


@pytest.mark.parametrize(("waited", "labels"), [(0.5, ["left"]), (45, [])])
def test_flushing_decides_a_live_gesture_only_while_it_is_fresh(monkeypatch, waited, labels):
    watching = spotter("gestures", live=True, mirror=False, phases=False)
    monkeypatch.setattr(module, "wall_clock", lambda: 100)
    pushed(watching, acted(*SWIPE))
    monkeypatch.setattr(module, "wall_clock", lambda: 100 + waited)
    assert [each.label for each in watching.flush()] == labels


def test_a_break_ends_a_hold():
    watching = spotter(live=True)
    pushed(watching, acted(("victory", 1.5)))
    assert edges(pushed(watching, acted((None, 0.1)), offset=45)) == [("victory", "end")]


def test_only_what_follows_the_wake_gesture_fires():
    pose, call = ("victory", 1), ("call", 1)
    clip = acted(pose, REST, call, REST, pose, ("relaxed", 2.5), pose, REST)
    events = spot(spotter(phases=False, wake="call", awake=2), clip)
    assert [(each.kind, each.label) for each in events] == [
        ("state", "wake"),
        ("gesture", "victory"),
        ("state", "sleep"),
    ]
    assert events[2].fired == pytest.approx(4 + 2, abs=0.4)


def test_it_stays_awake_through_a_hold_and_sleeps_at_the_end():
    events = spot(spotter(wake="call", awake=1), acted(("call", 1), ("victory", 4)))
    assert edges(events) == [("wake", None), ("victory", "start"), ("victory", "end"), ("sleep", None)]
    assert events[-2].end == pytest.approx(5, abs=0.2)


def test_a_built_in_pose_wakes_any_model_and_brings_no_others():
    drag = [("pinch", 1), ("pinch", 0.5, (0, -1)), REST]
    clip = acted(*drag, ("call", 1), ("victory", 1), *drag, ("relaxed", 1), *SWIPE, REST)
    events = spot(spotter("gestures", phases=False, wake="call", controls="drag_y"), clip)
    assert [label for label, _ in edges(events)] == ["wake", "drag_y", "drag_y", "left", "sleep"]


@settings(max_examples=12)
@given(
    beats=st.lists(
        st.tuples(st.sampled_from([None, *SHAPES]), st.sampled_from([0.1, 0.9])), min_size=2, max_size=5
    ),
    wake=st.sampled_from([None, "call"]),
)
def test_whatever_starts_ends_once(beats, wake):
    under_way = set()
    for event in spot(spotter(controls=CONTROLS, wake=wake, awake=1), acted(("call", 0.9), *beats)):
        key = event.kind, event.hand, event.label
        assert event.start <= event.end <= event.fired
        if event.kind != "state":
            assert (key in under_way) == (event.phase != "start")
            under_way = under_way - {key} if event.phase == "end" else under_way | {key}
    assert not under_way


def test_hand_states_describe_each_hand():
    watching = spotter()
    pushed(watching, acted(("pinch", 0.3), at=(160, 180), left=True))
    (hand,) = watching.hand_states
    assert isinstance(hand, HandState) and hand.side == "left" and hand.gap < 0.3
    assert (hand.x, hand.y) == pytest.approx((0.25, 0.5), abs=0.03)
    assert hand.size == pytest.approx(45, rel=0.25)
    np.testing.assert_array_equal(watching.hands, [hand.points])


BLANK = np.zeros((48, 64, 3), np.uint8)


@pytest.mark.parametrize(
    ("times", "advice"),
    [
        (33.3 * np.arange(20), "divide milliseconds by 1000"),
        ([0] * 20, "in a row have the time 0"),
        ([None], "needs its time in seconds"),
        ([float("nan")], "needs its time in seconds"),
    ],
)
def test_wrong_times_are_explained(times, advice):
    watching = spotter()
    with pytest.raises(HandcueError, match=advice):
        for at in times:
            watching.push(BLANK, at)


def test_a_time_lapse_video_is_not_taken_for_milliseconds():
    watching = spotter()
    assert not any(watching.push(as_frame(BLANK, number, 10.0 * number)) for number in range(10))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"wake": "wave"}, "no gesture 'wave' to wake by"),
        ({"wake": "call", "awake": 0}, "above 0"),
        ({"controls": ["slider"]}, "no control 'slider'; choose from drag_x"),
    ],
)
def test_wrong_options_are_explained(options, cause):
    with pytest.raises(HandcueError, match=cause):
        spotter(**options)
