"""The program of a worker process: pickled tasks on standard input, pickled results on standard output."""

import os
import pickle
import threading
import traceback
from contextlib import suppress
from queue import SimpleQueue
from typing import BinaryIO

READY = b"ready\n"


def main() -> None:
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the results
    # Libraries look at standard input as they load. On Windows that would wait for `_listen`'s read to end.
    pipe = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    tasks: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, tasks), daemon=True).start()
    reply = READY
    with suppress(OSError):  # the parent has gone
        while True:
            results.write(reply)
            results.flush()
            reply = _answer(tasks.get())
    os._exit(0)


def _listen(pipe: BinaryIO, tasks: SimpleQueue[bytes]) -> None:
    """However the parent dies, its pipe closes. That ends this process, even in the middle of a clip."""
    try:
        while True:
            tasks.put(pickle.load(pipe))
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
