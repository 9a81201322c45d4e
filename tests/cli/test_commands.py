import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.commands import json_lines, printed

from handcue import HandcueError
from handcue.demo import render_gesture
from handcue.video import write_video


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_help_imports_no_heavy_library():
    code = "import sys, handcue.cli; print({'numpy', 'cv2', 'av', 'rich.console'} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "set()"
    )


def test_the_demo_leaves_a_users_clips_alone(run_handcue, tmp_path):
    (tmp_path / "clips").mkdir()
    done = run_handcue("demo", tmp_path)
    assert done.returncode == 1
    assert "already exists" in done.stderr


def test_a_demo_that_is_stopped_leaves_no_temporary_folder(tmp_path):
    command, environment = [sys.executable, "-m", "handcue", "demo"], os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        assert "Rendering" in process.stdout.readline()
        assert list(tmp_path.iterdir())
        process.terminate()
    assert (process.returncode, list(tmp_path.iterdir())) == (130, [])


@pytest.mark.parametrize("turn", [0, 90])
def test_two_tables_may_not_label_one_span_differently(tmp_path, turn):
    for label in "ab":
        (tmp_path / f"{label}.csv").write_text(f"clip,label,start,end\nlong.mp4,{label},1,2\n")
    with pytest.raises(HandcueError, match="labelled both 'a' and 'b'"):
        printed("train", tmp_path / "a.csv", tmp_path / "b.csv", "-o", tmp_path / "m", "--rotate", turn)


def test_info_gives_the_format_of_the_file():
    old = Path(__file__).parents[1] / "storage/formats/1-keyframe-fusion.handcue"
    assert json_lines("info", old)[0]["format"] == 1


def test_predict_answers_in_order_and_goes_on_after_a_bad_clip(
    run_handcue, rendered_data, rendered_model, tmp_path
):
    (tmp_path / "notes.mp4").write_text("not a video")
    shutil.copy(rendered_data / "wave/p1_wave.mp4", tmp_path / "p1_left.mp4")
    clips = [tmp_path / "p1_left.mp4", tmp_path / "notes.mp4", rendered_data / "victory/p2_victory.mp4"]
    done = run_handcue("predict", "-m", rendered_model, "--json", *clips)
    first, bad, last = lines(done)
    assert done.returncode == 1
    assert [each["clip"] for each in (first, bad, last)] == list(map(str, clips))
    assert (first["label"], first["best"], last["label"]) == ("wave", "wave", "victory")
    assert set(bad) == {"clip", "error"}
    assert done.stderr.splitlines() == [f"error: {bad['error']}"]


@pytest.mark.parametrize(("flags", "label"), [([], "left"), (["--mirror"], "right")])
def test_predict_uses_the_built_in_gestures_and_flips_on_request(run_handcue, rendered_data, flags, label):
    (answer,) = lines(run_handcue("predict", rendered_data / "left/p1_left.mp4", "--json", *flags))
    assert answer["label"] == label


def test_a_gesture_is_added_without_the_old_clips(run_handcue, rendered_model, tmp_path):
    (tmp_path / "more/[up]").mkdir(parents=True)
    write_video(tmp_path / "more/[up]/a.mp4", render_gesture("up", 1))
    write_video(tmp_path / "new.mp4", render_gesture("up", 2))
    done = run_handcue("train", "more", "--from", rendered_model, "-o", "both.handcue", cwd=tmp_path)
    assert "7 gestures from 19 clips" in done.stdout
    assert "Cross-validated accuracy" in done.stdout
    assert (
        lines(run_handcue("predict", "new.mp4", "-m", "both.handcue", "--json", cwd=tmp_path))[0]["label"]
        == "[up]"
    )
    assert "[up]" in run_handcue("info", "both.handcue", cwd=tmp_path).stdout


def test_evaluate_gives_per_gesture_figures_and_a_confusion_matrix(
    run_handcue, rendered_data, rendered_model
):
    (result,) = lines(run_handcue("evaluate", rendered_data, "--protocol", "people", "--json"))
    assert result["accuracy"] == 1
    assert result["per_gesture"]["wave"] == {"tests": 3, "recall": 1, "precision": 1}
    assert [row[i] for i, row in enumerate(result["confusion"])] == [3] * 6


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["evaluate", ".", "--protocol", "own"], "protocol own"),
        (["evaluate", ".", "--protocol", "luck"], "unknown protocol"),
        (["evaluate", ".", "--words", "8"], "no option"),
        (["train", ".", "-o", "missing/m.handcue"], "missing"),
        (["info", "wave/p1_wave.mp4"], "not a handcue model"),
    ],
)
def test_bad_requests_get_one_line(run_handcue, rendered_data, arguments, message):
    done = run_handcue(*arguments, cwd=rendered_data)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert message in line


def test_a_name_that_the_output_encoding_lacks_is_escaped(run_handcue, clips, tmp_path):
    shutil.copy(clips[0], tmp_path / "左.mp4")
    done = run_handcue("predict", "左.mp4", cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, done.stderr) == (0, "") and done.stdout.startswith("\\u5de6.mp4: ")
