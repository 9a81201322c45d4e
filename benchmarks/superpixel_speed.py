"""CPU time of the superpixel tracker beside OpenCV's CSRT, on one core and the same decoded frames.

python -m benchmarks.superpixel_speed DATA
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import cv2
import numpy as np

from benchmarks.common import cpu_ms
from benchmarks.environments import peer_python
from benchmarks.superpixel_accuracy import centres, near, read_vot, true_paths
from handcue.threads import one_thread
from handcue.tracking.superpixel import SuperpixelTracker, track_superpixels
from handcue.video import read_frames

HAND = 48  # pixels: the box that CSRT is given in airdigits


def run_csrt(python: Path, frames: list[np.ndarray], box: np.ndarray) -> tuple[float, np.ndarray]:
    """CPU ms in all, and the boxes."""
    with tempfile.TemporaryDirectory() as folder:
        np.save(file := Path(folder, "frames.npy"), frames)
        command = [python, Path(__file__).with_name("superpixel_csrt.py"), file, *map(str, box)]
        result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return 1000 * result["seconds"], np.array(result["boxes"])


def report(name: str, ours: float, theirs: float, frames: int) -> None:
    print(f"{name}: {ours / frames:.2f} ms a frame, CSRT {theirs / frames:.1f}, ratio {ours / theirs:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    data = parser.parse_args().data
    python = peer_python("csrt", ["opencv-contrib-python-headless"])
    frames, truth = read_vot(data)
    track_superpixels(frames[:40])  # loads the compiled kernels

    theirs, boxes = run_csrt(python, frames, truth[0])
    report("vot-hand, from a box", cpu_ms(track_superpixels, frames, truth[0]), theirs, len(frames))
    print(f"  CSRT is within 20 px in {near(centres(boxes), centres(truth)).mean():.1%} of frames")

    ours = theirs = count = 0
    for clip, path in list(true_paths(data, "airdigits-hard").items())[::24]:
        pictures = [frame.rgb() for frame in read_frames(clip)]
        ours += cpu_ms(track_superpixels, pictures)
        theirs += run_csrt(python, pictures, np.array([*(path[0] - HAND / 2), HAND, HAND]))[0]
        count += len(pictures)
    report("airdigits-hard, finding the hand too", ours, theirs, count)

    large = [cv2.resize(frame, (1920, 1080)) for frame in frames[:60]]
    whole = cpu_ms(track_superpixels, large, truth[0] * (6, 4.5, 6, 4.5))
    scaling = cpu_ms(lambda: [frame.rgb(320) for frame in read_frames(large)])
    print(f"vot-hand at 1080p: {whole / len(large):.2f} ms a frame, {scaling / len(large):.2f} of it scaling")
    starts = [cpu_ms(SuperpixelTracker, frame, truth[frame.index]) for frame in read_frames(frames[:30])]
    print(f"starting from a box: {np.median(starts):.2f} ms")


if __name__ == "__main__":
    with one_thread():
        main()
