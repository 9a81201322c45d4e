"""Pictures and video of takes, in formats that every browser shows, whatever the take's own."""

import threading
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from handcue.arrays import Array
from handcue.evaluation.strip import key_frame_strip
from handcue.recognizer.model import Example
from handcue.recognizer.recipes import make_recipe
from handcue.ui.learner import Learner
from handcue.ui.library import NotFoundError, Take
from handcue.video import DEFAULT_FPS, Frame, read_frames, write_video

_PREVIEW_SIDE = 640
_STRIP_FRAMES = 4


class Playback:
    def __init__(self, learner: Learner) -> None:
        self._learner = learner
        self._scratch = TemporaryDirectory(prefix="handcue-")
        self._drawing = threading.Lock()  # a page full of takes must not starve the live picture
        self.strip = lru_cache(maxsize=2000)(self._strip)

    def preview(self, take: Take) -> Path:
        path = Path(self._scratch.name, f"{take.id}.mp4")
        if not path.exists():
            write_video(path, at_steady_rate(read_frames(take.path), _PREVIEW_SIDE))
        return path

    def close(self) -> None:
        self._scratch.cleanup()

    def _strip(self, take: Take, mirror: bool) -> bytes:
        seen = self._learner.seen.get(take)
        if not isinstance(seen, Example):
            raise NotFoundError("that take has no key frames yet")
        with self._drawing:
            recipe = make_recipe("auto")
            return key_frame_strip(take.path, seen.observation, recipe, count=_STRIP_FRAMES, mirror=mirror)


def at_steady_rate(frames: Iterable[Frame], longest: int | None = None) -> Iterator[Array]:
    """Pictures at the default rate, repeated or skipped so that the motion keeps its speed."""
    written, origin = 0, None
    for frame in frames:
        origin = frame.time if origin is None else origin
        while written <= round((frame.time - origin) * DEFAULT_FPS):
            yield frame.rgb(longest)
            written += 1
