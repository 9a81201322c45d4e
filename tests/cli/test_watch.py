import json
import os
import re
import signal
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.acting import acted, saved
from support.commands import json_lines, printed

from handcue import Event, HandcueError
from handcue.datasets import Interval
from handcue.demo import render_stream
from handcue.evaluation.events import score_events
from handcue.video import read_frames, write_video

ORDER = ["left", "victory", "clockwise", "thumbs_up", "wave", "right"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, stream = tmp_path_factory.mktemp("stream"), render_stream(ORDER, 4)
    write_video(folder / "stream.mp4", stream.frames())
    rows = [f"{label};{start:.2f};{end:.2f}".replace(".", ",") for label, start, end in stream.truth]
    (folder / "truth.csv").write_text("\n".join(["Label;Start;End", *rows]))
    return folder


def test_a_file_is_scored_and_gives_the_same_events_every_time(run_handcue, folder, rendered_model):
    arguments = ("watch", "stream.mp4", "-m", rendered_model, "--json")
    *events, score = run_handcue(*arguments, "--truth", "truth.csv", cwd=folder).stdout.splitlines()
    assert [json.loads(event)["label"] for event in events] == ORDER
    assert set(json.loads(events[0])) == {
        "label",
        "start",
        "end",
        "fired",
        "confidence",
        "hand",
        "side",
        "x",
        "y",
    }
    assert json.loads(score)["f1"] == 1
    assert run_handcue(*arguments, cwd=folder).stdout.splitlines() == events


@pytest.mark.parametrize("ending", ["interrupt", "closed pipe"])
def test_it_ends_cleanly(folder, rendered_model, ending):
    command = [sys.executable, "-m", "handcue", "watch", folder / "stream.mp4", "-m", rendered_model]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert "left" in process.stdout.readline()
        if ending == "interrupt":
            process.send_signal(signal.SIGINT)
        else:
            process.stdout.close()
        assert process.stderr.read() == ""
        assert process.wait() == 0


def test_a_file_without_gestures_says_so(run_handcue, tmp_path):
    write_video(tmp_path / "wall.mp4", np.full((31, 48, 64, 3), 90, np.uint8))
    done = run_handcue("watch", "wall.mp4", "--json", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "")
    assert done.stderr.startswith("wall.mp4: found none of ") and done.stderr.endswith(" in 1.0 s\n")


def test_a_terminal_shows_progress_and_the_events_stay_on_standard_output(
    run_handcue, folder, rendered_model
):
    terminal = os.environ | {"FORCE_COLOR": "1", "TERM": "xterm"}  # Rich then takes any stream for one
    done = run_handcue("watch", "stream.mp4", "-m", rendered_model, "--json", cwd=folder, env=terminal)
    assert [json.loads(line)["label"] for line in done.stdout.splitlines()] == ORDER
    assert re.search(r"Watching.* [1-9]\d* s ", done.stderr)


@pytest.fixture(scope="module")
def commands(tmp_path_factory):
    drag = [("pinch", 0.8), ("pinch", 0.5, (0, -2)), ("relaxed", 0.6)]
    clip = acted(("fist", 1), ("call", 1), ("victory", 1.5), *drag)
    return saved(tmp_path_factory.mktemp("commands") / "commands.npz", clip)


def test_phases_controls_and_waking(commands):
    events = json_lines("watch", commands, "-m", "poses", "--phases", "--wake", "call", "--control", "drag_y")
    steps = dict.fromkeys((each["label"], each.get("phase")) for each in events if each["label"] != "ok")
    assert list(steps) == [
        ("wake", None),
        *[("victory", phase) for phase in ("start", "hold", "end")],
        *[("drag_y", phase) for phase in ("start", "move", "end")],
        ("sleep", None),
    ]


def test_options_overrule_the_files_watch_table(commands, tmp_path):
    rule = f"[[on]]\nstate = 'wake'\ncommand = ['touch', '{tmp_path}/{{label}}']"
    (tmp_path / "rules.toml").write_text(f"[watch]\nmodel = 'poses'\nwake = 'rock'\n{rule}")
    arguments = "watch", commands, "--outputs", tmp_path / "rules.toml"
    assert json_lines(*arguments) == [] and not (tmp_path / "wake").exists()
    assert json_lines(*arguments, "--wake", "call")[0]["kind"] == "state" and (tmp_path / "wake").exists()


def test_the_video_shows_the_hand_and_captions_only_while_there_are_events(tmp_path):
    stream = render_stream(["victory"], 1, fps=15, hold=1)
    write_video(tmp_path / "in.mp4", stream.frames(), 15)
    printed("watch", tmp_path / "in.mp4", "-m", "poses", "--video", tmp_path / "out.mp4")
    plain, drawn = (
        [each.rgb().astype(int) for each in read_frames(tmp_path / n)] for n in ("in.mp4", "out.mp4")
    )
    assert len(drawn) == pytest.approx(2 * len(plain), abs=2)  # as long, at 30 frames a second

    def changed(seconds):
        return np.abs(drawn[round(30 * seconds)] - plain[round(15 * seconds)]).max(axis=2) > 50

    assert changed(0.2)[22:].sum() > 100 and not changed(0.2)[:22, :50].any()
    assert changed(1.6)[:22, :50].mean() > 0.5
    with pytest.raises(HandcueError, match="would overwrite the source"):
        printed("watch", tmp_path / "in.mp4", "--video", tmp_path / "in.mp4")


def test_a_second_event_and_a_wrong_label_are_false():
    truth = [Interval("a", 0, 2), Interval("b", 2, 4), Interval("a", 4, 6)]
    events = [Event("a", 0, 1, 2.25, 1), Event("a", 1, 2, 2.5, 1), Event("a", 2, 4, 4, 1)]
    assert score_events(events, truth, 30).to_json() == {
        "precision": 1 / 3,
        "recall": 1 / 3,
        "f1": 1 / 3,
        "false_per_minute": 4,
        "delay": 0.25,
        "gestures": 3,
        "missed": 2,
        "false_events": 2,
        "fired_twice": 1,
    }


@given(st.lists(st.tuples(st.sampled_from("ab"), st.floats(0, 10)), max_size=12))
def test_every_event_is_right_or_false_and_none_is_both(given_events):
    truth = [Interval("ab"[n % 2], 2 * n, 2 * n + 1.5) for n in range(4)]
    score = score_events([Event(label, at, at, at, 1) for label, at in given_events], truth, 10)
    hit = [
        each
        for each in truth
        if any(label == each.label and each.start <= at <= each.end for label, at in given_events)
    ]
    assert (score.found, score.false_events) == (len(hit), len(given_events) - len(hit))
