"""Everything that the page shows about the folder and the model, as JSON."""

import json
import os
import shlex
import subprocess
from typing import Any

from handcue.errors import ClipError
from handcue.recognizer.model import Example
from handcue.recognizer.recipes import make_recipe
from handcue.ui.learner import Lesson
from handcue.ui.library import Take
from handcue.ui.studio import Studio
from handcue.video.dataset import NONE

MODEL_FILE = "gestures.handcue"
UPLOAD_MEGABYTES = 100

_PYTHON = f"""import handcue
from handcue.video.source import open_source

spotter = handcue.Spotter(handcue.load("{MODEL_FILE}"))
with open_source("0") as camera:
    for frame in camera:
        for event in spotter.push(frame, frame.time):
            print(event.label, event.confidence)"""


def state_as_json(studio: Studio) -> str:
    """In ASCII, since a file's name need not be valid Unicode."""
    return json.dumps(_state(studio))


def _state(studio: Studio) -> dict[str, Any]:
    library, learner = studio.library, studio.learner
    gestures, lesson, seen = library.gestures(), learner.lesson, learner.seen
    doubts = {lesson.learnt[i]: why for i, why in lesson.review.doubts.items()} if lesson.review else {}
    learnt = set(lesson.learnt)
    current = {take for takes in gestures.values() for take in takes}
    train = ["handcue", "train", str(library.folder), "-o", MODEL_FILE]
    return {
        "folder": str(library.folder),
        "upload_megabytes": UPLOAD_MEGABYTES,
        "built_in": studio.built_in,
        "gestures": [
            {
                "name": name,
                "takes": [_take(take, seen.get(take.id), doubts.get(take), take in learnt) for take in takes],
            }
            for name, takes in gestures.items()
        ],
        "learning": lesson.takes is None or current != set(lesson.takes),
        "error": lesson.error,
        "model": _model(lesson),
        "snippets": {
            "watch": f"handcue watch 0 -m {MODEL_FILE}",
            "python": _PYTHON,
            "train": subprocess.list2cmdline(train) if os.name == "nt" else shlex.join(train),
        },
    }


def _take(take: Take, seen: Example | ClipError | None, doubt: str | None, learnt: bool) -> dict[str, Any]:
    if isinstance(seen, Example) and take.gesture != NONE:
        doubt = make_recipe("auto").doubt(seen.observation) or doubt
    return {
        "id": take.id,
        "name": take.path.name,
        "seen": isinstance(seen, Example),
        "learnt": learnt,
        "doubt": doubt,
        "error": str(seen).removeprefix(f"{take.path}: ") if isinstance(seen, ClipError) else None,
    }


def _model(lesson: Lesson) -> dict[str, Any] | None:
    if lesson.recognizer is None:
        return None
    review = lesson.review
    return {
        "gestures": lesson.recognizer.model.gestures,
        "takes": len(lesson.learnt),
        "review": review and {"accuracy": review.accuracy, "confusions": review.confusions},
    }
