"""Each format is read back by another reader: `--truth`'s, and the libraries srt and pympi."""

import csv
import json
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from outputs.events import event, held, moved
from support.acting import acted, saved
from support.commands import json_lines, printed
from typer.testing import CliRunner

from handcue import HandcueError
from handcue.cli import app
from handcue.datasets import read_dataset, read_intervals
from handcue.demo import render_gesture
from handcue.outputs import write_annotations
from handcue.video import write_video

srt = pytest.importorskip("srt")
Eaf = pytest.importorskip("pympi").Elan.Eaf


def read(path):
    """(start, end, label) in order, in milliseconds."""
    if path.suffix == ".csv":
        rows = [(each.start, each.end, each.label) for each in read_intervals(path)]
    elif path.suffix == ".srt":
        subtitles = srt.parse(path.read_text("utf-8"))
        rows = [(each.start.total_seconds(), each.end.total_seconds(), each.content) for each in subtitles]
    else:
        document = Eaf(str(path))
        return sorted(row for tier in document.tiers for row in document.get_annotation_data_for_tier(tier))
    return sorted((round(1000 * start), round(1000 * end), label) for start, end, label in rows)


FORMATS = pytest.mark.parametrize("suffix", [".csv", ".srt", ".eaf"])
LABELS = ["#1", "# two", "=1+1", "'=x", "-3", "@a", "007", 'a,"b";c', "<b>&amp;]]>", "左 é", "1"]


@FORMATS
def test_labels_stay_text(tmp_path, suffix):
    write_annotations(
        path := tmp_path / f"a{suffix}", [event(each, 3600 + n) for n, each in enumerate(LABELS)]
    )
    assert read(path) == [(1000 * (3600 + n), 1000 * (3600 + n) + 500, each) for n, each in enumerate(LABELS)]


def test_no_cell_is_a_formula(tmp_path):
    write_annotations(tmp_path / "a.csv", [event(each) for each in [*LABELS, "+a", " =a", "\t=a"]])
    rows = csv.reader((tmp_path / "a.csv").read_text("utf-8").splitlines())
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(tuple("=+-@"))]


@FORMATS
def test_only_gestures_count_and_with_their_true_intervals(tmp_path, suffix):
    events = [*held("up", 1, 9), *moved("gap", [0, 1]), replace(event("wake"), kind="state")]
    write_annotations(path := tmp_path / f"a{suffix}", events)
    assert read(path) == [(1000, 9000, "up")]
    write_annotations(path, [])
    assert read(path) == []


@FORMATS
@given(
    rows=st.lists(st.tuples(st.text(min_size=1, max_size=4), st.floats(0, 3), st.floats(0, 2)), max_size=5)
)
def test_any_events_can_be_read_back(tmp_path_factory, suffix, rows):
    path = tmp_path_factory.getbasetemp() / f"any{suffix}"
    write_annotations(path, [replace(event(f"{a}x", start), end=start + length) for a, start, length in rows])
    assert [start for start, _, _ in read(path)] == sorted(round(1000 * start) for _, start, _ in rows)
    if suffix == ".eaf":
        document = Eaf(str(path))
        for spans in map(document.get_annotation_data_for_tier, document.tiers):
            assert all(first[1] <= second[0] for first, second in pairwise(sorted(spans)))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path / "clips/#1.npz", acted(("relaxed", 0.5), ("victory", 2), ("relaxed", 0.5)))
    saved(tmp_path / "clips/day 2/b.npz", acted(("fist", 1), ("relaxed", 0.5), ("rock", 1), left=True))
    return tmp_path / "clips"


def test_a_recordings_csv_is_its_own_truth(folder):
    assert len(json_lines("watch", folder / "#1.npz", "-m", "poses", "--annotations", "a.csv")) == 1
    ((start, end, label),) = read(folder.parent / "a.csv")
    assert label == "victory" and (start, end) == pytest.approx((500, 2500), abs=150)
    assert json_lines("watch", folder / "#1.npz", "-m", "poses", "--truth", "a.csv")[-1]["f1"] == 1


def test_elan_finds_the_video(tmp_path):
    write_video(tmp_path / "a b.mp4", render_gesture("left", 1))
    printed("watch", tmp_path / "a b.mp4", "--annotations", tmp_path / "a.eaf")
    document = Eaf(str(tmp_path / "a.eaf"))
    assert [each["RELATIVE_MEDIA_URL"] for each in document.media_descriptors] == ["./a%20b.mp4"]
    assert [row[2] for row in document.get_annotation_data_for_tier("right hand")] == ["left"]


def test_a_folders_csv_is_data_to_teach_from_and_its_truth(folder):
    events = json_lines("watch", "clips", "-m", "poses", "--annotations", "clips/all.csv")
    assert [each["clip"] for each in events] == ["clips/#1.npz", *["clips/day 2/b.npz"] * 2]
    rows = [(each.clip.path.name, each.label) for each in read_dataset(folder / "all.csv")]
    assert rows == [("#1.npz", "victory"), ("b.npz", "fist"), ("b.npz", "rock")]
    score = json_lines("watch", "clips", "-m", "poses", "--truth", "clips/all.csv")[-1]
    assert (score["gestures"], score["f1"]) == (3, 1)
    score = json_lines("watch", "clips/day 2/b.npz", "-m", "poses", "--truth", "clips/all.csv")[-1]
    assert (score["gestures"], score["f1"]) == (2, 1)


def test_a_folders_truth_may_call_a_whole_recording_none(folder):
    (folder / "all.csv").write_text("clip,label,start,end\nday 2/b.npz,none,,\n")
    score = json_lines("watch", "clips", "-m", "poses", "--truth", "clips/all.csv")[-1]
    assert (score["gestures"], score["false_events"]) == (0, 3)


@pytest.mark.parametrize("suffix", [".srt", ".eaf"])
def test_a_folder_gets_a_file_for_each_recording_that_can_be_read(folder, suffix):
    (folder / "broken.mp4").write_text("no video")
    done = CliRunner().invoke(
        app, ["watch", "clips", "-m", "poses", "--json", "--annotations", f"hands{suffix}"]
    )
    assert done.exit_code == 3 and "broken.mp4" in done.stderr
    assert len([json.loads(line) for line in done.stdout.splitlines()]) == 3
    found = {path.relative_to(folder.parent).as_posix(): path for path in folder.parent.rglob(f"*{suffix}")}
    assert {name: len(read(path)) for name, path in found.items()} == {
        f"#1.hands{suffix}": 1,
        f"day 2/b.hands{suffix}": 2,
    }


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--annotations", "a.txt"], "must end in .csv, .srt or .eaf"),
        (["--annotations", "nowhere/a.srt"], "there is no folder"),
        (["--annotations", "a.csv", "--truth", "a.csv"], "would overwrite --truth"),
        (["--video", "a.mp4"], "--video takes one recording"),
    ],
)
def test_wrong_outputs_are_refused_before_watching(folder, options, cause):
    with pytest.raises(HandcueError, match=cause):
        printed("watch", "clips", *options)
