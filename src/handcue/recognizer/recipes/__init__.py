"""The methods, each a list of cues with a weighting rule."""

from collections.abc import Mapping
from dataclasses import fields
from importlib import import_module
from typing import Any

from handcue.errors import HandcueError
from handcue.recognizer.recipes.recipe import Recipe

# Each method's class, in the module of its name. A method pays only for its own imports.
METHODS = {
    "auto": "Auto",
    "keyframe-fusion": "KeyframeFusion",
    "superpixel-trajectory": "SuperpixelTrajectory",
}


def make_recipe(method: str, options: Mapping[str, Any] | None = None) -> Recipe:
    if method not in METHODS:
        raise HandcueError(f"unknown method {method!r}: choose from {', '.join(METHODS)}")
    kind = getattr(import_module(f"{__name__}.{method.replace('-', '_')}"), METHODS[method])
    for option in options or {}:
        if option not in {field.name for field in fields(kind)}:
            raise HandcueError(f"the method {method} has no option {option!r}")
    return kind(**(options or {}))
