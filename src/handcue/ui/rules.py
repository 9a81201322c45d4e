"""The rules of `ui --outputs`. They come from the command line: the page can neither read nor edit them."""

import threading
from dataclasses import replace
from pathlib import Path
from typing import Any

from handcue import Event, Recognizer, Spotter
from handcue.datasets import NONE
from handcue.outputs import Outputs
from handcue.outputs.rules import build_outputs, read_rules
from handcue.outputs.settings import WatchSettings, located
from handcue.service.setup import recognizer_for, spotter_for


class PageRules:
    """With no file, there are none. A rule may name a gesture of the file's models, or one in `folder`."""

    def __init__(self, path: Path | None = None, folder: Path = Path()) -> None:
        self.outputs = Outputs([])
        self.remote: Remote | None = None  # the page whose events count
        self.lock = threading.RLock()
        self._path, self._settings = path, WatchSettings()
        self._named: Recognizer | None = None
        self._gestures: list[str] = []  # of the file's models, which stand in for the built-in one
        if path:
            file = read_rules(str(path))
            # The page draws on the camera's picture as it comes.
            self._settings = file.watching(WatchSettings(rotate=0))
            taught = [each.name for each in folder.glob("[!.]*") if each.is_dir() and each.name != NONE]
            # No model knows the folder's gestures yet, and one of them may be the wake gesture.
            wake = None if self._settings.wake in taught else self._settings.wake
            with located(f"{path}, [watch]"):
                self._named = recognizer_for(self._settings)
                checked = self._settings.model_copy(update={"wake": wake})
                self._gestures = spotter_for(checked, self._named, live=True).gestures
            known = list(dict.fromkeys(self._gestures + taught))
            self.outputs = build_outputs(str(path), file, {None: known})
            self.outputs.set_available(False)

    def spotter(self, taught: Recognizer | None, sensitivity: float) -> Spotter:
        settings = self._settings.model_copy(update={"sensitivity": sensitivity})
        if taught and self._named and not taught.model.taught:  # it brings only the page's `none` takes
            nones = self._named.model.nones + taught.model.nones
            taught = Recognizer.from_model(replace(self._named.model, nones=nones))
        return spotter_for(settings, self._named if taught is None else taught, live=True)

    def to_json(self) -> dict[str, Any]:
        if not self._path:
            return {}
        return {"rules": {"file": self._path.name, "wake": self._settings.wake, "gestures": self._gestures}}


class Remote:
    """One page's hold on the rules. Only the newest has it, or two tabs would do everything twice."""

    def __init__(self, rules: PageRules) -> None:
        self._rules, self._paused, self._open = rules, False, True
        self._take(self)

    def send(self, event: Event) -> None:
        with self._rules.lock:
            if self._rules.remote is None and self._open:
                self._take(self)
            if self._rules.remote is self and not self._paused:
                self._rules.outputs.send(event)

    def pause(self, paused: bool) -> None:
        with self._rules.lock:
            self._paused = paused
            if self._rules.remote is self:
                self._rules.outputs.release()

    def close(self) -> None:
        with self._rules.lock:
            self._open = False
            if self._rules.remote is self:
                self._take(None)

    def _take(self, remote: Remote | None) -> None:
        with self._rules.lock:
            self._rules.remote = remote
            self._rules.outputs.release()
            self._rules.outputs.set_available(remote is not None)
