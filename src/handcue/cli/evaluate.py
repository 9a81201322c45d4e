"""handcue evaluate"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from handcue.cli import options
from handcue.errors import ClipError

if TYPE_CHECKING:
    from handcue.evaluation.run import Evaluation


def evaluate(
    context: typer.Context,
    data: Annotated[
        str, typer.Argument(metavar="DATA", help="A folder with a subfolder per gesture, or a CSV file.")
    ],
    method: options.Method = None,
    protocol: Annotated[
        str | None,
        typer.Option(
            help="people, few-shot, own, random, takes or other-takes. "
            "[default: people, or random without people]"
        ),
    ] = None,
    as_json: options.AsJson = False,
    report: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Also write a report.")] = None,
    no_cache: options.NoCache = False,
    layout: options.Layout = None,
    fps: options.Fps = 30.0,
    rotate: options.Rotate = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    appearance: options.Appearance = None,
    motion: options.Motion = None,
    key_frames: options.KeyFrames = None,
    words: options.Words = None,
    selector: options.Selector = None,
    kernel: options.Kernel = None,
    normalisation: options.Normalisation = None,
) -> None:
    """Measure accuracy on clips that training did not see."""
    import json

    from handcue import Recognizer
    from handcue.cli.console import SOME_CLIPS_FAILED, observe_with_progress, with_progress
    from handcue.datasets import read_dataset
    from handcue.evaluation import run
    from handcue.evaluation.protocols import default_protocol
    from handcue.files import HTML_FILE, check_writable
    from handcue.recognizer.model import check_gestures
    from handcue.recognizer.recipes import make_recipe

    if report:
        check_writable(report, HTML_FILE)
    chosen = options.method_options(context)
    recipe = make_recipe(method or "auto", chosen)
    clips = read_dataset(data, layout, rotate)
    labels, people = [each.label for each in clips], [each.person for each in clips]
    check_gestures(set(labels), data)
    protocol = protocol or default_protocol(labels, people)
    run.plan(protocol, labels, people)  # fail before the slow part

    recognizer = Recognizer(
        recipe.name, options=chosen, fps=fps, cache=not no_cache, n_jobs=jobs or -1, cluster=cluster
    )
    errors: list[ClipError] = []
    examples = observe_with_progress(recognizer, clips, errors)
    result = run.evaluate(recipe, examples, protocol, progress=lambda s: with_progress(s, len(s), "Testing"))
    if as_json:
        print(json.dumps(result.to_json()))
    else:
        _print_result(result)
    if report:
        from handcue.evaluation.report import write_report

        write_report(report, result, clips, fps, recipe, errors)
    if errors:
        raise typer.Exit(SOME_CLIPS_FAILED)


def _print_result(result: "Evaluation") -> None:
    from handcue.cli.console import percent, print_table

    numbered = [f"{number} {gesture}" for number, gesture in enumerate(result.gestures, 1)]
    print_table(
        ["gesture", "tests", "recall", "precision", "taken for:", *map(str, range(1, len(numbered) + 1))],
        (
            [
                name,
                own["tests"],
                percent(own["recall"]),
                percent(own["precision"]),
                "",
                *(n or "." for n in row),
            ]
            for name, own, row in zip(numbered, result.per_gesture.values(), result.confusion, strict=True)
        ),
    )
    print(f"\nAccuracy: {percent(result.accuracy)} in {len(result.trials)} tests ({result.protocol})")
    print(f"Rejection keeps {percent(result.kept)} of the right answers")
    if result.none_trials:
        print(f"Rejection stops {percent(result.none_rejected)} of the none clips")
