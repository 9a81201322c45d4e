"""Keeping a model in step with the folder, in the background."""

import logging
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from handcue import Recognizer, load
from handcue.datasets import NONE
from handcue.errors import ClipError, HandcueError
from handcue.recognizer.model import Example
from handcue.recognizer.repeats import split_repeats
from handcue.recognizer.review import Review, review
from handcue.ui.library import Library, Take

_LOOK_EVERY = 2.0  # seconds between looks for files that other programs added or removed

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Fit:
    """What was learnt from one state of the folder."""

    takes: list[Take] | None = None  # all that were considered; None before the first look
    learnt: list[Take] = field(default_factory=list)  # those in the model, one for each of its examples
    recognizer: Recognizer | None = None  # None until a gesture has a take
    review: Review | None = None  # follows the model a moment later
    error: str | None = None
    built_in: Recognizer | None = None  # the built-in gestures, heeding `none`; None if it has no take


class _OutdatedError(Exception):
    """The folder has changed, or the server is stopping."""


def has_gesture(takes: Iterable[Take]) -> bool:
    return any(take.gesture != NONE for take in takes)


class Learner:
    """Owns a thread. `fit` is replaced whole, so readers need no lock."""

    def __init__(self, library: Library, on_change: Callable[[], None]) -> None:
        self.fit = Fit()
        self.seen: dict[Take, Example | ClipError] = {}
        self._library = library
        self._on_change = on_change
        self._due = threading.Event()
        self._stopping = False
        self._thread = threading.Thread(target=self._run, name="learner", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping = True
        self._due.set()
        self._thread.join()

    def wake(self) -> None:
        self._due.set()

    def _run(self) -> None:
        while not self._stopping:
            self._due.clear()
            takes = None
            try:
                takes = self._library.takes()
                if takes != self.fit.takes:
                    self._learn(takes)
                if self.fit.recognizer and not self.fit.review:
                    self._review(self.fit.recognizer)
            except Exception as error:  # the page shows it, and the next take gets a new try
                if not isinstance(error, HandcueError):
                    _log.exception("learning failed")
                self._publish(Fit(takes, error=str(error)))
            self._due.wait(_LOOK_EVERY)

    def _learn(self, takes: list[Take]) -> None:
        # One core: the others are needed for the live picture.
        recognizer = Recognizer(n_jobs=1)
        new = [take for take in takes if take not in self.seen]
        for take, result in zip(new, recognizer.observe([take.clip for take in new]), strict=True):
            if isinstance(result, ClipError) and not take.path.exists():
                self.wake()  # it was moved meanwhile, and is not to be held as broken if it comes back
                return
            self.seen[take] = result
            self._on_change()
            if self._stopping:
                return
        self.seen = {take: self.seen[take] for take in takes}
        examples = {take: each for take in takes if isinstance(each := self.seen[take], Example)}
        nones = [example for example in examples.values() if example.label == NONE]
        built_in = load().add_examples(nones) if nones else None
        if not has_gesture(examples):
            self._publish(Fit(takes, built_in=built_in))
            return
        learnt = [(take, each) for take, example in examples.items() for each in split_repeats([example])]
        recognizer.fit_examples([example for _, example in learnt])
        self._publish(Fit(takes, [take for take, _ in learnt], recognizer, built_in=built_in))

    def _review(self, recognizer: Recognizer) -> None:
        """A review takes longer than learning, so it gives way to a new take."""

        def give_way() -> None:
            if self._due.is_set():
                raise _OutdatedError

        with suppress(_OutdatedError):
            give_way()
            self._publish(replace(self.fit, review=review(recognizer.model, give_way)))

    def _publish(self, fit: Fit) -> None:
        self.fit = fit
        self._on_change()
