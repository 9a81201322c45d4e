"""Reading the TOML file, and making its rules ready to run."""

import os
import tomllib
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from handcue.datasets import gesture_name
from handcue.errors import HandcueError
from handcue.files import read_text
from handcue.outputs.action import Action
from handcue.outputs.command import Command
from handcue.outputs.dispatch import Outputs
from handcue.outputs.holding import Press
from handcue.outputs.keys import KeyPress
from handcue.outputs.mouse import Click, MouseMove
from handcue.outputs.mqtt import Broker, Message
from handcue.outputs.rule import EVERY_GESTURE, Actions, Rule
from handcue.outputs.settings import FileSettings, RuleSettings, located, suggestion
from handcue.outputs.webhook import Webhook

Gestures = Mapping[str | None, Sequence[str]]  # of each camera; the only one has no name

_TABLES = {"on": "[[on]] rule", "camera": "[[camera]]", "mqtt": "[mqtt]", "watch": "[watch]"}
# Pydantic's faults in TOML's words. Its own serve for the rest.
_CAUSES = {
    "missing": "is missing",
    "model_type": "must be a table of settings",
    "dict_type": "must be a table",
    "list_type": "must be a list",
    "string_type": "must be text in quotes",
    "string_pattern_mismatch": "must be letters, digits, _ and -",
    "bool_type": "must be true or false",
    "float_type": "must be a number",
    "greater_than": "must be above {gt:g}",
    "greater_than_equal": "must be at least {ge:g}",
    "less_than_equal": "must be at most {le:g}",
    "too_short": "must have at least {min_length} value(s)",
    "too_long": "must have at most {max_length} values",
    "value_error": "{error}",
}


def load_outputs(toml_path: str | os.PathLike[str], gestures: Sequence[str]) -> Outputs:
    """Check the whole file against the model's `gestures`. Nothing connects until the result is entered."""
    name = os.fspath(toml_path)
    return build_outputs(name, read_rules(name), {None: [str(gesture) for gesture in gestures]})


def read_rules(name: str) -> FileSettings:
    """A file for one source, which is given elsewhere."""
    settings = read_settings(name)
    if settings.camera:
        raise HandcueError(f"{name}: has [[camera]] tables, so run it with handcue serve")
    return settings


def read_settings(name: str) -> FileSettings:
    try:
        return FileSettings.model_validate(tomllib.loads(read_text(name)))
    except tomllib.TOMLDecodeError as error:
        backslash = "\\" in str(error) or "hex value" in str(error)
        hint = "; put a Windows path in 'single quotes'" if backslash else ""
        raise HandcueError(f"{name}: not valid TOML: {error}{hint}") from None
    except ValidationError as error:
        raise HandcueError(name + _explained(error.errors()[0])) from None


def _explained(fault: Any) -> str:
    where, place = "", list(fault["loc"])
    if place:
        where = f", {_TABLES[place.pop(0)]}"
    if place and isinstance(place[0], int):
        where += f" {place.pop(0) + 1}"
    cause = fault["msg"].replace("Input should", "must")
    if fault["type"] in _CAUSES:
        cause = _CAUSES[fault["type"]].format(**fault.get("ctx", {}))
    return f"{where}: {' '.join([*place[:1], cause])}"


def build_outputs(name: str, settings: FileSettings, gestures: Gestures) -> Outputs:
    with located(f"{name}, [mqtt]"):
        broker = Broker(settings.mqtt, gestures) if settings.mqtt else None
    rules = []
    for number, rule in enumerate(settings.on, start=1):
        with located(f"{name}, [[on]] rule {number}"):
            _check_names(rule, gestures)
            rules.append(Rule(rule, _actions(rule, broker)))
    return Outputs(rules, broker, settings.watching(settings.watch).controls)


def _check_names(rule: RuleSettings, gestures: Gestures) -> None:
    cameras = [camera for camera in gestures if camera]
    for camera in set(rule.camera or ()) - set(cameras):
        advice = suggestion(camera, cameras) if cameras else "cameras have names only in handcue serve"
        raise HandcueError(f"there is no camera {camera!r}; {advice}")
    known = [gesture_name(each) for camera in rule.camera or gestures for each in gestures[camera]]
    for word in map(gesture_name, rule.gesture or ()):
        if word != EVERY_GESTURE and word not in known:
            raise HandcueError(f"the model has no gesture {word!r}; {suggestion(word, dict.fromkeys(known))}")


def _actions(rule: RuleSettings, broker: Broker | None) -> Actions:
    timed: list[Action] = [Command(rule)] if rule.command is not None else []
    presses = []
    if rule.key and rule.when == "held":
        presses.append(Press(KeyPress(rule.key)))
    elif rule.key:
        timed.append(KeyPress(rule.key))
    if buttons := [word for word in rule.mouse if word != "move"]:
        if rule.when == "held" or (rule.control == "pointer" and not rule.when):
            presses.append(Press(Click(buttons)))
        else:
            timed.append(Click(buttons))
    if rule.webhook is not None:
        timed.append(Webhook(rule))
    if rule.publish is not None:
        timed.append(Message(rule, broker))
    increase, decrease = (KeyPress(each) if each else None for each in (rule.increase, rule.decrease))
    return Actions(timed, presses, MouseMove() if "move" in rule.mouse else None, increase, decrease)
