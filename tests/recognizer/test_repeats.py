"""Several repeats in one recording, and idle ends."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.commands import printed, watched
from support.hands import Hand, generated, still
from support.teaching import in_turn, swipes, take, takes
from typer.testing import CliRunner

import handcue
from handcue import Landmarks, Recognizer, cli
from handcue.cues.auto.repeats import find_repeats
from handcue.datasets import read_dataset
from handcue.demo import render_gesture
from handcue.recognizer.repeats import split_repeats
from handcue.tracking.observer import observe


def waving(strokes, seconds):
    stops = [(0.5 + seconds * number, 260 + 120 * (number % 2), 190) for number in range(strokes + 1)]
    return generated(Hand(tuple(stops)), seconds=1 + strokes * seconds)


@settings(max_examples=15)
@given(st.integers(3, 8), st.floats(0.4, 1.5), st.floats(0.5, 1.5), st.floats(0.5, 6))
def test_each_swipe_is_a_repeat_and_the_way_back_is_none(count, rest, back, first):
    recording, starts = swipes(count, rest, back, first)
    found = find_repeats(observe(recording))
    assert len(found) == count
    for (start, end), at in zip(found, starts, strict=True):
        assert start < at + 0.1 and at + 0.4 < end < at + 0.6 + rest + (at == starts[-1])


def test_a_shuffle_after_the_rest_is_in_no_repeat():
    """Each swipe down and back is followed by a rest, a slow step to the side, and another rest."""
    moves = ((0.6, 0, 120), (1.0, 0, 270), (1.4, 0, 120), (2.4, 0, 120), (3.4, 14, 120))
    stops = [(4 * n + time, 280 + 14 * n + aside, y) for n in range(4) for time, aside, y in moves]
    found = find_repeats(observe(generated(Hand(tuple(stops)), seconds=14.4)))
    assert len(found) == 4
    assert all(4 * n + 1.4 < end < 4 * n + 3.2 for n, (_, end) in enumerate(found))


@pytest.mark.parametrize("name", ["victory", "left"])
@pytest.mark.parametrize("count", [2, 5])
def test_a_hand_that_leaves_the_picture_in_between_is_counted(name, count):
    recording, rows = in_turn(*[name] * count)
    found = find_repeats(observe(recording))
    assert len(found) == count
    assert all(start < (a + b) / 2 < end for (start, end), (_, a, b) in zip(found, rows, strict=True))


@pytest.mark.parametrize(
    "single",
    [
        waving(4, 0.25),
        waving(10, 0.3),
        waving(8, 0.5),
        take("left"),
        generated(still(300, 200, "victory"), seconds=8),
        generated(still(300, 200), seconds=0.04),
    ],
    ids=["a wave", "a long wave", "a slow wave", "a swipe", "a long pose", "one frame"],
)
def test_a_single_take_stays_whole(single):
    assert find_repeats(observe(single)) == []


def test_fingers_that_fold_only_for_a_moment_part_two_poses():
    fist, victory = (generated(still(300, 200, pose), seconds=9.5) for pose in ("fist", "victory"))
    raised = np.clip(np.abs(((fist.time + 0.5) % 1.8) - 0.9) * -8 + 7, 0, 1)[:, None, None, None]
    raised[(fist.time < 1.3) | (fist.time > 8.5)] = 0
    recording = Landmarks(fist.time, fist.points + raised * (victory.points - fist.points), fist.size)
    assert len(find_repeats(observe(recording))) == 4


def test_the_intervals_of_a_csv_and_none_are_never_cut(tmp_path):
    for name in ("a.npz", "b.npz"):
        swipes(4)[0].save(tmp_path / name)
    (tmp_path / "rows.csv").write_text("clip,label,start,end\na.npz,part,0,10\na.npz,whole,,\nb.npz,none,,\n")
    examples = split_repeats(Recognizer().observe(read_dataset(tmp_path / "rows.csv")))
    assert [each.label for each in examples] == ["part", *["whole"] * 4, "none"]


def test_train_teaches_each_repeat_and_says_so(tmp_path):
    (tmp_path / "data/next").mkdir(parents=True)
    swipes(5)[0].save(tmp_path / "data/next/five.npz")
    said = printed("train", tmp_path / "data", "-o", model := tmp_path / "m.handcue")
    assert "Taught 1 gesture from 1 clip" in said and "five.npz (next): 5 repeats, at 0.0-" in said
    assert [each.repeat for each in handcue.load(model).model.examples] == [1, 2, 3, 4, 5]
    in_turn("left", "right", "left")[0].save(tmp_path / "new.npz")
    assert watched(tmp_path / "new.npz", "-m", model) == ["next", "next"]

    long = CliRunner().invoke(cli.app, ["predict", str(tmp_path / "data/next/five.npz"), "-m", str(model)])
    assert "shows 5 gestures" in long.stderr and "handcue watch" in long.stderr
    take("left").save(tmp_path / "one.npz")
    assert CliRunner().invoke(cli.app, ["predict", str(tmp_path / "one.npz"), "-m", str(model)]).stderr == ""


def test_what_the_repeats_of_one_recording_share_does_not_weigh_the_cues():
    names = ["left", "victory"]
    once = Recognizer(n_jobs=1).fit([take(name) for name in names], names)
    thrice = Recognizer(n_jobs=1).fit([in_turn(name, name, name)[0] for name in names], names)
    assert len(thrice.model.examples) == 6
    assert thrice.model.cue_weights == pytest.approx(once.model.cue_weights)


def test_real_takes_in_a_row_are_counted(shared):
    """Each person's first three takes of a number, joined by cuts."""
    for person in ("s01", "s02", "s03"):
        clips = sorted((shared / "data/smarthome/num3").glob(f"{person}_*"))[:3]
        frames = [frame.rgb(320) for clip in clips for frame in handcue.video.read_frames(clip)]
        assert len(find_repeats(observe(frames))) == 3


def with_empty_ends(recording, seconds):
    empty = np.full((30 * seconds, *recording.points.shape[1:]), np.nan)
    points = np.concatenate([empty, recording.points, empty])
    return Landmarks(np.arange(len(points)) / 30, points, recording.size)


def test_idle_ends_change_no_answer_and_no_lesson():
    clips, labels = takes("left", "up", "victory")
    taught = Recognizer().fit([with_empty_ends(clip, 6) for clip in clips], labels)
    for name in ("left", "up", "victory", "right"):
        plain, padded = (
            taught.recognize(each) for each in (take(name, 3), with_empty_ends(take(name, 3), 10))
        )
        assert plain.label == (None if name == "right" else name)
        assert replace(padded, confidence=0, familiarity=0, shares={}) == replace(
            plain, confidence=0, familiarity=0, shares={}
        )
        assert padded.confidence == pytest.approx(plain.confidence, abs=0.1)


def test_a_still_picture_before_a_gesture_changes_no_answer(rendered_model):
    frames = list(render_gesture("clockwise", 11, fps=15))
    recognizer = handcue.load(rendered_model).set_params(fps=15)
    assert recognizer.recognize([np.full_like(frames[0], 90)] * 150 + frames).label == "clockwise"
