"""One person's clips, shuffled and joined by cross-fades into a stream."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

import cv2
import numpy as np

from handcue.datasets import NONE, Interval, LabelledClip
from handcue.hands.observation import Observation
from handcue.recognizer.recipes import make_recipe
from handcue.storage.cache import Cache, default_folder
from handcue.tracking.observer import observe
from handcue.video import fingerprint, read_frames

FPS = 30
FADE = 9  # frames


class JoinedStream:
    """`truth`, `starts` and `seconds` are complete once `frames` has run to its end."""

    def __init__(self, clips: Sequence[LabelledClip], seed: int = 0) -> None:
        self.clips = [clips[i] for i in np.random.default_rng(seed).permutation(len(clips))]
        self.truth: list[Interval] = []
        self.starts: list[float] = []  # of each clip
        self.seconds = 0.0

    @cached_property
    def size(self) -> tuple[int, int]:
        return Counter(next(read_frames(each.clip)).size_within(None) for each in self.clips).most_common(1)[
            0
        ][0]

    def frames(self) -> Iterator[np.ndarray]:
        self.truth, self.starts, shown, tail = [], [], 0, []
        for each in self.clips:
            pictures = list(self._pictures(each))
            fade = min(len(tail), len(pictures) // 2)
            yield from tail[: len(tail) - fade]
            shown += len(tail) - fade
            for i, old in enumerate(tail[len(tail) - fade :]):
                share = (i + 1) / (fade + 1)
                pictures[i] = cv2.addWeighted(old, 1 - share, pictures[i], share, 0)
            self.starts.append(shown / FPS)
            if each.label != NONE:
                self.truth.append(Interval(each.label, shown / FPS, (shown + len(pictures)) / FPS))
            tail = pictures[-FADE:]
            yield from pictures[:-FADE]
            shown += len(pictures) - len(tail)
        yield from tail
        self.seconds = (shown + len(tail)) / FPS

    def _pictures(self, each: LabelledClip) -> Iterator[np.ndarray]:
        """The clip at the stream's rate, letterboxed to its size."""
        width, height = self.size
        count, picture = 0, None
        for frame in read_frames(each.clip):
            while picture is not None and count < round(frame.time * FPS):
                count += 1
                yield picture
            scale = min(width / frame.width, height / frame.height)
            w, h = round(frame.width * scale), round(frame.height * scale)
            picture = np.zeros((height, width, 3), np.uint8)
            top, left = (height - h) // 2, (width - w) // 2
            picture[top : top + h, left : left + w] = cv2.resize(
                frame.rgb(), (w, h), interpolation=cv2.INTER_AREA
            )
        yield picture


def observed(stream: JoinedStream) -> Observation:
    """From the cache, if it was observed before. Either way, the stream's truth is complete afterwards."""
    cache, clips = Cache(default_folder()), " ".join(fingerprint(each.clip) for each in stream.clips)
    key = cache.key(f"joined {clips}", make_recipe("auto").observer, FPS)
    if (arrays := cache.get(key)) is None:
        arrays = observe(stream.frames(), FPS).to_arrays()
        arrays["truth"] = np.array([(each.start, each.end) for each in stream.truth])
        arrays["starts"] = np.array(stream.starts)
        cache.put(key, arrays)
    labels = [each.label for each in stream.clips if each.label != NONE]
    stream.truth = [
        Interval(label, *span) for label, span in zip(labels, arrays["truth"].tolist(), strict=True)
    ]
    stream.starts, stream.seconds = arrays["starts"].tolist(), float(arrays["span"][1])
    return Observation.from_arrays(arrays)
