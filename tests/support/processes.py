"""Running the command line and watching its processes."""

import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

PATIENCE = 180  # seconds; only a hang takes this long

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def handcue(*arguments):
    return [sys.executable, "-m", "handcue", *map(str, arguments)]


def run(command, **settings):
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, **settings)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return outcome


def children(process):
    return psutil.Process(process.pid).children(recursive=True)


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def entries(cache):
    """Each file of the cache with its inode, which changes if the file is written again."""
    return {path.name: path.stat().st_ino for path in cache.glob("*.observation")}


def unshared(*options):
    """The start of a command that runs in namespaces of its own. Skips the test where that is not allowed."""
    command = ["unshare", *map(str, options)]
    with suppress(OSError):
        if run([*command, "true"]).returncode == 0:
            return command
    pytest.skip("needs Linux user namespaces")


def without_privileges():
    """The start of a command that file permissions bind, even if the tests run as root."""
    return unshared("--user") if os.geteuid() == 0 else []
