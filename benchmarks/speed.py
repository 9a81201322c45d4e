"""CPU time of the default method beside MediaPipe's and beside plain decoding, on one core in one run.

python -m benchmarks.speed
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import av
import numpy as np

from benchmarks import peer
from benchmarks.common import DATA, clips_of, cpu_ms, examples_of, percent, print_table
from handcue import Recognizer, Spotter
from handcue.demo import render_empty_room
from handcue.threads import one_thread
from handcue.video import read_frames, write_video

CLIPS, COMMAND_CLIPS, IDLE_SECONDS = 18, 120, 60
ROUNDS = 3  # the contestants take turns, so that a slow spell of the machine hits them all


def count_frames(clips: Sequence[Path]) -> int:
    """Plain decoding with PyAV, on one thread."""
    count = 0
    for clip in clips:
        with av.open(clip) as container:
            container.streams.video[0].cctx.thread_count = 1
            count += sum(1 for _ in container.decode(video=0))
    return count


def taught(name: str) -> Recognizer:
    recognizer = Recognizer(n_jobs=1).fit_examples(examples_of(name))
    recognizer.predict([clips_of(name)[0].clip])  # loads the networks, as the peer's are before its timing
    return recognizer


def peer_rows() -> Iterator[list[str]]:
    for name in ("smarthome", "airshapes"):
        recognizer, everything = taught(name), clips_of(name)
        clips = [everything[(2 * i + 1) * len(everything) // (2 * CLIPS)].clip for i in range(CLIPS)]
        ours = decoding = full = fastest = 0.0
        for batch in (clips[i::ROUNDS] for i in range(ROUNDS)):
            jobs = [(str(clip), None) for clip in batch]
            decoding += cpu_ms(count_frames, batch)
            ours += cpu_ms(recognizer.predict, batch)
            full += 1000 * peer.run_mediapipe(jobs)
            fastest += 1000 * peer.run_mediapipe(jobs, complexity=0, hands=1)
        times = [f"{spent / count_frames(clips):.2f}" for spent in (decoding, ours, full, fastest)]
        yield [name, *times, f"1/{full / ours:.1f}", f"1/{fastest / ours:.1f}"]


def phone_rows() -> Iterator[list[str]]:
    recognizer = taught("smarthome")
    clips = [
        clip
        for clip in sorted((DATA / "phone").iterdir())
        if max(next(read_frames(clip)).size_within(None)) == 1920
    ]
    decoding = sum(min(cpu_ms(count_frames, [clip]) for _ in range(ROUNDS)) for clip in clips)
    ours = sum(min(cpu_ms(recognizer.predict, [clip]) for _ in range(ROUNDS)) for clip in clips)
    per_frame = 1 / count_frames(clips)
    yield [
        f"{len(clips)} phone clips, 1080p",
        f"{decoding * per_frame:.2f}",
        f"{ours * per_frame:.2f}",
        f"{ours / decoding:.2f}",
    ]


def command_rows() -> Iterator[list[str]]:
    """The whole of `predict`, with its own start and its workers'."""
    clips = [str(each.clip) for each in clips_of("smarthome")][::3][:COMMAND_CLIPS]
    with tempfile.TemporaryDirectory() as folder:
        taught("smarthome").save(model := Path(folder, "smarthome.handcue"))
        before = os.times()
        subprocess.run([sys.executable, "-m", "handcue", "predict", "-m", model, *clips], capture_output=True)
    ours = sum(os.times()[2:4]) - sum(before[2:4])
    full = peer.run_mediapipe([(clip, None) for clip in clips])
    yield [f"{len(clips)} smarthome clips", f"{ours:.1f}", f"{full:.1f}", f"1/{full / ours:.1f}"]


def watch(clips: Sequence[Path]) -> float:
    """As `handcue watch` does, with the built-in gestures. Returns the seconds of video."""
    seconds = 0.0
    for clip in clips:
        spotter = Spotter(live=False)
        for frame in read_frames(clip):
            spotter.push(frame)
        seconds += spotter.seconds
    return seconds


def watch_rows() -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        write_video(idle := Path(folder, "idle.mp4"), render_empty_room(IDLE_SECONDS, 0, (1920, 1080), 30))
        for title, clips in (
            ("everyday", [e.clip for e in clips_of("everyday")[::4]]),
            ("An idle 1080p room", [idle]),
        ):
            seconds = watch(clips)
            decoding, ours = np.min(
                [(cpu_ms(count_frames, clips), cpu_ms(watch, clips)) for _ in range(2)], 0
            )
            yield [
                title,
                *(percent(spent / 1000 / seconds) for spent in (decoding, ours)),
                f"{ours / decoding:.2f}",
            ]


def main() -> None:
    with one_thread():
        columns = ["Decoding", "handcue", "MediaPipe, full", "MediaPipe, fastest", "Of full", "Of fastest"]
        print_table(["CPU ms a frame", *columns], peer_rows())
        print_table(["CPU ms a frame", "Decoding", "handcue", "Ratio"], phone_rows())
        print_table(["`watch`, % of a core", "Decoding", "handcue", "Ratio"], watch_rows())
        print_table(["CPU seconds", "`handcue predict`", "MediaPipe, full", "Of full"], command_rows())


if __name__ == "__main__":
    main()
