"""Runs in the peer's own environment: MediaPipe Hands on every frame of each clip.

Standard input is JSON: {"complexity": 0 or 1, "hands": 1 or 2, "jobs": [[clip, file to save or null], ...]}.
Standard output is the CPU seconds spent, decoding included and start-up excluded.
"""

import json
import sys
import time
from pathlib import Path

import av
import mediapipe
import numpy as np


def track(hands, clip: str) -> dict[str, np.ndarray]:
    times, points = [], []
    with av.open(clip) as container:
        container.streams.video[0].thread_count = 1
        for frame in container.decode(video=0):
            found = hands.process(frame.to_ndarray(format="rgb24")).multi_hand_landmarks or []
            scale = np.array([frame.width, frame.height, frame.width]) / max(frame.width, frame.height)
            both = np.full((2, 21, 3), np.nan, np.float32)
            for slot, hand in enumerate(found[:2]):
                both[slot] = np.array([(mark.x, mark.y, mark.z) for mark in hand.landmark]) * scale
            times.append(frame.time)
            points.append(both)
    return {"times": np.array(times) - times[0], "points": np.array(points)}


def main() -> None:
    order = json.load(sys.stdin)
    seconds = 0.0
    with mediapipe.solutions.hands.Hands(
        max_num_hands=order["hands"], model_complexity=order["complexity"]
    ) as hands:
        for clip, target in order["jobs"]:
            hands.reset()
            hands.process(np.zeros((64, 64, 3), np.uint8))  # a reset reloads the networks, which is not timed
            started = time.process_time()
            result = track(hands, clip)
            seconds += time.process_time() - started
            if target:
                partial = Path(f"{target}.partial.npz")
                np.savez(partial, **result)
                partial.replace(target)
    print(seconds)


if __name__ == "__main__":
    main()
