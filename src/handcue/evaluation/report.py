"""An evaluation as one HTML file that needs nothing else and runs no script."""

import base64
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from handcue import __version__
from handcue.datasets import LabelledClip
from handcue.errors import ClipError
from handcue.evaluation.run import Evaluation, Trial
from handcue.evaluation.streams import StreamEvaluation
from handcue.evaluation.strip import key_frame_strip
from handcue.evaluation.threshold_chart import Chart, Group, groups_of
from handcue.files import HTML_FILE, write_atomically
from handcue.recognizer.model import Example
from handcue.recognizer.prediction import ACCEPT
from handcue.recognizer.recipes import Recipe, make_recipe
from handcue.video import DEFAULT_FPS, Clip, clip_name
from handcue.wording import counted

MOST_STRIPS = 400
_THRESHOLDS = np.array([0.1, 0.3, ACCEPT, 0.7, 0.9])


@dataclass(frozen=True)
class Outcome:
    """Some of the tests of one clip: the wrong ones, or those in one cell of the matrix."""

    example: Example
    trials: Sequence[Trial]
    tests: int  # all that the clip had

    @property
    def confidence(self) -> float:
        return fmean(trial.prediction.confidence for trial in self.trials)

    @property
    def answers(self) -> list[str]:
        """The commonest first."""
        return [
            name for name, _ in Counter(str(trial.prediction.best) for trial in self.trials).most_common()
        ]

    @property
    def rejected(self) -> int:
        return sum(trial.prediction.label is None for trial in self.trials)


@dataclass(frozen=True)
class Part:
    """What the report shows of one method."""

    evaluation: Evaluation
    recipe: Recipe
    clips: Mapping[str, Clip]  # by name
    fps: float

    @property
    def groups(self) -> list[Group]:
        return groups_of(self.evaluation)

    @property
    def cells(self) -> dict[tuple[str, str], list[Outcome]]:
        cells = defaultdict(list)
        for trial in self.evaluation.trials:
            cells[trial.truth, str(trial.prediction.best)].append(trial)
        return {pair: self._outcomes(trials) for pair, trials in cells.items()}

    @property
    def mistakes(self) -> list[Outcome]:
        wrong = [trial for trial in self.evaluation.trials if not trial.right]
        return self._outcomes(
            wrong + [t for t in self.evaluation.none_trials if t.prediction.label is not None]
        )

    def strip(self, example: Example) -> str | None:
        clip = self.clips.get(example.name, example.name)
        try:
            picture = key_frame_strip(clip, example.observation, self.recipe, self.fps)
        except ClipError:
            return None
        return f"data:image/webp;base64,{base64.b64encode(picture).decode()}"

    @cached_property
    def _tests(self) -> Counter[int]:
        return Counter(trial.index for trial in (*self.evaluation.trials, *self.evaluation.none_trials))

    def _outcomes(self, trials: Iterable[Trial]) -> list[Outcome]:
        """One for each clip among the trials, the most confident first."""
        by_clip = defaultdict(list)
        for trial in trials:
            by_clip[trial.index].append(trial)
        outcomes = (Outcome(self.evaluation.examples[i], own, self._tests[i]) for i, own in by_clip.items())
        return sorted(outcomes, key=lambda outcome: -outcome.confidence)


def write_report(
    path: str | os.PathLike[str],
    evaluations: Sequence[Evaluation],
    clips: Sequence[LabelledClip],
    fps: float = DEFAULT_FPS,
    errors: Sequence[ClipError] = (),
) -> None:
    """The evaluations are of different methods on the same clips, which are read again for the strips.

    A clip with no example in them is listed as unreadable, with its reason from `errors`.
    """
    by_name = {clip_name(each.clip): each.clip for each in clips}
    gestures = counted(len(evaluations[0].gestures), "gesture")
    _write(
        path,
        "report.html.jinja",
        title=f"{', '.join(each.method for each in evaluations)} on {gestures}",
        parts=[Part(each, make_recipe(each.method, each.options), by_name, fps) for each in evaluations],
        unreadable=_unreadable({example.name for example in evaluations[0].examples}, clips, errors),
        chart=Chart(),
        accept=ACCEPT,
        thresholds=_THRESHOLDS,
        most_strips=MOST_STRIPS,
    )


def write_stream_report(
    path: str | os.PathLike[str],
    evaluation: StreamEvaluation,
    clips: Sequence[LabelledClip],
    errors: Sequence[ClipError] = (),
) -> None:
    read = {example.name for each in evaluation.watched for example in each.recording.examples}
    title = f"Watching {counted(len(evaluation.watched), 'recording')}"
    unreadable = _unreadable(read, clips, errors)
    _write(path, "streams.html.jinja", title=title, evaluation=evaluation, unreadable=unreadable)


def _write(path: str | os.PathLike[str], template: str, **values: object) -> None:
    page = _environment().get_template(template).render(version=__version__, **values)
    with write_atomically(path, kind=HTML_FILE) as file:
        file.write(page.encode(errors="replace"))  # a file's name need not be valid Unicode


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("handcue.evaluation", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "counted": counted,
        "percent": lambda share, decimals=1: "" if share is None else f"{share:.{decimals}%}",
        "file_name": lambda name: Path(name).name,  # a shared report should not tell where files are kept
    }
    return environment


def _unreadable(
    read: set[str], clips: Sequence[LabelledClip], errors: Sequence[ClipError]
) -> list[tuple[str, str, str]]:
    """The label, the name and the reason of each clip that was left out."""
    names = ((each.label, clip_name(each.clip)) for each in clips)
    return [(label, name, _reason(name, errors)) for label, name in names if name not in read]


def _reason(name: str, errors: Sequence[ClipError]) -> str:
    """An error starts with the path of the clip, of a frame within it, or of the file that it is part of."""
    starts = (f"{name}: ", f"{name}{os.sep}", f"{name.rpartition(' [')[0] or name}: ")
    messages = [str(error) for error in errors]
    return next(
        (text.removeprefix(start) for start in starts for text in messages if text.startswith(start)), ""
    )
