"""Several cameras in one process, each on its own thread."""

import logging
import os
import queue
import threading
import time
from collections.abc import Generator
from contextlib import ExitStack

from handcue.errors import HandcueError
from handcue.hands.recording import Landmarks
from handcue.outputs.rules import build_outputs, read_settings
from handcue.outputs.settings import located
from handcue.service.setup import recognizer_for, source_for, spotter_for
from handcue.service.watcher import Watcher
from handcue.spotting.event import Event
from handcue.threads import one_thread
from handcue.video.source import Source, check_source, is_live

_RETRY = 3.0  # seconds after a camera's thread has failed
_POLL = 0.2  # Windows does not interrupt a wait for Ctrl-C

_log = logging.getLogger(__name__)


class Service:
    """The `[[camera]]` tables and rules of a TOML file, which is checked as a whole on construction."""

    def __init__(self, toml_path: str | os.PathLike[str]) -> None:
        name = os.fspath(toml_path)
        file = read_settings(name)
        if not file.camera:
            raise HandcueError(f"{name}: has no cameras; add a [[camera]] table with a name and a source")
        self._cameras = {
            camera.name: (f"{name}, [[camera]] {number}", camera.source, file.watching(camera))
            for number, camera in enumerate(file.camera, start=1)
        }
        spotters = {}
        for camera, (where, source, settings) in self._cameras.items():
            with located(where):
                check_source(source, settings.ca_file)
                spotters[camera] = spotter_for(settings, recognizer_for(settings), is_live(source))
        self._outputs = build_outputs(
            name, file, {camera: each.gestures for camera, each in spotters.items()}
        )
        self._watchers = {camera: Watcher(each, self._outputs, camera) for camera, each in spotters.items()}

    @property
    def cameras(self) -> list[str]:
        return list(self._cameras)

    def stop(self) -> None:
        """From any thread, or a signal handler. `run` then gives what was pending, and ends."""
        for watcher in self._watchers.values():
            watcher.stop()

    def run(self) -> Generator[Event]:
        """Run the rules, and give every camera's events with their phases. Cameras are waited for."""
        events: queue.SimpleQueue[Event] = queue.SimpleQueue()
        with ExitStack() as stack:
            stack.enter_context(one_thread())  # once for all the threads
            threads = []
            for camera, (where, address, settings) in self._cameras.items():
                with located(where):
                    source = stack.enter_context(source_for(settings, address, wait=True, title=camera))
                self._outputs.set_available(not is_live(address), camera)
                job = self._watchers[camera], source, is_live(address), events
                threads.append(threading.Thread(target=self._watch, args=job, name=camera, daemon=True))
            stack.enter_context(self._outputs)
            for thread in threads:
                thread.start()
                stack.callback(thread.join)
            stack.callback(self.stop)
            while any(thread.is_alive() for thread in threads) or not events.empty():
                try:
                    yield events.get(timeout=_POLL)
                except queue.Empty:
                    continue

    def _watch(
        self, watcher: Watcher, source: Source | Landmarks, live: bool, events: queue.SimpleQueue[Event]
    ) -> None:
        while True:
            try:
                for step in watcher.watch(source):
                    for event in step.events:
                        events.put(event)
            except Exception as error:  # whatever went wrong, the other cameras go on
                _log.warning("%s: %s", watcher.camera, str(error) or type(error).__name__)
            self._outputs.release(watcher.camera)
            self._outputs.set_available(False, watcher.camera)
            if watcher.stopped or not live:
                return
            time.sleep(_RETRY)
