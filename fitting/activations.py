"""The range of every channel in the landmark network, by which it is turned into 8 bits.

The pictures are rendered, or from closeups, on which no accuracy is reported.
"""

import hashlib
from collections.abc import Iterator

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType

from benchmarks.common import clips_of
from fitting.quantize import Graph
from handcue.arrays import Arrays
from handcue.demo import GESTURES, render_gesture
from handcue.hands.geometry import unit
from handcue.tracking.landmarks.crop import Crop
from handcue.tracking.landmarks.networks import LANDMARK_SIDE, LANDMARKS, weights_folder
from handcue.tracking.observer import observe
from handcue.video import read_frames

_EVERY = 8  # frames


def fit_activations() -> Arrays:
    content = (weights_folder() / LANDMARKS).read_bytes()
    network = Interpreter(
        model_content=content,
        experimental_op_resolver_type=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
        experimental_preserve_all_tensors=True,
    )
    network.allocate_tensors()
    seen: dict[int, list[np.ndarray]] = {step.outputs[0]: [] for step in Graph(content).body}
    for picture in _crops(np.random.default_rng(0)):
        network.set_tensor(network.get_input_details()[0]["index"], picture[None] / np.float32(255))
        network.invoke()
        for index, rows in seen.items():
            values = network.get_tensor(index)
            rows.append(np.array([each(values, axis=(0, 1, 2)) for each in (np.min, np.mean, np.max)]))
    levels = {
        str(index): np.float16([np.min(rows, axis=0)[0], np.mean(rows, axis=0)[1], np.max(rows, axis=0)[2]])
        for index, rows in seen.items()
    }
    return {**levels, "sha256": np.array(hashlib.sha256(content).hexdigest())}


def _crops(random: np.random.Generator) -> Iterator[np.ndarray]:
    """Around tracked hands, as loosely as a first guess may be."""
    rendered = [render_gesture(name, seed) for seed, name in enumerate(GESTURES)]
    for clip in [*(each.clip for each in clips_of("closeups")[::2]), *rendered]:
        hands = observe(clip).hands
        for frame in read_frames(clip):
            for hand in hands if frame.index % _EVERY == 0 else ():
                if hand.start <= frame.time <= hand.end:
                    crop = Crop.around_landmarks(hand.points[np.searchsorted(hand.times, frame.time)])
                    centre = crop.centre + random.normal(0, 0.06 * crop.side, 2)
                    up = unit(crop.up + random.normal(0, 0.3, 2))
                    loose = Crop(centre, crop.side * random.uniform(0.8, 1.6), up)
                    yield _varied(loose.cut(frame, LANDMARK_SIDE), random)


def _varied(picture: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """In other light and amid clutter, so that a few rooms stand for many."""
    lit = (picture - picture.mean()) * random.uniform(0.8, 2) + random.uniform(90, 160, 3)
    for _ in range(random.integers(8)):
        corner = random.uniform(0, LANDMARK_SIDE, 2)
        outline = (corner + random.normal(0, 25, (4, 2))).astype(np.int32)
        cv2.fillPoly(lit, [outline], (random.uniform(0, 255) + random.normal(0, 40, 3)).tolist())
    return np.clip(lit[:, :: random.choice((-1, 1))], 0, 255).astype(np.uint8)
