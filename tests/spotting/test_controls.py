from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.acting import acted, together
from support.hands import spot

from handcue import Spotter
from handcue.hands.posing import rotations
from handcue.spotting.grips import CONTROLS
from handcue.spotting.smoothing import OneEuro
from handcue.tracking.landmarks import tracker
from handcue.video import mirrored, read_frames

GRIP, SETTLE, REST = ("pinch", 0.8), ("pinch", 0.5), ("relaxed", 0.6)


def followed(clip, *controls, **options):
    return spot(Spotter(controls=controls, **{"live": False} | options), clip)


def last_values(events):
    return {each.label: each.value for each in events if each.phase == "end"}


def test_a_drag_starts_moves_and_ends_and_is_no_swipe():
    events = followed(acted(GRIP, ("pinch", 0.5, (-4, 0)), SETTLE, REST), "drag_x")
    assert [each.phase for each in events] == ["start", *["move"] * (len(events) - 2), "end"]
    assert {(each.kind, each.label) for each in events} == {("control", "drag_x")}
    assert events[0].value == 0 and events[-1].fired - 1.8 <= 0.3


@pytest.mark.parametrize(("live", "sign"), [(False, 1), (True, -1)])
def test_values_are_the_pictures_in_a_file_and_the_users_when_live(live, sign):
    clip = acted(GRIP, ("pinch", 1, (2, -1), 40), SETTLE, REST)
    values = last_values(followed(clip, "drag_x", "drag_y", "dial", live=live))
    assert values == pytest.approx({"drag_x": 2 * sign, "drag_y": 1, "dial": 40 * sign}, rel=0.15)


def test_the_dial_counts_past_half_a_turn():
    clip = acted(GRIP, ("pinch", 2, (0, 0), -220), SETTLE)
    assert last_values(followed(clip, "dial"))["dial"] == pytest.approx(-220, abs=3)


def test_the_gap_follows_the_fingers_and_is_let_go_at_rest():
    events = followed(acted(GRIP, ("spread", 0.5), SETTLE, ("spread", 3)), "gap")
    gaps = {round(30 * each.end): each.value for each in events}
    assert gaps[20] < 0.3 and gaps[26] > 0.7 and gaps[50] < 0.3
    assert events[-1].phase == "end" and events[-1].fired < 3.8


def test_the_pointer_is_steady_and_a_click_does_not_move_it():
    clip = acted(("point", 2), ("click", 0.4), ("point", 0.4), ("point", 0.6, (2, 1)), ("open", 0.5))
    events = followed(clip, "pointer", "drag_x", live=True)
    still = [each for each in events if each.end < 2.8]
    assert {each.label for each in events} == {"pointer"}
    assert [each.value for each in still] == [float(2 <= round(each.end, 3) < 2.4) for each in still]
    assert np.std([(each.x, each.y) for each in still], axis=0).max() < 0.003
    assert events[-1].screen_x < still[0].screen_x - 0.1 and events[-1].screen_y > still[0].screen_y + 0.1


@pytest.mark.parametrize(
    "beats",
    [[("pinch", 0.2), REST], [("pinch", 0.5, (3, 0)), ("pinch", 0.5, (-3, 0))], [("fist", 3)], [("open", 3)]],
    ids=["brief", "on the move", "fist", "palm"],
)
def test_what_is_no_grip_engages_nothing(beats):
    assert not [each for each in followed(acted(*beats), *CONTROLS) if each.kind == "control"]


@pytest.mark.parametrize(("turn", "engages"), [(0, True), (40, False)])
def test_a_pinch_that_could_be_a_resting_fist_must_face_the_camera(turn, engages):
    """The other fingers are curled and the index points forward, as they do on a desk."""
    hand = acted(("click", 3))
    yaw = rotations(np.array([[0, turn, 0]]))[0]
    scale = (*hand.size, 0.4 * hand.size[0])
    pixels = hand.points * scale
    wrist = pixels[..., :1, :]
    turned = replace(hand, points=((pixels - wrist) @ yaw + wrist) / scale)
    assert any(each.kind == "control" for each in followed(turned, "drag_x")) == engages


def test_a_lost_hand_ends_its_control_and_not_anothers():
    one = acted(GRIP, SETTLE, (None, 1.5), at=(150, 190))
    other = acted(GRIP, ("pinch", 1.5, (0, -2)), SETTLE, at=(500, 220))
    first, second = (each for each in followed(together(one, other), "drag_y") if each.phase == "end")
    assert first.fired <= 1.3 + 0.3 and abs(first.value) < 0.1
    assert second.fired > 2.7 and second.value > 1.5


@given(st.lists(st.tuples(st.floats(0, 1), st.floats(-100, 100)), min_size=1, max_size=30))
def test_the_filter_never_overshoots(steps):
    smooth, times, values = OneEuro(1, 4), np.cumsum([step for step, _ in steps]), [v for _, v in steps]
    with np.errstate(all="ignore"):
        smoothed = [smooth(round(at, 3), value).real for at, value in zip(times, values, strict=True)]
    assert min(values) - 1e-6 <= min(smoothed) and max(smoothed) <= max(values) + 1e-6


def test_the_filter_calms_noise_and_keeps_up_with_speed():
    times, noise = np.arange(90) / 30, np.random.default_rng(0).normal(0, 0.01, 90)
    still, fast = (
        np.real(list(map(OneEuro(1, 4), times, signal, strict=True))) for signal in (noise, 5 * times + noise)
    )
    assert still[10:].std() < 0.5 * noise.std() and 5 * times[-1] - fast[-1] < 5 / 30


def test_a_real_zoom_is_read_on_every_frame_only_for_the_control(shared, monkeypatch):
    frames, read, readings = (
        list(read_frames(min((shared / "data/closeups/zoom").iterdir()))),
        tracker.read_hand,
        [],
    )
    monkeypatch.setattr(tracker, "read_hand", lambda *given: readings.append(1) or read(*given))

    def watched(controls):
        readings.clear()
        spotter = Spotter(live=False, controls=controls)
        return [each for frame in frames for each in spotter.push(frame) if each.kind == "control"], len(
            readings
        )

    (events, engaged), (_, idle) = watched(["gap"]), watched([])
    gaps = np.array([each.value for each in events])
    assert np.ptp(gaps) > 0.6 and np.abs(np.diff(gaps)).max() < 0.4 * np.ptp(gaps)
    assert idle < 0.6 * engaged


def test_a_real_right_hand_is_right_and_its_mirror_image_left(shared):
    for folder in sorted((shared / "data/closeups").iterdir())[::2]:
        frames = list(read_frames(min(folder.iterdir())))[:20]
        for side, shown in (("right", frames), ("left", map(mirrored, frames))):
            spotter = Spotter(live=False)
            for frame in shown:
                spotter.push(frame)
            assert [hand.side for hand in spotter.hand_states] == [side]
