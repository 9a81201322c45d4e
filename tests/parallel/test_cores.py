"""Worker processes on this machine."""

import os
import sys
from pathlib import Path

import psutil
import pytest
from support import tasks
from support.processes import children, is_running, posix_only, wait_until

from handcue import ClipError, HandcueError
from handcue.parallel.cores import map_on_cores
from handcue.parallel.ordering import started_ahead

pytestmark = pytest.mark.usefixtures("cache")


def test_results_keep_their_order_whatever_the_work_prints():
    names = [f"clip {number}" for number in range(100)]
    assert list(map_on_cores(tasks.shout, names, 2)) == [name.upper() for name in names]


def test_standard_input_is_not_the_pipe_of_tasks():
    """Libraries look at it as they load, which on Windows waits for any read of it that is under way."""
    assert list(map_on_cores(tasks.standard_input, ["clip"] * 2, 1)) == [b"", b""]


def test_only_a_bounded_number_of_clips_is_in_flight():
    started = []
    for done, item in enumerate(started_ahead(lambda n: started.append(n) or n, range(150_000), 256)):
        assert item == done and len(started) - done <= 256
    assert len(started) == 150_000


def test_workers_end_with_the_batch_even_if_it_is_abandoned():
    results = map_on_cores(tasks.process_id, ["clip"] * 1000, 2)
    worker = psutil.Process(next(results))
    results.close()
    assert worker.pid != os.getpid() and not is_running(worker)


@posix_only
def test_a_clip_that_crashes_its_worker_is_named_and_the_others_go_on():
    first, bad, last = map_on_cores(tasks.crash_on_bad, ["first", "bad", "last"], 2)
    assert (first, last) == ("first", "last")
    assert isinstance(bad, ClipError)
    assert str(bad) == "bad: the process that analysed it crashed twice (signal 9)"


@posix_only
def test_a_worker_that_is_killed_once_loses_nothing(tmp_path):
    markers = [str(tmp_path / "marker")] * 3
    assert list(map_on_cores(tasks.crash_once, markers, 1)) == markers


@posix_only
def test_a_busy_worker_ends_with_its_killed_parent(tmp_path, start):
    script = (
        "import sys; from support.tasks import hang; from handcue.parallel.cores import map_on_cores\n"
        "list(map_on_cores(hang, sys.argv[1:], 1))"
    )
    parent = start([sys.executable, "-c", script, tmp_path / "busy"], cwd=Path(__file__).parents[1])
    wait_until((tmp_path / "busy").exists)
    (worker,) = children(parent)
    parent.kill()
    wait_until(lambda: not is_running(worker))


def test_an_error_in_the_work_is_raised_as_itself():
    with pytest.raises(ValueError, match="invalid literal"):
        list(map_on_cores(int, ["one"], 1))


def test_a_clip_that_cannot_be_sent_is_handled_here():
    assert list(map_on_cores(sum, [(n for n in range(4))], 1)) == [6]


@pytest.mark.parametrize("fault", ["no interpreter", "broken interpreter"])
def test_workers_that_cannot_start_give_one_clear_error(fault, tmp_path, monkeypatch):
    if fault == "no interpreter":
        monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    else:
        monkeypatch.setenv("PYTHONHASHSEED", "not a number")
    with pytest.raises(HandcueError, match=r"worker process.*try --jobs 1"):
        list(map_on_cores(tasks.shout, ["clip"] * 4, 2))
