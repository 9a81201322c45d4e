"""The work of `handcue evaluate`, which needs the heavy libraries."""

import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from handcue import Recognizer
from handcue.cli.console import observe_with_progress, percent, print_table, with_progress
from handcue.datasets import LabelledClip
from handcue.errors import ClipError, HandcueError
from handcue.evaluation.protocols import Split, default_protocol
from handcue.evaluation.run import Evaluation, evaluate, plan
from handcue.evaluation.streams import Recording, StreamEvaluation, annotated_recordings, evaluate_streams
from handcue.recognizer.model import Example
from handcue.recognizer.recipes import Recipe
from handcue.video import clip_name
from handcue.wording import counted


@dataclass
class Job:
    """One run of the command. `errors` and `left_out` gather what it had to go on without."""

    data: str
    clips: Sequence[LabelledClip]
    recognizer: Recognizer  # for its settings
    as_json: bool
    report: Path | None
    errors: list[ClipError] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # methods

    def name_clips(self, recipes: Sequence[Recipe], protocol: str | None) -> None:
        labels, people = [each.label for each in self.clips], [each.person for each in self.clips]
        protocol = protocol or default_protocol(labels, people)
        plan(protocol, labels, people)  # fail before the slow part
        results = []
        for recipe, examples in self._observed(recipes):
            results.append(result := evaluate(recipe, examples, protocol, progress=_testing))
            if self.as_json:
                print(json.dumps(result.to_json()), flush=True)
            else:
                _print_result(result, titled=len(recipes) > 1)
        if len(results) > 1 and not self.as_json:
            print_table(
                ["method", "accuracy", "right answers kept", "none clips rejected"],
                ([r.method, *map(percent, (r.accuracy, r.kept, r.none_rejected))] for r in results),
            )
        if self.report:
            from handcue.evaluation.report import write_report

            write_report(self.report, results, self.clips, self.recognizer.fps, self.errors)

    def watch_recordings(self, recipes: Sequence[Recipe], sensitivity: float) -> None:
        annotated = annotated_recordings(self.clips, self.data)
        for recipe in recipes:
            if recipe.name != "auto":
                why = f"{recipe.name} works on whole clips and cannot watch a stream"
                self._leave_out(recipe, HandcueError(why), recipes)
        examples = {e.name: e for e in observe_with_progress(self.recognizer, self.clips, self.errors)}
        wholes = self.recognizer.observe_recordings([each.whole for each in annotated])
        recordings = []
        for each, seen in zip(annotated, with_progress(wholes, len(annotated), "Watching"), strict=True):
            own = [examples[name] for row in each.rows if (name := clip_name(row.clip)) in examples]
            if not isinstance(seen, ClipError):
                recordings.append(Recording.of(each, seen, own))
            elif own:  # otherwise its rows have said what is wrong
                print(f"error: {seen}", file=sys.stderr)
                self.errors.append(seen)
        result = evaluate_streams(recordings, sensitivity, progress=_testing)
        if self.as_json:
            print(json.dumps(result.to_json()))
        else:
            _print_streams(result)
        if self.report:
            from handcue.evaluation.report import write_stream_report

            write_stream_report(self.report, result, self.clips, self.errors)

    def _observed(self, recipes: Sequence[Recipe]) -> list[tuple[Recipe, list[Example]]]:
        """Only the clips that every method can read, so that all get the same splits."""
        read, observed = {clip_name(each.clip) for each in self.clips}, []
        for recipe in recipes:
            self.recognizer.set_params(method=recipe.name, options=asdict(recipe))
            clips = [each for each in self.clips if clip_name(each.clip) in read]
            errors: list[ClipError] = []
            try:
                examples = observe_with_progress(self.recognizer, clips, errors)
            except HandcueError as error:
                self._leave_out(recipe, error, recipes)
                continue
            read = {example.name for example in examples}
            observed.append((recipe, examples))
            self.errors += errors
        return [(recipe, [each for each in examples if each.name in read]) for recipe, examples in observed]

    def _leave_out(self, recipe: Recipe, why: HandcueError, recipes: Sequence[Recipe]) -> None:
        """Go on without a method, unless it is the last."""
        self.left_out.append(recipe.name)
        if len(self.left_out) == len(recipes):
            raise why
        print(f"error: {why}. {recipe.name} is left out.", file=sys.stderr)


def _testing(splits: list[Split]) -> Iterator[Split]:
    return with_progress(splits, len(splits), "Testing")


def _print_result(result: Evaluation, titled: bool) -> None:
    if titled:
        print(f"{result.method}\n", flush=True)
    numbered = [f"{number} {gesture}" for number, gesture in enumerate(result.gestures, 1)]
    rows = zip(numbered, result.per_gesture.values(), result.confusion, strict=True)
    print_table(
        ["gesture", "tests", "recall", "precision", "taken for:", *map(str, range(1, len(numbered) + 1))],
        (
            [name, own["tests"], percent(own["recall"]), percent(own["precision"]), ""]
            + [count or "." for count in row]
            for name, own, row in rows
        ),
    )
    print(f"\nAccuracy: {percent(result.accuracy)} in {len(result.trials)} tests ({result.protocol})")
    print(f"Rejection keeps {percent(result.kept)} of the right answers")
    if result.none_trials:
        print(f"Rejection stops {percent(result.none_rejected)} of the none clips")
    if titled:
        print()


def _print_streams(result: StreamEvaluation) -> None:
    def row(name: str, own: dict[str, Any]) -> list[object]:
        shares = (_decimal(own[key]) for key in ("f1", "detection_rate", "false_positives", "jaccard"))
        return [name, own["gestures"], own["missed"], own["false_events"], *shares]

    print_table(
        ["gesture", "made", "missed", "false", "F1", "detection rate", "false positives", "Jaccard"],
        (row(gesture, result.figures(gesture)) for gesture in result.gestures),
    )
    total = result.figures()
    watched = f"{counted(len(result.watched), 'recording')}, {total['seconds'] / 60:.1f} minutes"
    print(f"\nEvent F1: {_decimal(total['f1'])} on {counted(total['gestures'], 'gesture')} in {watched}")
    print(f"False events an hour: {total['false_per_hour'] or 0:.1f}")
    print(
        f"SHREC contest: detection rate {_decimal(total['detection_rate'])}, "
        f"false positives {_decimal(total['false_positives'])}, Jaccard index {_decimal(total['jaccard'])}"
    )


def _decimal(share: float | None) -> str:
    return "-" if share is None else f"{share:.3f}"
