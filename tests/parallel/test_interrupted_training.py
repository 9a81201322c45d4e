"""`train` is killed, interrupted or raced: the old model or the right new one is there, and nothing else."""

import os
import random
import signal
import sys
import time

import pytest
from support.processes import PATIENCE, children, entries, handcue, is_running, posix_only, run, wait_until

from handcue import load
from handcue.locking import locked

pytestmark = [posix_only, pytest.mark.usefixtures("cache")]


def test_killed_at_random_moments_then_resumed(data, clips, good_model, output, cache, start):
    command, dice = handcue("train", data, "-o", output, "-j", 2), random.Random(7)
    for progress in (0, *sorted(dice.sample(range(1, len(clips)), 2)), len(clips)):
        training = start(command)
        wait_until(lambda: len(entries(cache)) >= progress)  # noqa: B023
        time.sleep(dice.uniform(0, 0.1 if progress else 0.6))
        workers = children(training)
        training.kill()
        # The workers share its standard error, so this also waits for those that started just now.
        assert training.communicate(timeout=PATIENCE)[1] == ""
        wait_until(lambda: not any(map(is_running, workers)))  # noqa: B023
        assert output.read_bytes() in (b"the old model", good_model)
        if sys.platform == "linux":
            assert list(output.parent.iterdir()) == [output]
            assert not list(cache.glob(".*"))

    before = entries(cache)
    assert run(command).returncode == 0
    assert output.read_bytes() == good_model
    assert entries(cache) == before and len(before) == len(clips)


@pytest.mark.parametrize("moment", ["workers starting", "workers busy", "no workers"])
def test_ctrl_c_is_quiet(moment, data, output, cache, start, tmp_path):
    # Far more work than can be done before the signal comes: every excerpt is a new clip.
    rows = [f"{data}/{label}/p0_1.mp4,{label},0,{5 + n}" for n in range(2000) for label in ("left", "right")]
    table = tmp_path / "many.csv"
    table.write_text("\n".join(["clip,label,start,end", *rows]))
    training = start(
        handcue("train", table, "-o", output, "-j", 1 if moment == "no workers" else 2),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # background jobs ignore it
    )
    wait_until(lambda: children(training) if moment == "workers starting" else entries(cache))
    workers = children(training)
    os.killpg(training.pid, signal.SIGINT)
    assert training.communicate(timeout=PATIENCE)[1].strip() in ("", "Aborted!")
    assert training.returncode != 0
    wait_until(lambda: not any(map(is_running, workers)))
    assert output.read_bytes() == b"the old model"


def test_two_trainings_share_a_cache_and_an_output(data, clips, good_model, output, cache, start):
    both = [start(handcue("train", data, "-o", output, "-j", 1)) for _ in range(2)]
    assert [each.communicate(timeout=PATIENCE)[1] for each in both] == ["", ""]
    assert [each.returncode for each in both] == [0, 0]
    assert output.read_bytes() == good_model
    assert list(output.parent.iterdir()) == [output]
    assert len(list(cache.iterdir())) == len(clips)


def test_overlapping_additions_to_one_model_are_all_kept(data, good_model, output, tmp_path, cache, start):
    output.write_bytes(good_model)
    runs = []
    with locked(output):  # holds both back until each has read the model as it was
        for label in ("one", "two"):
            (tmp_path / f"{label}.csv").write_text(
                f"clip,label,start,end\n{data}/up/p0_1.mp4,{label},0,{5 + len(runs)}"
            )
            runs.append(start(handcue("train", tmp_path / f"{label}.csv", "--from", output, "-o", output)))
        wait_until(lambda: len(entries(cache)) == 2)
        assert output.read_bytes() == good_model
    assert [each.communicate(timeout=PATIENCE)[1] for each in runs] == ["", ""]
    assert load(output).model.gestures == ["left", "one", "right", "two", "up"]
    assert list(output.parent.iterdir()) == [output]
