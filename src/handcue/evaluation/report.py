"""An evaluation as one HTML file that needs nothing else and runs no script."""

import base64
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from pathlib import Path

import numpy as np

from handcue import __version__
from handcue.datasets import LabelledClip
from handcue.errors import ClipError
from handcue.evaluation.run import Evaluation, Trial
from handcue.evaluation.strip import key_frame_strip
from handcue.evaluation.threshold_chart import groups_of, threshold_chart
from handcue.files import write_atomically
from handcue.recognizer.prediction import ACCEPT
from handcue.recognizer.recipes import Recipe, make_recipe
from handcue.video import DEFAULT_FPS, clip_name

MOST_STRIPS = 400
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_THRESHOLDS = np.array([0.1, 0.3, ACCEPT, 0.7, 0.9])


def write_report(
    path: str | os.PathLike[str],
    evaluation: Evaluation,
    clips: Sequence[LabelledClip],
    fps: float = DEFAULT_FPS,
    recipe: Recipe | None = None,
) -> None:
    """`clips` are read again for the strips. `recipe` is needed only if it had options."""
    title = escape(f"{evaluation.method} on {len(evaluation.gestures)} gestures")
    style = files("handcue.evaluation").joinpath("report.css").read_text(encoding="utf-8")
    page = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>handcue report: {title}</title>
<style>{style}</style>
<main>
<header><p class="brand">handcue {__version__} report</p><h1>{title}</h1>
<p>Protocol <b>{escape(evaluation.protocol)}</b>: {_counted(len(evaluation.examples), "clip")},
{_counted(evaluation.splits, "split")} and {_counted(len(evaluation.trials), "test")},
each of a clip that its training did not see.</p></header>
{_headline(evaluation)}
{_confusion(evaluation)}
<div class="pair">{_per_gesture(evaluation)}{_cue_weights(evaluation)}</div>
{_rejection(evaluation)}
{_mistakes(evaluation, clips, recipe or make_recipe(evaluation.method), fps)}
</main>
</html>
"""
    with write_atomically(path) as file:
        file.write(page.encode(errors="replace"))  # a file's name need not be valid Unicode


def _headline(evaluation: Evaluation) -> str:
    figures = [
        (evaluation.accuracy, "of tests name the right gesture"),
        (evaluation.kept, "of right answers pass rejection"),
        (evaluation.none_rejected, "of none clips are rejected"),
    ]
    tiles = (f"<p><b>{share:.1%}</b>{what}</p>" for share, what in figures if share is not None)
    return f'<div class="headline">{"".join(tiles)}</div>'


def _confusion(evaluation: Evaluation) -> str:
    names = [escape(gesture) for gesture in evaluation.gestures]
    rows = []
    for truth, counts in enumerate(evaluation.confusion):
        cells = (
            f'<td class="{"right" if answer == truth else "wrong"}" '
            f'style="--share:{count / counts.sum():.2f}">{count}</td>'
            if count
            else "<td></td>"
            for answer, count in enumerate(counts)
        )
        rows.append(f'<tr><th scope="row">{names[truth]}</th>{"".join(cells)}</tr>')
    head = "".join(f'<th scope="col"><span>{name}</span></th>' for name in names)
    return _section(
        "Confusion matrix",
        "A row is what the clip shows; a column is the top answer, before rejection.",
        f'<div class="scroll"><table class="matrix"><tr><td></td>{head}</tr>{"".join(rows)}</table></div>',
    )


def _per_gesture(evaluation: Evaluation) -> str:
    rows = (
        [escape(gesture), str(own["tests"]), _bar(own["recall"]), _bar(own["precision"])]
        for gesture, own in evaluation.per_gesture.items()
    )
    return _section(
        "Each gesture",
        "Recall is how often it was found; precision is how often that answer was right.",
        _table(["Gesture", "Tests", "Recall", "Precision"], rows),
    )


def _cue_weights(evaluation: Evaluation) -> str:
    weights = sorted(evaluation.cue_weights.items(), key=lambda pair: -pair[1])
    return _section(
        "Weight of each cue",
        "What the model learnt to rely on, as a mean over the splits.",
        _table(["Cue", "Weight"], ([escape(cue), _bar(weight, weights[0][1])] for cue, weight in weights)),
    )


def _rejection(evaluation: Evaluation) -> str:
    groups = groups_of(evaluation)
    rows = (
        [
            f'<i class="key {group.kind}"></i>{group.title} ({len(group.trials)})',
            *(f"{share:.0%}" for share in group.accepted(_THRESHOLDS)),
        ]
        for group in groups
    )
    table = _table(["Accepted at", *(f"{threshold:g}" for threshold in _THRESHOLDS)], rows)
    return _section(
        "Rejection threshold",
        f"A clip gets its label when its familiarity reaches {ACCEPT:g}. "
        "A good threshold accepts the right answers and little else.",
        f'<div class="pair">{threshold_chart(groups)}{table}</div>',
    )


def _mistakes(evaluation: Evaluation, clips: Sequence[LabelledClip], recipe: Recipe, fps: float) -> str:
    wrong: dict[int, list[Trial]] = defaultdict(list)
    for trial in evaluation.trials:
        if not trial.right:
            wrong[trial.index].append(trial)
    for trial in evaluation.none_trials:
        if trial.prediction.label is not None:
            wrong[trial.index].append(trial)
    if not wrong:
        return _section("Mistakes", "There were none.", "")

    tests = Counter(trial.index for trial in (*evaluation.trials, *evaluation.none_trials))
    by_name = {clip_name(each.clip): each.clip for each in clips}
    worst_first = sorted(wrong, key=lambda i: -sum(t.prediction.confidence for t in wrong[i]) / tests[i])
    items = []
    for place, index in enumerate(worst_first):
        example, picture = evaluation.examples[index], ""
        if place < MOST_STRIPS and example.name in by_name:
            try:
                strip = key_frame_strip(by_name[example.name], example.observation, recipe, fps)
                picture = (
                    f'<img alt="Key frames" src="data:image/webp;base64,{base64.b64encode(strip).decode()}">'
                )
            except ClipError:
                picture = "<p>The clip can no longer be read.</p>"
        caption = _caption(wrong[index], tests[index], example.name, recipe.doubt(example.observation))
        items.append(f"<figure>{picture}<figcaption>{caption}</figcaption></figure>")
    note = f"{_counted(len(wrong), 'clip')}, the most confidently wrong first."
    if len(wrong) > MOST_STRIPS:
        note += f" To keep this file small, the first {MOST_STRIPS} have pictures."
    return _section("Mistakes", note, f'<div class="mistakes">{"".join(items)}</div>')


def _caption(wrong: Sequence[Trial], tests: int, name: str, doubt: str | None) -> str:
    answers = Counter(str(trial.prediction.best) for trial in wrong).most_common()
    taken_for = " or ".join(f"<b>{escape(answer)}</b>" for answer, _ in answers)
    stopped = sum(trial.prediction.label is None for trial in wrong)
    details = [
        Path(name).name,  # a shared report should not tell where its maker keeps files
        f"confidence {np.mean([trial.prediction.confidence for trial in wrong]):.2f}",
        f"wrong in {len(wrong)} of {tests} tests" if tests > 1 else None,
        ("rejected" if stopped == len(wrong) else f"rejected in {stopped}") if stopped else None,
        doubt,
    ]
    small = escape(" · ".join(filter(None, details)))
    return f"<b>{escape(wrong[0].truth)}</b> taken for {taken_for}<small>{small}</small>"


def _section(title: str, note: str, body: str) -> str:
    return f'<section><h2>{title}</h2><p class="note">{note}</p>{body}</section>'


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Cells are HTML."""
    head = "".join(f'<th scope="col">{title}</th>' for title in header)
    body = "".join(
        f'<tr><th scope="row">{first}</th>{"".join(f"<td>{cell}</td>" for cell in rest)}</tr>'
        for first, *rest in rows
    )
    return f'<div class="scroll"><table class="figures"><tr>{head}</tr>{body}</table></div>'


def _bar(share: float | None, full: float = 1.0) -> str:
    return "-" if share is None else f'<i class="bar" style="--share:{share / full:.2f}"></i>{share:.1%}'


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
