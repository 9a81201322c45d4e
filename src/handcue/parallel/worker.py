"""The program of a worker process: pickled tasks on standard input, pickled results on standard output."""

import os
import pickle
import sys
import threading
import traceback
from contextlib import suppress
from queue import SimpleQueue

READY = b"ready\n"


def main() -> None:
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the results
    tasks: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(tasks,), daemon=True).start()
    reply = READY
    with suppress(OSError):  # the parent has gone
        while True:
            results.write(reply)
            results.flush()
            reply = _answer(tasks.get())
    os._exit(0)


def _listen(tasks: "SimpleQueue[bytes]") -> None:
    """However the parent dies, its pipe closes. That ends this process, even in the middle of a clip."""
    try:
        while True:
            tasks.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _answer(task: bytes) -> bytes:
    try:
        work, clip = pickle.loads(task)
        return pickle.dumps((work(clip), None))
    except Exception as failure:
        failure.add_note(f"In a worker process:\n{traceback.format_exc()}")
        return pickle.dumps((None, failure))


if __name__ == "__main__":
    main()
