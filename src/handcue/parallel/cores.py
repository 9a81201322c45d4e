"""Work on clips in processes of this machine.

They are plain subprocesses on pipes. Under joblib's or multiprocessing's pools, workers and semaphores
outlive a killed parent, and one crash ends the whole batch without naming the clip that caused it.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from handcue.errors import ClipError, HandcueError
from handcue.parallel import worker
from handcue.parallel.ordering import started_ahead
from handcue.threads import one_thread
from handcue.video import Clip, clip_name

_AHEAD = 16  # clips for each worker, so that a long clip does not leave the others idle
_ATTEMPTS = 2
# With a process on every core, the libraries' own threads would only compete.
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


def map_on_cores[Result](
    work: Callable[[Clip], Result], clips: Sequence[Clip], count: int
) -> Iterator[Result | ClipError]:
    """Results in order, from `count` processes. A clip that keeps crashing them is a ClipError."""
    workers = [_Worker() for _ in range(count)]
    idle: SimpleQueue[_Worker] = SimpleQueue()
    for each in workers:
        idle.put(each)

    def run(clip: Clip) -> Result | ClipError:
        chosen = idle.get()
        try:
            return chosen.run(work, clip)
        finally:
            idle.put(chosen)

    threads = ThreadPoolExecutor(count, "handcue worker")
    try:
        with one_thread():  # for what the caller computes between results
            for future in started_ahead(lambda clip: threads.submit(run, clip), clips, _AHEAD * count):
                yield future.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for each in workers:
            each.dismiss()


class _Worker:
    """One process, started when first needed and again after a crash."""

    def __init__(self) -> None:
        self._process: Any = None
        self._dismissed = False
        self._changing = threading.Lock()

    def run[Result](self, work: Callable[[Clip], Result], clip: Clip) -> Result | ClipError:
        try:
            task = pickle.dumps((work, clip))
        except pickle.PicklingError, TypeError, AttributeError:  # such as a generator of frames
            return work(clip)
        for _ in range(_ATTEMPTS):
            process = self._process or self._start()
            try:
                pickle.dump(task, process.stdin)
                process.stdin.flush()
                result, failure = pickle.load(process.stdout)
            except OSError, EOFError, ValueError, pickle.UnpicklingError:
                ending = self._stop()
                continue
            if failure:
                raise failure
            return result
        return ClipError(f"{clip_name(clip)}: the process that analysed it crashed twice ({ending})")

    def dismiss(self) -> None:
        self._dismissed = True
        self._stop()

    def _start(self) -> Any:
        with self._changing:
            if self._dismissed:
                raise HandcueError("the batch was abandoned")
            try:
                process = self._process = _spawn()
            except OSError as error:
                raise HandcueError(
                    f"cannot start a worker process: {error.strerror}; try --jobs 1"
                ) from error
        if not any(line.endswith(worker.READY) for line in process.stdout):
            raise HandcueError(f"a worker process ended as it started ({self._stop()}); try --jobs 1")
        return process

    def _stop(self) -> str:
        """End the process, and say how it ended."""
        with self._changing:
            process, self._process = self._process, None
        if process is None:
            return ""
        with suppress(OSError), process:  # closes the pipes and waits
            process.kill()
        status = process.returncode
        return f"signal {-status}" if status < 0 else f"exit status {status}"


def _spawn() -> Any:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", worker.__name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        # Only the parent gets the terminal's Ctrl-C. It then ends its workers.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
