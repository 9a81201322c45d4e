"""One run of `handcue watch`: over a source or a folder of recordings, to what it prints and writes."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path

from handcue.cli.console import file_progress
from handcue.cli.running import ending_on_signals
from handcue.datasets import NONE, Interval, read_dataset, read_intervals
from handcue.errors import ClipError, HandcueError
from handcue.evaluation.events import StreamScore, score_events
from handcue.files import MP4_FILE, check_not_input, check_writable
from handcue.hands.recording import Landmarks
from handcue.outputs.annotations import check_annotations, write_annotations, write_folder_annotations
from handcue.outputs.settings import WatchSettings
from handcue.service import Step, Watcher
from handcue.service.picture import FPS, pictures
from handcue.service.setup import source_for
from handcue.spotting.event import Event
from handcue.video import Frame, write_video
from handcue.video.clip import without_span
from handcue.video.folders import entries, is_picture, recordings
from handcue.video.source import is_live


def is_folder_of_recordings(source: str) -> bool:
    """And not one of frames, which is a clip. A few pictures beside the recordings do not make it one."""
    if is_live(source) or not Path(source).is_dir():
        return False
    count, frames = len(recordings(source)), sum(map(is_picture, entries(source)))
    return count > 0 and frames <= 2 * count


@dataclass
class Run:
    """`show` takes an event and, in a folder, its `clip`."""

    watcher: Watcher
    settings: WatchSettings
    show: Callable[..., None]
    fps: float
    truth: Path | None
    annotations: Path | None
    failed: bool = False  # whether a recording of the folder could not be read
    _found: bool = False

    def __post_init__(self) -> None:
        if self.annotations:
            check_annotations(self.annotations)
            if self.truth:
                check_not_input(self.annotations, self.truth, "--truth")

    def watch_source(self, source: str, wait: bool, video: Path | None) -> StreamScore:
        watcher, spotter, live = self.watcher, self.watcher.spotter, is_live(source)
        truth = self._checked(read_intervals(self.truth, None if live else source)) if self.truth else []
        if video:
            check_writable(video, MP4_FILE)
            check_not_input(video, source, "the source")
        with ExitStack() as stack:
            opened = self._open(stack, source, wait)
            watcher.outputs.set_available(not (wait and live))
            stack.enter_context(watcher.outputs)
            stack.enter_context(ending_on_signals(watcher.stop))
            gestures = self._follow(opened, video=video)
        if self.annotations:
            write_annotations(self.annotations, gestures, None if live else source)
        if not live:
            self._note_silence(source)
        return score_events(gestures, truth, spotter.seconds)

    def watch_folder(self, folder: Path) -> StreamScore:
        watcher, clips = self.watcher, recordings(folder)
        truth = self._truth_by_clip(self.truth, clips) if self.truth else {}
        found, score = {}, StreamScore()
        with watcher.outputs, ending_on_signals(watcher.stop):
            for clip in clips:
                if watcher.stopped:
                    break
                before = watcher.spotter.seconds
                try:
                    with ExitStack() as stack:
                        found[clip] = self._follow(self._open(stack, str(clip)), clip=str(clip))
                except ClipError as error:
                    print(f"error: {error}", file=sys.stderr)
                    self.failed = True
                    continue
                score += score_events(found[clip], truth.get(clip, []), watcher.spotter.seconds - before)
        if not found and self.failed:
            raise HandcueError(f"{folder}: none of its recordings can be read")
        if self.annotations:
            write_folder_annotations(self.annotations, folder, found)
        self._note_silence(str(folder))
        return score

    def _open(self, stack: ExitStack, source: str, wait: bool = False) -> Iterable[Frame] | Landmarks:
        opened = stack.enter_context(source_for(self.settings, source, wait, self.fps))
        if isinstance(opened, Landmarks):
            return opened
        if not opened.live:
            return stack.enter_context(file_progress(opened))
        print(f"Watching {opened.name} for {self._names()}. Ctrl-C ends it.", file=sys.stderr)
        return opened

    def _follow(
        self, source: Iterable[Frame] | Landmarks, video: Path | None = None, clip: str | None = None
    ) -> list[Event]:
        """Each gesture with its true interval and when it fired, if anything needs them."""
        gestures: list[Event] = []
        with closing(self.watcher.watch(source)) as steps:
            shown = self._shown(steps, gestures, clip)
            if video:
                write_video(video, pictures(shown, self.watcher.spotter), FPS)
            else:
                deque(shown, maxlen=0)
        return gestures

    def _shown(self, steps: Iterable[Step], gestures: list[Event], clip: str | None) -> Iterator[Step]:
        fired: dict[tuple[str, int | None], float] = {}
        for step in steps:
            for event in step.events:
                self._found = True
                self.show(event, clip=clip)
                if (self.truth or self.annotations) and event.kind == "gesture":
                    fired.setdefault(key := (event.label, event.hand), event.fired)
                    if event.phase == "end":
                        gestures.append(replace(event, fired=fired.pop(key)))
            yield step

    def _truth_by_clip(self, path: Path, clips: Sequence[Path]) -> dict[Path, list[Interval]]:
        """Rows of recordings that are not in the folder are left out."""
        truth: dict[Path, list[Interval]] = {clip.resolve(): [] for clip in clips}
        listed = False
        for row in read_dataset(path):
            recording, span = without_span(row.clip)
            if not span and row.label != NONE:
                raise HandcueError(f"{path}: for a folder, every gesture needs clip, label, start and end")
            if (own := truth.get(Path(str(recording)).resolve())) is not None:
                listed = True
                if span and row.label != NONE:
                    own.append(Interval(row.label, *span))
        if not listed:
            raise HandcueError(f"{path}: lists no recording of the folder; clips are relative to this file")
        self._checked([each for own in truth.values() for each in own])
        return {clip: truth[clip.resolve()] for clip in clips}

    def _checked(self, truth: list[Interval]) -> list[Interval]:
        if unknown := {interval.label for interval in truth} - set(self.watcher.spotter.gestures):
            names = ", ".join(sorted(unknown))
            print(f"{self.truth}: the model has no {names}; they count as missed", file=sys.stderr)
        return truth

    def _names(self) -> str:
        return ", ".join([*self.watcher.spotter.gestures, *self.settings.controls])

    def _note_silence(self, source: str) -> None:
        if not self._found:
            seconds = self.watcher.spotter.seconds
            print(f"{source}: found none of {self._names()} in {seconds:.1f} s", file=sys.stderr)
