"""Commands, and through them what holds for every output."""

import json
import sys
import time
from dataclasses import replace

import pytest
from outputs.events import AWKWARD, event
from support.servers import wait_until

from handcue.outputs import dispatch


def rule(gesture, script, *arguments):
    command = json.dumps([sys.executable, "-S", "-c", script, *map(str, arguments)])
    return f"[[on]]\ngesture = {json.dumps(gesture)}\ncommand = {command}\n"


APPEND = "import sys; print(sys.argv[2], file=open(sys.argv[1], 'a'))"
WAIT_FOR_FILE = "import os, sys, time\nwhile not os.path.exists(sys.argv[1]): time.sleep(0.01)"


def test_a_name_arrives_as_one_argument_and_as_a_variable(load, capfd):
    script = "import json, os, sys; print(json.dumps([*sys.argv[1:], os.environ['HANDCUE_LABEL']]))"
    with load(rule("*", script, "{label}", "--at={start}", "{other}")) as outputs:
        outputs.send(event(AWKWARD))
    printed = capfd.readouterr()
    assert json.loads(printed.err) == [AWKWARD, "--at=1.0", "{other}", AWKWARD]
    assert printed.out == ""


def test_a_file_as_windows_and_people_save_it(load, tmp_path):
    command = f'"{sys.executable}" -c "import sys; open(sys.argv[1], sys.argv[2])" "{tmp_path}/a {{label}}" w'
    with load(f"\ufeff[[On]]\r\n  Gesture = 7\r\n\r\n  COMMAND = '{command}'  # a note\r\n") as outputs:
        outputs.send(event("7"))
    assert (tmp_path / "a 7").exists()


def test_only_the_chosen_gestures_fire_and_in_order(load, tmp_path):
    with load(rule(["left", "up"], APPEND, tmp_path / "log", "{label}")) as outputs:
        for label in ("up", "right", "left", "up"):
            outputs.send(event(label))
    assert (tmp_path / "log").read_text().split() == ["up", "left", "up"]


def test_failures_are_logged(load, caplog):
    never = rule("right", "import time; time.sleep(60)") + "timeout = 0.1"
    with load(rule("left", "raise SystemExit(3)") + never) as outputs:
        for label in ("left", "right", "left"):
            outputs.send(event(label))
    assert caplog.text.count("failed for 'left': exit status 3") == 2
    assert "failed for 'right': stopped after its timeout" in caplog.text


def test_a_stuck_output_holds_up_nothing(load, tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(dispatch, "_MOST_WAITING", 3)
    stuck = rule("left", WAIT_FOR_FILE, tmp_path / "go") + "timeout = 60\n"
    try:
        with load(stuck + rule("right", APPEND, tmp_path / "log", "done")) as outputs:
            outputs.flush_seconds = 0.1
            for label in ["left"] * 10 + ["right"]:
                outputs.send(event(label))
            wait_until((tmp_path / "log").exists)
    finally:
        (tmp_path / "go").touch()
    assert "dropped, 3 events are waiting" in caplog.text
    assert "unfinished at exit" in caplog.text


@pytest.mark.parametrize(("setting", "runs"), [("", False), ("max_age = 600", True)])
def test_age_counts_from_the_gesture(load, tmp_path, caplog, setting, runs):
    with load(rule("left", APPEND, tmp_path / "log", "late") + setting) as outputs:
        outputs.send(replace(event("left"), time=time.time() - 45))
    assert ("too late" not in caplog.text) == (tmp_path / "log").exists() == runs


def test_a_recordings_events_are_dropped_after_waiting(load, tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(dispatch, "_STALE_AFTER", -1)
    with load(rule("left", APPEND, tmp_path / "log", "late")) as outputs:
        outputs.send(event("left"))
    assert "too late" in caplog.text and not (tmp_path / "log").exists()
