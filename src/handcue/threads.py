"""Keeping the libraries' thread pools out of work on small pictures and matrices."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import cv2
from threadpoolctl import ThreadpoolController

_pools = cache(ThreadpoolController)  # finding the pools takes a millisecond, too long for every frame


@contextmanager
def one_thread() -> Iterator[None]:
    """At these sizes, more threads only burn time waiting. The caller's own settings come back after."""
    before = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        with _pools().limit(limits=1):
            yield
    finally:
        cv2.setNumThreads(before)
