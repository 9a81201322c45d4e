"""Keeping the libraries' thread pools out of work on small pictures and matrices."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import cv2
from threadpoolctl import ThreadpoolController

_pools = cache(ThreadpoolController)  # finding the pools takes a millisecond, too long for every frame
_limiting = threading.Lock()


@contextmanager
def one_thread() -> Iterator[None]:
    """At these sizes, more threads only burn time waiting. The caller's own settings come back after.

    The settings belong to the process, so of overlapping calls only the first changes and restores them.
    It cannot leave that to the last: threadpoolctl lets no other thread undo a limit on OpenBLAS.
    """
    with ExitStack() as restore:
        if _limiting.acquire(blocking=False):
            restore.callback(_limiting.release)
            restore.callback(cv2.setNumThreads, cv2.getNumThreads())
            cv2.setNumThreads(1)
            restore.enter_context(_pools().limit(limits=1))
        yield
