"""Everything that the page shows about the folder and the model, as JSON."""

import json
import os
import shlex
import subprocess
from collections import Counter
from typing import Any

from handcue.datasets import NONE
from handcue.datasets.labels import Label
from handcue.errors import ClipError
from handcue.recognizer.model import Example
from handcue.recognizer.recipes import make_recipe
from handcue.ui.learner import Fit, has_gesture
from handcue.ui.library import Take
from handcue.ui.workspace import Workspace
from handcue.video.folders import PICTURE_SUFFIXES, VIDEO_SUFFIXES
from handcue.wording import roughly

MODEL_FILE = "gestures.handcue"
UPLOAD_MEGABYTES = 100

_PYTHON = f"""import handcue
from handcue.video.source import open_source

spotter = handcue.Spotter(handcue.load("{MODEL_FILE}"))
with open_source("0") as camera:
    for frame in camera:
        for event in spotter.push(frame, frame.time):
            print(event.label, event.confidence)"""


def state_as_json(workspace: Workspace) -> str:
    """In ASCII, since a file's name need not be valid Unicode."""
    return json.dumps(_state(workspace))


def _state(workspace: Workspace) -> dict[str, Any]:
    library, learner = workspace.library, workspace.learner
    gestures, fit, seen = library.survey(), learner.fit, learner.seen
    learnt, marks = Counter(fit.learnt), _marks(fit)
    current = {take for gesture in gestures for take in gesture.takes}
    learning = fit.takes is None or current != set(fit.takes)
    train = ["handcue", "train", str(library.folder.resolve()), "-o", MODEL_FILE]
    return {
        "folder": str(library.folder),
        "upload_megabytes": UPLOAD_MEGABYTES,
        "picture_suffixes": sorted(PICTURE_SUFFIXES),
        "video_suffixes": sorted(VIDEO_SUFFIXES),
        "built_in": workspace.built_in,
        "gestures": [
            {
                "name": gesture.name,
                "takes": [
                    _take(take, seen.get(take), learnt[take], *marks.get(take, (None, None)))
                    for take in gesture.takes
                ],
            }
            for gesture in gestures
        ],
        "gesture_ids": [gesture.id for gesture in gestures],
        "learning": learning,
        "model_due": learning and has_gesture(t for t in current if not isinstance(seen.get(t), ClipError)),
        "error": fit.error,
        "model": _model(fit),
        "snippets": {
            "watch": f"handcue watch 0 -m {MODEL_FILE}",
            "python": _PYTHON,
            "train": subprocess.list2cmdline(train) if os.name == "nt" else shlex.join(train),
        },
    }


def _marks(fit: Fit) -> dict[Take, tuple[str, Label | None]]:
    """Why a take is in doubt, and where it belongs. One odd repeat is no reason to move a whole file."""
    if not (fit.review and fit.recognizer):
        return {}
    examples, looks_like = fit.recognizer.model.examples, fit.review.looks_like
    return {
        fit.learnt[i]: (f"repeat {n}: {why}", None) if (n := examples[i].repeat) else (why, looks_like.get(i))
        for i, why in fit.review.doubts.items()
    }


def _take(
    take: Take, seen: Example | ClipError | None, examples: int, doubt: str | None, looks_like: Label | None
) -> dict[str, Any]:
    if isinstance(seen, Example) and take.gesture != NONE:
        doubt = make_recipe("auto").doubt(seen.observation) or doubt
    return {
        "id": take.id,
        "name": take.path.name,
        "seen": isinstance(seen, Example),
        "learnt": examples > 0,
        "repeats": examples,
        "doubt": doubt,
        "looks_like": looks_like,
        "error": str(seen).removeprefix(f"{take.path}: ") if isinstance(seen, ClipError) else None,
    }


def _model(fit: Fit) -> dict[str, Any] | None:
    if fit.recognizer is None:
        return None
    model, review = fit.recognizer.model, fit.review
    return {
        "gestures": model.gestures,
        "takes": sum(take.gesture != NONE for take in fit.learnt),
        "false_events": [(label, roughly(rate)) for label, rate in model.false_events().items()],
        "too_ordinary": model.too_ordinary,
        "review": review
        and {
            "accuracy": review.accuracy,
            "confusions": review.confusions,
            "rejected": list(review.rejected.items()),
            "untested": review.untested,
        },
    }
