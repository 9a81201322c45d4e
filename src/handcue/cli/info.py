"""handcue info"""

from typing import Annotated

import typer

from handcue.cli import options


def info(
    model: Annotated[
        str, typer.Argument(metavar="MODEL", help="A model file, or gestures or digits for a built-in one.")
    ],
    as_json: options.AsJson = False,
) -> None:
    """Show what a model knows."""
    import json
    from collections import Counter
    from dataclasses import asdict

    from handcue import load
    from handcue.cli.console import percent, print_table
    from handcue.recognizer.model_file import FORMAT

    opened = load(model).model
    counts = Counter(example.label for example in opened.examples)
    examples = {label: counts[label] for label in opened.classes}
    about = {"model": model, "format": FORMAT, "method": opened.recipe.name, "options": asdict(opened.recipe)}
    if as_json:
        print(
            json.dumps(
                about | {"gestures": opened.gestures, "examples": examples, "cue_weights": opened.cue_weights}
            )
        )
        return
    settings = "".join(f", {name} {value}" for name, value in asdict(opened.recipe).items())
    print(f"{model}: format {FORMAT}, method {opened.recipe.name}{settings}\n")
    print_table(["gesture", "examples"], examples.items())
    print()
    print_table(["cue", "weight"], ((cue, percent(weight)) for cue, weight in opened.cue_weights.items()))
