"""An evaluation as one HTML file that needs nothing else and runs no script."""

import base64
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from handcue import __version__
from handcue.datasets import LabelledClip
from handcue.errors import ClipError
from handcue.evaluation.run import Evaluation, Trial
from handcue.evaluation.strip import key_frame_strip
from handcue.evaluation.threshold_chart import Chart, groups_of
from handcue.files import write_atomically
from handcue.recognizer.model import Example
from handcue.recognizer.prediction import ACCEPT
from handcue.recognizer.recipes import Recipe, make_recipe
from handcue.video import DEFAULT_FPS, clip_name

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


def write_report(
    path: str | os.PathLike[str],
    evaluation: Evaluation,
    clips: Sequence[LabelledClip],
    fps: float = DEFAULT_FPS,
    recipe: Recipe | None = None,
    errors: Sequence[ClipError] = (),
) -> None:
    """`clips` are read again for the strips. `recipe` is needed only if it had options.

    A clip with no example in the evaluation is listed as unreadable, with its reason from `errors`.
    """
    recipe = recipe or make_recipe(evaluation.method)
    by_name = {clip_name(each.clip): each.clip for each in clips}

    def strip(example: Example) -> str | None:
        try:
            picture = key_frame_strip(
                by_name.get(example.name, example.name), example.observation, recipe, fps
            )
        except ClipError:
            return None
        return f"data:image/webp;base64,{base64.b64encode(picture).decode()}"

    wrong = [trial for trial in evaluation.trials if not trial.right]
    wrong += [trial for trial in evaluation.none_trials if trial.prediction.label is not None]
    tests = Counter(trial.index for trial in (*evaluation.trials, *evaluation.none_trials))
    cells = defaultdict(list)
    for trial in evaluation.trials:
        cells[trial.truth, str(trial.prediction.best)].append(trial)
    template = _environment().get_template("report.html.jinja")
    page = template.render(
        version=__version__,
        evaluation=evaluation,
        cells={pair: _outcomes(evaluation, trials, tests) for pair, trials in cells.items()},
        mistakes=_outcomes(evaluation, wrong, tests),
        unreadable=_unreadable(evaluation, clips, errors),
        groups=groups_of(evaluation),
        chart=Chart(),
        accept=ACCEPT,
        thresholds=_THRESHOLDS,
        most_strips=MOST_STRIPS,
        strip=strip,
        doubt=recipe.doubt,
    )
    with write_atomically(path) as file:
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
        "counted": lambda number, noun: f"{number} {noun}{'s' * (number != 1)}",
        "percent": lambda share, decimals=1: f"{share:.{decimals}%}",
        "file_name": lambda name: Path(name).name,  # a shared report should not tell where files are kept
    }
    return environment


def _outcomes(evaluation: Evaluation, trials: Iterable[Trial], tests: Counter[int]) -> list[Outcome]:
    """One for each clip among the trials, the most confident first."""
    by_clip = defaultdict(list)
    for trial in trials:
        by_clip[trial.index].append(trial)
    outcomes = (Outcome(evaluation.examples[index], own, tests[index]) for index, own in by_clip.items())
    return sorted(outcomes, key=lambda outcome: -outcome.confidence)


def _unreadable(
    evaluation: Evaluation, clips: Sequence[LabelledClip], errors: Sequence[ClipError]
) -> list[tuple[str, str, str]]:
    """The label, the name and the reason of each clip that was left out."""
    read = {example.name for example in evaluation.examples}
    names = ((each.label, clip_name(each.clip)) for each in clips)
    return [(label, name, _reason(name, errors)) for label, name in names if name not in read]


def _reason(name: str, errors: Sequence[ClipError]) -> str:
    """An error starts with the path of the clip, of a frame within it, or of the file that it is part of."""
    starts = (f"{name}: ", f"{name}{os.sep}", f"{name.rpartition(' [')[0] or name}: ")
    messages = [str(error) for error in errors]
    return next(
        (text.removeprefix(start) for start in starts for text in messages if text.startswith(start)), ""
    )
