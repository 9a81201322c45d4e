"""The parts behind one page, and the operations that need several of them."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import handcue
from handcue.datasets import NONE, LabelledClip
from handcue.datasets.labels import Label
from handcue.demo import render_gesture
from handcue.errors import ClipError
from handcue.recognizer.model import Example
from handcue.recognizer.repeats import split_repeats
from handcue.ui.learner import Learner
from handcue.ui.library import Library, Take
from handcue.ui.live import Footage
from handcue.ui.playback import Playback, at_steady_rate
from handcue.video import DEFAULT_FPS, Excerpt, read_frames, write_video

_log = logging.getLogger(__name__)


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.library = Library(folder)
        self.learner = Learner(self.library, self._announce)
        self.playback = Playback(self.learner)
        self.footage = Footage()
        self.warm = threading.Event()
        self.built_in: list[Label] = []  # known once warm
        self._listeners: set[Callable[[], object]] = set()

    @contextmanager
    def running(self) -> Iterator[None]:
        warming = threading.Thread(target=self._warm_up, name="warm-up", daemon=True)
        warming.start()
        self.learner.start()
        try:
            yield
        finally:
            self.learner.stop()
            warming.join()
            self.playback.close()

    @contextmanager
    def listening(self, listener: Callable[[], object]) -> Iterator[None]:
        """Call `listener`, from any thread, whenever the folder or the model may have changed."""
        self._listeners.add(listener)
        try:
            yield
        finally:
            self._listeners.discard(listener)

    def changed(self) -> None:
        self.learner.wake()
        self._announce()

    def add_take(self, gesture: str, clip: Path, gesture_id: str | None = None) -> Take:
        _read(gesture, clip)
        return self.library.add_take(gesture, clip, gesture_id)

    def add_recording(self, gesture: str, video: Path, gesture_id: str | None = None) -> list[Take]:
        """Each repeat becomes a file, which can be moved or deleted alone. The whole goes to the trash."""
        repeats = split_repeats([_read(gesture, video)])
        if len(repeats) == 1:
            return [self.library.add_take(gesture, video, gesture_id)]
        parts = [video.with_name(f"{video.stem}-{each.repeat}.mp4") for each in repeats]
        for part, each in zip(parts, repeats, strict=True):
            frames = read_frames(Excerpt(video, each.observation.start, each.observation.end))
            write_video(part, at_steady_rate(frames))
        takes = [self.add_take(gesture, part, gesture_id) for part in parts]
        self.library.keep_in_trash(takes[0].gesture, video)
        return takes

    def add_event_as_none(self, identity: str) -> tuple[Take, Label | None]:
        """The take, and the taught gesture that it really shows, if any. That gesture goes on firing."""
        shots = list(self.footage.of(identity))  # the camera may still be adding to them
        with self.library.incoming(f"me_{datetime.now():%Y%m%d-%H%M%S}.mp4") as video:
            write_video(video, at_steady_rate(shot.decode() for shot in shots))
            example = _read(NONE, video)
            return self.library.add_take(NONE, video), self._taught_gesture_in(example)

    def _taught_gesture_in(self, none: Example) -> Label | None:
        recognizer = self.learner.fit.recognizer
        return recognizer.model.taught[0].gesture_within(none.observation) if recognizer else None

    def _announce(self) -> None:
        for listener in list(self._listeners):
            listener()

    def _warm_up(self) -> None:
        """Load the networks and compile the kernels now, and not in the user's first gesture."""
        try:
            self.built_in = handcue.load().model.gestures
            clips = [render_gesture(name, seed=0, speed=2) for name in ("left", "victory")]
            taught = handcue.Recognizer(cache=False).fit(clips, ["left", "victory"])
            for spotter in (handcue.Spotter(), handcue.Spotter(taught)):
                for index, picture in enumerate(clips[0]):
                    spotter.push(picture, index / DEFAULT_FPS)
                spotter.flush()
        except handcue.HandcueError as error:  # such as missing weights; the page will say so too
            _log.warning("%s", error)
        finally:
            self.warm.set()
            self._announce()


def _read(gesture: str, clip: Path) -> Example:
    """Only a clip that `train` can read gets in. The learner finds this reading in the cache."""
    (result,) = handcue.Recognizer(n_jobs=1).observe([LabelledClip(clip, gesture, "")])
    if isinstance(result, ClipError):
        raise ClipError(str(result).replace(str(clip), clip.name))
    return result
