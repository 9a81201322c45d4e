"""When a rule acts, on events that are made up and actions that are only names."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from outputs.events import held, moved

from handcue.outputs.rule import Actions, Rule
from handcue.outputs.settings import RuleSettings

KEY = SimpleNamespace(release="up")


def jobs(events, actions=None, **settings):
    actions = actions or Actions(timed=["act"])
    doing = {"increase": "a"} if actions.increase else {"key": "a"} if actions.presses else {"command": "a"}
    rule = Rule(RuleSettings(**doing, **settings), actions)
    return [job for event in events for job in rule.jobs(event)] + list(rule.abandon(None))


def moments(events, **settings):
    return [round(event.fired, 2) for _, event in jobs(events, gesture="up", **settings)]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, [0.4]),
        ({"when": "start"}, [0.4]),
        ({"when": "end"}, [2.2]),
        ({"when": "repeat"}, [0.4, 0.9, 1.4, 1.9]),
        ({"when": "repeat", "every": 0.7}, [0.4, 1.1, 1.8]),
        ({"hold": 1.0}, [1.0]),
        ({"hold": 1.0, "when": "repeat"}, [1.0, 1.5, 2.0]),
        ({"hold": 3.0}, []),
        ({"hold": 3.0, "when": "end"}, []),
        ({"min_confidence": 0.9}, [0.4]),
        ({"min_confidence": 0.95, "when": "end"}, []),
        ({"side": "right"}, [0.4]),
        ({"side": "left"}, []),
        ({"camera": "hall"}, []),
    ],
)
def test_moments_of_a_hold(settings, expected):
    assert moments(held("up", 0, 2), **settings) == expected


def test_cooldown_counts_from_the_last_time_that_it_acted():
    events = [event for start in (0, 1, 2, 3.5) for event in held("up", start, start + 0.5)]
    assert moments(events, cooldown=1.5) == [0.4, 2.4, 3.9]


def test_each_camera_cools_down_alone():
    events = [replace(event, camera=camera) for camera in "ab" for event in held("up", 0, 1)]
    assert moments(events, cooldown=9.0) == [0.4, 0.4]


@given(st.lists(st.tuples(st.integers(0, 2), st.sampled_from([None, "start", "hold", "end"]))))
def test_a_key_goes_down_and_up_in_turn_and_ends_up(steps):
    events = [replace(held("up", 0, 1)[0], hand=hand, phase=phase) for hand, phase in steps]
    done = [action for action, _ in jobs(events, Actions(presses=[KEY]), gesture="up", when="held")]
    assert done == [KEY, "up"] * (len(done) // 2)
    assert bool(done) == any(phase in (None, "start") for _, phase in steps)


def test_of_two_hands_the_last_releases():
    events = sorted(held("up", 0, 2) + held("up", 1, 3, hand=1), key=lambda event: event.fired)
    done = jobs(events, Actions(presses=[KEY]), gesture="up", when="held")
    assert [(action, round(event.fired, 2)) for action, event in done] == [(KEY, 0.4), ("up", 3.2)]


def test_values_go_at_a_limited_rate_and_the_last_always():
    sent = [event for _, event in jobs(moved("dial", range(62)), control="dial", every=0.5)]
    assert [event.value for event in sent] == [0, 15, 30, 45, 60, 61]


def test_a_still_value_is_sent_once():
    assert len(jobs(moved("gap", [0.5] * 90), control="gap")) == 1


def test_steps_follow_the_whole_way_and_not_a_tremor():
    values = [0, 0.2, 0.31, 0.29, 0.31, 0.29, 1.0, 0.25]
    done = jobs(moved("drag_y", values), Actions(increase="+", decrease="-"), control="drag_y")
    assert "".join(action for action, _ in done) == "+++--"


def test_a_range_goes_on_from_where_it_was_left_and_stays_within_bounds():
    events = moved("dial", [0, 30]) + moved("dial", [0, 90, 78], start=5)
    assert [event.value for _, event in jobs(events, control="dial", range=[0, 100], when="end")] == [75, 90]


def test_the_gap_sets_a_level():
    done = jobs(moved("gap", [0.1, 0.75, 2]), control="gap", range=[0.0, 1.0], every=0.01)
    assert [event.value for _, event in done] == [0, 0.5, 1]


def test_a_gesture_is_not_the_control_or_state_of_its_name():
    assert jobs(moved("gap", [0, 1]), gesture="*") == jobs(held("wake", 0, 1), state="wake") == []
