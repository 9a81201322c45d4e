"""A real Dask scheduler and worker processes on loopback."""

import json
import os
import socket
import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest
from support import tasks
from support.processes import entries, handcue, run, wait_until

from handcue import ClipError, HandcueError, Recognizer
from handcue.parallel import cluster
from handcue.parallel.cluster import map_on_cluster
from handcue.recognizer.batch import observe_clips
from handcue.recognizer.recipes import make_recipe
from handcue.video import Excerpt, Mirrored

pytestmark = pytest.mark.usefixtures("cache")

pytest.importorskip("distributed")


class Cluster:
    def __init__(self, folder, start):
        self.folder, self._start = folder, start
        card = folder / "scheduler.json"
        self.scheduler = self._dask("scheduler", "--port", "0", "--scheduler-file", card)

        def address():
            with suppress(OSError, ValueError):
                return json.loads(card.read_text())["address"]

        self.address = wait_until(address)

    def add_worker(self, name):
        """A process with a cache of its own, in another folder than the client's, that nothing restarts."""
        options = ("--nthreads", "1", "--no-nanny", "--local-directory", self.folder / f"scratch-{name}")
        return self._dask("worker", self.address, *options, HANDCUE_CACHE=str(self.folder / name))

    def cached_by(self, name):
        return entries(self.folder / name / "observations")

    def _dask(self, program, *arguments, **variables):
        loopback = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        variables |= {
            "PYTHONPATH": os.pathsep.join(sys.path),
            "DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "1",
        }
        return self._start(
            [sys.executable, "-m", f"distributed.cli.dask_{program}", *arguments, *loopback],
            cwd=self.folder,
            env=os.environ | variables,
            stderr=subprocess.DEVNULL,
        )


@pytest.fixture
def dask(tmp_path, start, monkeypatch):
    monkeypatch.setattr(cluster, "WORKER_SECONDS", 180)  # a loaded machine starts workers slowly
    return Cluster(tmp_path, start)


def comparable(result):
    if isinstance(result, ClipError):
        return str(result)
    return result.content, {
        name: (array.shape, array.tobytes()) for name, array in result.observation.to_arrays().items()
    }


def test_the_result_equals_the_local_one_though_a_worker_is_killed(dask, data, clips, cache, monkeypatch):
    from distributed import Client

    doomed, _ = dask.add_worker("doomed"), dask.add_worker("spared")
    with Client(dask.address, set_as_default=False) as client:
        client.wait_for_workers(2)
    monkeypatch.chdir(data)
    monkeypatch.setattr(cluster, "LEAST_IN_FLIGHT", 1)  # so that clips are still to be sent after the kill
    relative = [clip.relative_to(data) for clip in clips]
    batch = [*relative, "./missing.mp4", *(Excerpt(path, 0.2, 1) for path in relative)]
    batch += [Mirrored(relative[0]), Mirrored(Excerpt(relative[0], 0.2, 1)), Mirrored("missing.mp4")]
    batch.append(np.zeros((3, 48, 64, 3), np.uint8))
    settings = {"recipe": make_recipe("auto"), "fps": 30, "identify": True, "jobs": 1}

    results = observe_clips(batch, cache=True, cluster=dask.address, **settings)
    first = next(results)
    wait_until(lambda: dask.cached_by("doomed"))
    doomed.kill()
    remote = [first, *results]

    local = observe_clips(batch, cache=False, cluster=None, **settings)
    assert list(map(comparable, remote)) == list(map(comparable, local))
    assert comparable(remote[len(clips)]) == "./missing.mp4: no such file or folder"
    assert dask.cached_by("spared") and not cache.exists()


def test_the_commands_give_their_local_output(dask, data, good_model, output):
    dask.add_worker("only")
    assert list(map_on_cluster(tasks.shout, [str(data)], dask.address)) == [str(data).upper()]
    done = run(handcue("train", ".", "-o", output, "--cluster", dask.address), cwd=data)
    assert (done.returncode, done.stderr) == (0, "")
    assert output.read_bytes() == good_model
    predict = handcue("predict", "-m", output, "--json", "up/p0_1.mp4", "missing.mp4")
    remote, local = run([*predict, "--cluster", dask.address], cwd=data), run(predict, cwd=data)
    assert (remote.returncode, remote.stdout, remote.stderr) == (1, local.stdout, local.stderr)
    assert json.loads(remote.stdout.splitlines()[0])["label"] == "up"


def test_a_cluster_that_falls_apart_gives_clear_errors(dask, monkeypatch, capfd):
    def results(work, count=1):
        return map_on_cluster(work, [[]] * count, dask.address)

    with monkeypatch.context() as impatient, pytest.raises(HandcueError, match="has had no workers"):
        impatient.setattr(cluster, "WORKER_SECONDS", 0.2)
        next(results(len))

    worker = dask.add_worker("only")
    with pytest.raises(HandcueError, match=f"{dask.address}: the cluster failed: .*'list'"):
        next(results(int))
    with monkeypatch.context() as older, pytest.raises(HandcueError, match=r"has handcue .* this is 0\.0"):
        older.setattr(cluster, "__version__", "0.0")
        next(results(len))

    monkeypatch.setattr(cluster, "LEAST_IN_FLIGHT", 1)
    left_alone, cut_off = results(len, 1000), results(len, 1000)
    assert next(left_alone) == next(cut_off) == 0
    worker.kill()
    monkeypatch.setattr(cluster, "WORKER_SECONDS", 0.2)
    with pytest.raises(HandcueError, match="has had no workers"):
        list(left_alone)
    dask.scheduler.kill()
    with pytest.raises(HandcueError, match=f"{dask.address}: the cluster failed"):
        list(cut_off)
    assert capfd.readouterr().err == ""


def test_a_clip_that_kills_workers_is_named(dask, monkeypatch):
    for name in ("first", "second"):
        dask.add_worker(name)
    monkeypatch.chdir(dask.folder)
    (result,) = map_on_cluster(tasks.crash_on_bad, ["bad"], dask.address)
    assert isinstance(result, ClipError) and str(result) == "bad: every worker that analysed it died"


@pytest.mark.parametrize(
    "address", ["tcp://127.0.0.1:{port}", "nonsense://127.0.0.1:{port}", "127.0.0.1:port"]
)
def test_a_dead_address_is_named(address, data, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # ours, and not listening
        address = address.format(port=deaf.getsockname()[1])
        with pytest.raises(HandcueError, match=f"^{address}: no Dask scheduler answers there: [^\n]+$"):
            Recognizer(cluster=address).fit(data)


def test_without_dask_the_extra_is_named(data, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(HandcueError, match=r"pip install .*\[cluster\]"):
        Recognizer(cluster="127.0.0.1:port").fit(data)
