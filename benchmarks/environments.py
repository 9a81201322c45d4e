"""Peers whose dependencies clash with ours get a virtual environment of their own."""

import subprocess
import sys
import venv
from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_cache_path

SCRATCH = user_cache_path("handcue-benchmarks")


def peer_python(name: str, requirements: Sequence[str]) -> Path:
    """The interpreter of the environment `name`, which is made on first use."""
    folder = SCRATCH / "environments" / name
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    installed, wanted = folder / "requirements.txt", "\n".join(requirements)
    if not installed.exists() or installed.read_text() != wanted:
        venv.create(folder, clear=True, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], check=True)
        installed.write_text(wanted)
    return python
