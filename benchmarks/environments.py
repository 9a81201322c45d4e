"""Peers whose dependencies clash with ours get a virtual environment of their own."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_cache_path

SCRATCH = user_cache_path("handcue-benchmarks")


def peer_python(name: str, requirements: Sequence[str], version: str = sys.executable) -> Path:
    """The interpreter of the environment `name`, made on first use with the Python `version`."""
    folder = SCRATCH / "environments" / name
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    installed, wanted = folder / "requirements.txt", "\n".join(requirements)
    if not installed.exists() or installed.read_text() != wanted:
        uv = [sys.executable, "-m", "uv", "--quiet"]
        subprocess.run([*uv, "venv", "--clear", "--python", version, folder], check=True)
        subprocess.run([*uv, "pip", "install", "--python", python, *requirements], check=True)
        installed.write_text(wanted)
    return python
