"""Speed of the key-frame method on one core, beside its peers in the same run.

python -m benchmarks.keyframe_speed DATA [--only descriptors clip long]
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

import av
import cv2
import numpy as np
import sklearn.cluster  # noqa: F401  (loads the thread pools that one_thread limits)

import handcue
from benchmarks.common import cpu_ms
from handcue.cues.appearance.surf import surf
from handcue.cues.motion.lbp_top import lbp_top
from handcue.datasets import NONE, read_dataset
from handcue.keyframes import find_key_frames, select_key_frames
from handcue.recognizer.recipes.keyframe_fusion import LONGEST_SIDE, KeyframeFusion
from handcue.threads import one_thread
from handcue.video import read_frames

TAUGHT_CLIPS, TIMED_CLIPS = 150, 30


def spread(items: list, count: int) -> list:
    return [items[index] for index in np.unique(np.linspace(0, len(items) - 1, count).astype(int))]


def stage_times(data: str) -> dict[str, float]:
    """Median CPU ms of each stage for unseen clips, with a model taught up to half of DATA."""
    examples = [example for example in read_dataset(data) if example.label != NONE]
    train = spread(examples[::2], TAUGHT_CLIPS)
    model = handcue.Recognizer(method="keyframe-fusion", cache=False, n_jobs=1)
    model.fit([example.clip for example in train], [example.label for example in train])
    recipe, rows = KeyframeFusion(), []
    for example in spread(examples[1::2], TIMED_CLIPS):
        whole = cpu_ms(model.predict, [example.clip])
        start = time.process_time()
        found = find_key_frames(example.clip, longest=LONGEST_SIDE)
        finding = 1000 * (time.process_time() - start)
        clustering = cpu_ms(select_key_frames, found.entropy)
        rows.append(
            {
                "decoding and entropy": finding - clustering,
                "density clustering": clustering,
                "descriptors": cpu_ms(recipe.observe_key_frames, found),
                "words and SVM": cpu_ms(model.model.predict, [recipe.observe_key_frames(found)]),
                "whole `predict`": whole,
            }
        )
    return {stage: float(np.median([row[stage] for row in rows])) for stage in rows[0]}


def time_clip(data: str) -> None:
    for stage, ms in stage_times(data).items():
        print(f"{stage}: {ms:.1f} ms")


def time_descriptors(data: str) -> None:
    from mahotas.features import surf as mahotas_surf
    from skimage.feature import local_binary_pattern

    def skimage_planes(volume: np.ndarray) -> None:
        # One call for each plane's interior slices, laid end to end: the peer's fastest way.
        for slices in (volume, volume.transpose(1, 0, 2), volume.transpose(2, 0, 1)):
            codes = local_binary_pattern(np.concatenate(slices[1:-1]), 8, 1, "nri_uniform")
            np.bincount(codes.astype(int).ravel())

    clips = [example.clip for example in spread(read_dataset(data), 10)]
    volumes = [np.stack([frame.grey(320) for frame in find_key_frames(clip).frames()]) for clip in clips]
    frames, sift = [volume[len(volume) // 2] for volume in volumes], cv2.SIFT.create()
    point_finders = {
        "handcue SURF": lambda grey: surf(grey).points,
        "mahotas SURF": mahotas_surf.surf,
        "OpenCV SIFT": lambda grey: sift.detectAndCompute(grey, None)[0],
    }
    for name, find in point_finders.items():
        print(f"{name}: {np.mean([len(find(grey)) for grey in frames]):.0f} points a frame")
    _race(point_finders, frames, "frame")
    _race({"handcue LBP-TOP": lbp_top, "scikit-image LBP": skimage_planes}, volumes, "clip")


def _race(runners: dict[str, Callable], inputs: list, unit: str) -> None:
    """Take turns on each input, so that a busy machine slows all alike. The first runner is ours."""
    times = np.median([[cpu_ms(run, each) for run in runners.values()] for each in inputs * 3], axis=0)
    for name, ms in zip(runners, times, strict=True):
        print(f"{name}: {ms:.2f} ms a {unit}; ours takes {times[0] / ms:.3f} of that")


# The command runs as the child of a small process: a child's peak memory starts from its parent's.
_MEASURE = """
import json, resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
peak_bytes = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps([used.ru_utime + used.ru_stime, peak_bytes / 1e6]))
"""


def time_long_videos(data: str) -> None:
    """`handcue keyframes` on DATA's clips, joined and looped to 320x240 at 30 frames a second."""
    frames = (frame for example in cycle(read_dataset(data)) for frame in read_frames(example.clip))
    with tempfile.TemporaryDirectory() as folder:
        minute = Path(folder) / "minute.h264"
        with av.open(minute, "w") as container:
            stream = container.add_stream("libx264", 30, {"preset": "ultrafast"}, width=320, height=240)
            for frame in islice(frames, 60 * 30):
                container.mux(stream.encode(av.VideoFrame.from_ndarray(cv2.resize(frame.rgb(), (320, 240)))))
            container.mux(stream.encode())
        for minutes in (1, 5, 10):
            video = Path(folder) / f"{minutes}.h264"
            video.write_bytes(minute.read_bytes() * minutes)  # raw H.264 streams can simply be joined
            command = [sys.executable, "-c", _MEASURE, sys.executable, "-m", "handcue", "keyframes", video]
            seconds, megabytes = json.loads(subprocess.check_output(command))
            print(f"{minutes} min of video: {seconds:.1f} CPU s, {megabytes:.0f} MB")
    for minutes in (10, 100):
        noise = np.random.default_rng(0).uniform(7, 7.1, minutes * 60 * 30)
        print(f"clustering alone, {minutes} min of noisy curve: {cpu_ms(select_key_frames, noise):.0f} ms")


def main() -> None:
    parts = {"descriptors": time_descriptors, "clip": time_clip, "long": time_long_videos}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", metavar="DATA")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    with one_thread():
        for name in options.only:
            parts[name](options.data)


if __name__ == "__main__":
    main()
