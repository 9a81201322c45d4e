"""The methods, each a list of cues with a weighting rule."""

from collections.abc import Mapping, Sequence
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
    """The method of that name, with its options checked."""
    (recipe,) = make_recipes([method], options or {})
    return recipe


def make_recipes(methods: Sequence[str], options: Mapping[str, Any]) -> list[Recipe]:
    """Each method takes those of the options that are its own."""
    known = {kind: {field.name for field in fields(kind)} for kind in map(_kind, methods)}
    for option in options:
        if not any(option in own for own in known.values()):
            raise HandcueError(f"the method {' or '.join(methods)} has no option {option!r}")
    return [kind(**{name: options[name] for name in own & options.keys()}) for kind, own in known.items()]


def _kind(method: str) -> type[Recipe]:
    if method not in METHODS:
        raise HandcueError(f"unknown method {method!r}: choose from {', '.join(METHODS)}")
    return getattr(import_module(f"{__name__}.{method.replace('-', '_')}"), METHODS[method])
