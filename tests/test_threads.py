import threading

import cv2
import numpy as np  # noqa: F401 (it loads a BLAS)
from threadpoolctl import threadpool_info, threadpool_limits

from handcue.threads import one_thread


def counts():
    pools = [pool for pool in threadpool_info() if "numpy" in pool["filepath"]]
    return {cv2.getNumThreads(), *(pool["num_threads"] for pool in pools)}


def test_overlapping_calls_restore_the_callers_settings():
    entered, may_leave = threading.Event(), threading.Event()

    def second():
        with one_thread():
            entered.set()
            may_leave.wait(30)

    usual, other = cv2.getNumThreads(), threading.Thread(target=second)
    with threadpool_limits(3):
        cv2.setNumThreads(3)
        with one_thread():
            other.start()
            entered.wait(30)
            during = counts()
        may_leave.set()
        other.join()
        after = counts()
    cv2.setNumThreads(usual)
    assert (during, after) == ({1}, {3})
