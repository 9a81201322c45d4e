"""Write docs/api.md from the docstrings and the comments on fields: python -m docs.make_api"""

import ast
import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

PAGE = Path(__file__).with_name("api.md")
INTRODUCTION = """# API reference

`python -m docs.make_api` generates this page from the docstrings. [python.md](python.md) has examples.

`Array` is a NumPy array, and `Arrays` a dictionary of them. Shapes are in brackets, where T counts frames.
Times are in seconds. A `Clip` is any of the things that [python.md](python.md#clips) lists.
"""
# The public modules. Where no names are given, a module's `__all__` has them.
PUBLIC = {
    "handcue": "",
    "handcue.video": "",
    "handcue.video.source": "open_source Source",
    "handcue.datasets": "",
    "handcue.outputs": "",
    "handcue.service": "",
    "handcue.spotting.event": "Event",
    "handcue.recognizer.review": "Review",
    "handcue.recognizer.model": "Example",
    "handcue.recognizer.recipes": "make_recipe Recipe",
    "handcue.evaluation.run": "evaluate Evaluation Trial",
    "handcue.tracking": "",
    "handcue.tracking.landmarks": "",
    "handcue.tracking.superpixel": "",
    "handcue.hands.track": "HandTrack",
    "handcue.hands.observation": "Observation",
    "handcue.keyframes": "",
    **{f"handcue.cues.appearance.{n}": n for n in ("surf", "gist", "rootsift", "hsv", "hog", "lbp", "clbp")},
    **{f"handcue.cues.motion.{name}": name for name in ("sift3d", "lbp_top", "vlbp")},
    "handcue.cues.bag_cue": "BagCue LocalFeatures",
    "handcue.cues.key_frame_cue": "HistogramCue",
    "handcue.cues.cue": "Cue",
    "handcue.cues.auto": "HAND_CUES SCENE_CUES",
    "handcue.cues.auto.cue": "HandCue SceneCue",
    "handcue.cues.auto.timeline": "Timeline",
    "handcue.cues.auto.weights": "average deviation phases",
    "handcue.demo": "",
}


def prose(docstring: str | None) -> str:
    """Lines such as `fps: the rate of...` become a list."""
    return re.sub(r"^(\w+): ", r"- `\1`: ", docstring or "", flags=re.MULTILINE)


def signature(name: str, function: ast.FunctionDef, owner: Any) -> str:
    """As the source has it, but with the values of named defaults, and without `self`."""
    constants, arguments = vars(inspect.getmodule(owner)), function.args
    arguments.args = [each for each in arguments.args if each.arg not in ("self", "cls")]
    for defaults in (arguments.defaults, arguments.kw_defaults):
        for place, default in enumerate(defaults):
            if isinstance(default, ast.Name) and default.id in constants:
                defaults[place] = ast.Constant(constants[default.id])
    result = (
        f" -> {ast.unparse(function.returns)}" if function.returns and function.name != "__init__" else ""
    )
    return f"{name}({ast.unparse(arguments)}){result}"


def members(kind: type) -> Iterator[tuple[str, str, str]]:
    """The name, declaration and description of each attribute and method. Fields have theirs as comments."""
    source = inspect.getsource(kind)
    lines = source.splitlines()

    def comment(node: ast.stmt) -> str:
        above = re.search(r"(?:^ *# .*\n)*\Z", "\n".join([*lines[: node.lineno - 1], ""]), re.MULTILINE)
        return lines[node.end_lineno - 1].partition("  # ")[2] or above[0].replace("# ", "")

    for node in ast.parse(source).body[0].body:
        if isinstance(node, ast.AnnAssign):
            default = f" = {ast.unparse(node.value)}" if isinstance(node.value, ast.Constant) else ""
            yield node.target.id, f"{node.target.id}: {ast.unparse(node.annotation)}{default}", comment(node)
        elif isinstance(node, ast.FunctionDef) and node.name == "__init__":
            for step in (each for each in node.body if isinstance(each, ast.Assign | ast.AnnAssign)):
                names = re.findall(r"self\.(\w+)", ast.unparse(step).partition(" = ")[0])
                if names and comment(step):
                    yield names[0], ", ".join(names), comment(step)
        elif isinstance(node, ast.FunctionDef):
            is_property = any("property" in ast.unparse(each) for each in node.decorator_list)
            shown = f"{node.name}: {ast.unparse(node.returns)}" if is_property else None
            yield node.name, shown or signature(node.name, node, kind), ast.get_docstring(node) or ""


def entry(name: str, thing: Any) -> Iterator[str]:
    """The paragraphs about one public name."""
    node = ast.parse(inspect.getsource(thing)).body[0]
    start = next((each for each in node.body if getattr(each, "name", "") == "__init__"), node)
    declared = signature(name, start, thing) if isinstance(start, ast.FunctionDef) else name
    if not (docstring := ast.get_docstring(node)):
        raise ValueError(f"{name} is public, so it needs a docstring")
    yield f"`{'class ' * inspect.isclass(thing)}{declared}`"
    yield prose(docstring)
    if inspect.isclass(thing):
        # A parent's members are listed too, unless the parent has an entry of its own.
        parents = (each for each in thing.__mro__[1:] if each.__module__.startswith("handcue"))
        kinds = [thing, *(each for each in parents if each.__name__ not in " ".join(PUBLIC.values()).split())]
        rows = {}
        for member, declaration, text in (row for kind in kinds for row in members(kind)):
            if not member.startswith("_"):
                rows.setdefault(member, f"- `{declaration}`{described(text)}")
        yield "\n".join(rows.values())


def value(thing: Any) -> str:
    if isinstance(thing, dict):  # of cues
        return ", ".join(f"{cue.name} ({weight})" for cue, weight in thing.items())
    return f"`{thing!r}`" if isinstance(thing, str | float | tuple) else "A type, for annotations."


def described(text: str) -> str:
    return f": {' '.join(text.split())}" if text else ""


def paragraphs() -> Iterator[str]:
    yield INTRODUCTION.strip()
    homes: dict[Any, str] = {}
    for path, names in PUBLIC.items():
        module = import_module(path)
        yield from (f"## `{path}`", inspect.getdoc(module))
        for name in names.split() or module.__all__:
            thing = getattr(module, name)
            yield f"### `{path}.{name}`"
            if not (inspect.isclass(thing) or inspect.isfunction(thing)):
                yield value(thing)
            elif homes.setdefault(thing, path) != path:
                yield f"The same as `{homes[thing]}.{name}`."
            else:
                yield from entry(name, thing)


def reference() -> str:
    return "\n\n".join(filter(None, paragraphs())) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
