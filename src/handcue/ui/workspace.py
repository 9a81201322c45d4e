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
from handcue.ui.learner import Learner
from handcue.ui.library import Library, Take
from handcue.ui.live import Footage
from handcue.ui.playback import Playback, at_steady_rate
from handcue.video import DEFAULT_FPS, write_video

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
        """Only a clip that `train` can read gets in. The learner finds this reading in the cache."""
        (result,) = handcue.Recognizer(n_jobs=1).observe([LabelledClip(clip, gesture, "")])
        if isinstance(result, ClipError):
            raise ClipError(str(result).replace(str(clip), clip.name))
        return self.library.add_take(gesture, clip, gesture_id)

    def add_event_as_none(self, identity: str) -> Take:
        shots = self.footage.of(identity)
        with self.library.incoming(f"me_{datetime.now():%Y%m%d-%H%M%S}.mp4") as video:
            write_video(video, at_steady_rate(shot.decode() for shot in shots))
            return self.add_take(NONE, video)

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
