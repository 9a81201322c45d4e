"""Build hook: copy MediaPipe's hand networks out of Google's own wheel into ours, and add them in 8 bits."""

import hashlib
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The last release that ships the networks. It pins an old NumPy, so it cannot be a dependency.
WHEEL = "mediapipe==0.10.21"
WHEEL_SHA256 = "05dc4a9e593655a79558d05d6227d31018c2537a4bd3362b51e230cf22aecfe3"
NETWORKS = {
    "palm_detection_lite.tflite": "mediapipe/modules/palm_detection",
    "hand_landmark_lite.tflite": "mediapipe/modules/hand_landmark",
}


def download_networks(target: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
        platform = ["--python-version", "3.11", "--platform", "manylinux_2_28_x86_64"]
        subprocess.run([*pip, *platform, "--dest", folder, WHEEL], check=True)
        (wheel,) = Path(folder).glob("*.whl")
        if hashlib.sha256(wheel.read_bytes()).hexdigest() != WHEEL_SHA256:
            raise RuntimeError(f"{wheel.name} does not have the expected SHA-256")
        with zipfile.ZipFile(wheel) as archive:
            for name, parent in NETWORKS.items():
                (target / name).write_bytes(archive.read(f"{parent}/{name}"))


def add_int8_networks(root: Path, target: Path) -> None:
    """Only if the landmark network is the very one whose activations were measured."""
    palms, landmarks = ((target / name).read_bytes() for name in NETWORKS)
    folder, measured = target / "int8", dict(np.load(root / "fitting/activations.npz"))
    shutil.rmtree(folder, ignore_errors=True)
    if measured.pop("sha256") == hashlib.sha256(landmarks).hexdigest():
        quantize = runpy.run_path(str(root / "fitting/quantize.py"))
        levels = {int(index): array.astype(np.float32) for index, array in measured.items()}
        networks = quantize["int8_palms"](palms), quantize["int8_landmarks"](landmarks, levels)
        folder.mkdir()
        for name, content in zip(NETWORKS, networks, strict=True):
            (folder / name).write_bytes(content)


class NetworksHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        target = Path(self.root, "src/handcue/tracking/landmarks/weights")
        target.mkdir(exist_ok=True)
        if folder := os.environ.get("HANDCUE_WEIGHTS"):
            for name in NETWORKS:
                shutil.copyfile(Path(folder, name), target / name)
        elif not all((target / name).exists() for name in NETWORKS):
            download_networks(target)
        add_int8_networks(Path(self.root), target)
