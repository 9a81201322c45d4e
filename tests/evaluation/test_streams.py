"""The protocol `stream`, and the contest's score."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.commands import json_lines
from support.teaching import in_turn, save_takes
from typer.testing import CliRunner

from handcue import Event, cli
from handcue.datasets import Interval
from handcue.evaluation.events import score_contest
from handcue.evaluation.streams import plan_streams

MARKUP = "<b>peace"


def events(*spans):
    return [Event(label, start, end, end, 1) for label, start, end in spans]


@pytest.mark.parametrize(
    ("seen", "detected", "false", "jaccard"),
    [
        ([("a", 0, 2), ("b", 4, 6)], 1, 0, 1),
        ([], 0, 0, 0),
        ([("a", 0.5, 2)], 0.5, 0, 0.75 / 2),
        ([("a", 1, 2)], 0, 0.5, 0.5 / 2),  # half is not enough
        ([("a", 0, 2), ("a", 0, 2)], 0.5, 0.5, 1 / 2),
        ([("a", 0, 2), ("a", 4, 6), ("c", 7, 8)], 0.5, 1, 0.5 / 3),
    ],
)
def test_the_contests_score(seen, detected, false, jaccard):
    score = score_contest(events(*seen), [Interval("a", 0, 2), Interval("b", 4, 6)])
    assert list(score.to_json().values()) == pytest.approx([detected, false, jaccard])


@given(st.lists(st.sampled_from("abcde"), min_size=2))
def test_each_recording_is_watched_once_by_a_model_of_other_people(people):
    planned = plan_streams(people)
    assert sorted(index for _, test in planned for index in test) == list(range(len(people)))
    for train, test in planned:
        assert len(train) and not set(train) & set(test)
        assert len(set(people)) == 1 or not {people[i] for i in train} & {people[i] for i in test}


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """The second recording has a swipe that is not listed, and a gesture that the first cannot teach."""
    folder, lines = tmp_path_factory.mktemp("recordings"), ["clip,label,start,end"]
    for clip, names in {
        "a.npz": ["left", "victory"] * 2,
        "b.npz": ["victory", "left", "right", "left"],
    }.items():
        recording, rows = in_turn(*names)
        recording.save(folder / clip)
        lines += [f"{clip},{label.replace('victory', MARKUP)},{start},{end}" for label, start, end in rows]
    (folder / "rows.csv").write_text("\n".join(lines[:-1]))
    return folder / "rows.csv"


def test_it_teaches_from_some_recordings_and_watches_the_others(table, tmp_path):
    (result,) = json_lines("evaluate", table, "--protocol", "stream", "--report", tmp_path / "r.html")
    assert (result["gestures"], result["missed"], result["false_events"]) == (7, 1, 1)
    assert result["f1"] == pytest.approx(12 / 14)
    assert result["false_per_hour"] == pytest.approx(3600 / 26, rel=0.01)
    assert (result["detection_rate"], result["false_positives"]) == pytest.approx((6 / 7, 1 / 7))
    assert 0.4 < result["jaccard"] < 0.8
    assert [split["f1"] for split in result["per_split"]] == pytest.approx([1, 4 / 6])
    assert result["per_gesture"]["right"]["recall"] == 0
    assert [event["label"] for event in result["recordings"][1]["events"]] == [MARKUP, "left", "left"]
    page = (tmp_path / "r.html").read_text()
    assert "0.857" in page and "&lt;b&gt;peace" in page and "b.npz" in page
    assert "1 missed, 1 false" in page
    assert MARKUP not in page and "a.npz" not in page and str(table.parent) not in page


def test_a_recording_that_cannot_be_read_is_left_out(table):
    lines = [line for line in table.read_text().splitlines() if "left" not in line and "right" not in line]
    (torn := table.with_name("torn.csv")).write_text("\n".join([*lines, "gone.npz,none,1,2"]))
    done = CliRunner().invoke(cli.app, ["evaluate", str(torn), "--protocol", "stream"])
    (line,) = done.stderr.splitlines()
    assert done.exit_code == 3 and "gone.npz" in line
    assert "Event F1: 1.000 on 3 gestures in 2 recordings" in done.stdout and "Jaccard index" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (["folder", "--protocol", "stream"], "folder: the protocol stream needs a CSV file"),
        (["one.csv", "--protocol", "stream"], "one.csv: the protocol stream needs a recording to teach"),
        (["rows.csv", "--protocol", "stream", "--method", "keyframe-fusion"], "cannot watch a stream"),
        (["rows.csv", "--sensitivity", "0.7"], "is for --protocol stream"),
    ],
)
def test_what_cannot_be_watched_gets_one_line(table, tmp_path, run_handcue, arguments, why):
    save_takes(tmp_path / "folder", "left")
    (tmp_path / "one.csv").write_text("clip,label,start,end\na.npz,left,1,2")
    (tmp_path / "rows.csv").write_text(table.read_text())
    done = run_handcue("evaluate", *arguments, cwd=tmp_path)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and why in line
