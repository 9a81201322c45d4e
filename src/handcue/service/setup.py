"""From a camera's settings to its spotter and its source."""

from contextlib import AbstractContextManager, nullcontext

from handcue.errors import HandcueError
from handcue.hands.recording import Landmarks
from handcue.outputs.settings import WatchSettings
from handcue.recognizer.estimator import Recognizer, load
from handcue.spotting.spotter import Spotter
from handcue.video import DEFAULT_FPS
from handcue.video.landmarks import landmarks_of
from handcue.video.source import Source, open_source


def recognizer_for(settings: WatchSettings) -> Recognizer:
    recognizer = load(*settings.model)
    if recognizer.method != "auto":
        raise HandcueError(
            f"{settings.model[0]}: a {recognizer.method} model works on whole clips and cannot "
            "watch a stream: train one with the method auto"
        )
    return recognizer


def spotter_for(settings: WatchSettings, recognizer: Recognizer | None, live: bool) -> Spotter:
    """It reports phases, which rules need."""
    options = settings.model_dump(include=set(WatchSettings.model_fields) - {"model", "ca_file", "hd"})
    return Spotter(recognizer, live=live, phases=True, **options)


def source_for(
    settings: WatchSettings, source: str, wait: bool, fps: float = DEFAULT_FPS, title: str = ""
) -> AbstractContextManager[Source | Landmarks]:
    recording = landmarks_of(source)
    if recording:
        return nullcontext(recording)
    return open_source(source, fps, settings.ca_file, wait, title, settings.hd)
