"""Several methods in one run of `evaluate`."""

import json
import re
import shutil

import pytest
from support.teaching import save_takes, take
from typer.testing import CliRunner

from handcue import cli

PAPERS = ["--method", "keyframe-fusion", "--method", "superpixel-trajectory"]


def evaluate(*arguments):
    done = CliRunner().invoke(cli.app, ["evaluate", "-j", "1", *map(str, arguments)], catch_exceptions=False)
    return done.exit_code, done.stdout, done.stderr.splitlines()


def test_methods_get_the_same_splits_and_each_clip_its_prediction(data, clips, tmp_path):
    status, said, _ = evaluate(data, *PAPERS, "--words", 8, "--json", "--report", tmp_path / "r.html")
    first, second = results = list(map(json.loads, said.splitlines()))
    assert (status, first["method"], second["method"]) == (0, *PAPERS[1::2])
    tests = [[(each["clip"], each["truth"], each["split"]) for each in r["predictions"]] for r in results]
    assert tests[0] == tests[1]
    assert sorted(tests[0]) == [(str(clip), clip.parent.name, int(clip.name[1])) for clip in clips]
    for result in results:
        right = [each["best"] == each["truth"] for each in result["predictions"]]
        assert sum(right) / len(right) == pytest.approx(result["accuracy"])
    page = (tmp_path / "r.html").read_text()
    ids = re.findall(r' id="(.*?)"', page)
    assert len(ids) == len(set(ids)) and {"methods", *PAPERS[1::2]} <= set(ids)
    assert set(re.findall(r'href="#(.*?)"', page)) <= set(ids)


def test_a_clip_that_one_method_cannot_use_is_left_out_for_all_and_said_once(data, tmp_path):
    shutil.copytree(data, tmp_path / "data")
    for seed in range(3):
        take("left", seed).save(tmp_path / f"data/left/p{seed}_2.npz")
    status, said, (line,) = evaluate(tmp_path / "data", *PAPERS)
    assert status == 3 and "cannot use 3 landmark recordings" in line
    assert said.count("in 9 tests") == 2
    assert re.search(r"^keyframe-fusion .*%.*\nsuperpixel-trajectory .*%", said, re.MULTILINE)


def test_a_method_that_cannot_use_the_data_is_left_out(tmp_path):
    data = save_takes(tmp_path / "data", "victory", "open")
    status, said, lines = evaluate(data, "--method", "auto", *PAPERS[:2], "--json")
    assert (status, json.loads(said)["method"]) == (3, "auto")
    assert len(lines) == 1 and "keyframe-fusion needs pixels" in lines[0]


@pytest.mark.parametrize("command", [["evaluate"], ["train", "-o", "m.handcue"]])
def test_alone_it_is_one_error(tmp_path, run_handcue, command):
    save_takes(tmp_path / "data", "victory", "open")
    done = run_handcue(*command, "data", *PAPERS[:2], cwd=tmp_path)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and "cannot use 4 landmark recordings" in line
