"""Teach hand gestures from a few clips and recognise them in files and live."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

if TYPE_CHECKING:
    from handcue.errors import ClipError, HandcueError, ModelError
    from handcue.hands.recording import Landmarks
    from handcue.recognizer.estimator import Recognizer, load
    from handcue.recognizer.prediction import Prediction
    from handcue.spotting.event import Event
    from handcue.spotting.hand_state import HandState
    from handcue.spotting.spotter import Spotter

__all__ = [
    "ClipError",
    "Event",
    "HandState",
    "HandcueError",
    "Landmarks",
    "ModelError",
    "Prediction",
    "Recognizer",
    "Spotter",
    "load",
]

_HOMES = {
    "ClipError": "errors",
    "HandcueError": "errors",
    "ModelError": "errors",
    "Landmarks": "hands.recording",
    "Recognizer": "recognizer.estimator",
    "load": "recognizer.estimator",
    "Prediction": "recognizer.prediction",
    "Event": "spotting.event",
    "HandState": "spotting.hand_state",
    "Spotter": "spotting.spotter",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line starts at once."""
    if name not in _HOMES:
        raise AttributeError(f"module 'handcue' has no attribute {name!r}")
    return getattr(import_module(f"handcue.{_HOMES[name]}"), name)
