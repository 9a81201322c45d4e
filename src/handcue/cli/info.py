"""handcue info"""

from pathlib import Path
from typing import Annotated

import typer

from handcue.cli import options


def info(
    model: Annotated[
        str, typer.Argument(metavar="MODEL", help="A model file, or gestures, digits or poses.")
    ],
    as_json: options.AsJson = False,
) -> None:
    """Show what a model knows."""
    import json
    from collections import Counter
    from dataclasses import asdict

    from handcue import load
    from handcue.cli.console import percent, print_false_events, print_table
    from handcue.storage.model_file import FORMAT, stored_format

    opened = load(model).model
    stored = stored_format(model) if Path(model).is_file() else FORMAT
    about = {"model": model, "format": stored, "method": opened.recipe.name, "options": asdict(opened.recipe)}
    if as_json:
        about["gestures"] = opened.gestures
        about["built_in"] = [part.name for part in opened.built_in]
        about["examples"] = dict.fromkeys(opened.gestures, 0) | Counter(
            each.label for each in opened.examples
        )
        about["cue_weights"] = opened.cue_weights
        about["false_per_hour"] = {label: round(rate, 3) for label, rate in opened.false_events().items()}
        about["too_ordinary"] = opened.too_ordinary
        print(json.dumps(about))
        return
    settings = "".join(f", {name} {value}" for name, value in asdict(opened.recipe).items())
    print(f"{model}: format {stored}, method {opened.recipe.name}{settings}\n")
    print_false_events(opened)
    if opened.cue_weights:
        print()
        print_table(["cue", "weight"], ((cue, percent(weight)) for cue, weight in opened.cue_weights.items()))
