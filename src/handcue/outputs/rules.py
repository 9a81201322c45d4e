"""The TOML file that says what each gesture does."""

import os
import tomllib
from collections.abc import Callable, Sequence
from functools import partial

from handcue.datasets import gesture_name
from handcue.errors import HandcueError
from handcue.files import read_text
from handcue.outputs.action import Action
from handcue.outputs.command import Command
from handcue.outputs.dispatch import Outputs
from handcue.outputs.keys import KeyPress
from handcue.outputs.mqtt import BROKER_SETTINGS, Broker, Message
from handcue.outputs.settings import Settings, suggestion
from handcue.outputs.webhook import Webhook

_EVERY_GESTURE = "*"
# Each option of a rule, and the actions that it applies to.
_OPTIONS = {
    "timeout": ("command", "webhook"),
    "method": ("webhook",),
    "headers": ("webhook",),
    "payload": ("webhook", "publish"),
}


def load_outputs(toml_path: str | os.PathLike[str], gestures: Sequence[str]) -> Outputs:
    """Check the whole file against the model's `gestures`. Nothing connects until the result is entered."""
    name = os.fspath(toml_path)
    gestures = [str(gesture) for gesture in gestures]
    file = Settings(name, _parse(name), ("on", "mqtt"))
    broker = None
    if "mqtt" in file:
        broker = Broker(Settings(f"{name}, [mqtt]", file.get("mqtt"), BROKER_SETTINGS), gestures)
    kinds: dict[str, Callable[[Settings], Action]] = {
        "command": Command,
        "key": KeyPress,
        "webhook": Webhook,
        "publish": partial(Message, broker=broker),
    }
    tables = file.get("on", list, dict, default=[])
    if not tables and not broker:
        raise file.error("has no outputs; add an [[on]] rule or an [mqtt] table")

    actions: dict[str, list[Action]] = {gesture: [broker] if broker else [] for gesture in gestures}
    for number, table in enumerate(tables if isinstance(tables, list) else [tables], start=1):
        rule = Settings(f"{name}, [[on]] rule {number}", table, ("gesture", *kinds, *_OPTIONS))
        chosen = _chosen_gestures(rule, gestures)
        for action in _actions(rule, kinds):
            for gesture in chosen:
                actions[gesture].append(action)
    return Outputs(actions, broker)


def _parse(name: str) -> dict[str, object]:
    try:
        return tomllib.loads(read_text(name))
    except tomllib.TOMLDecodeError as error:
        backslash = "\\" in str(error) or "hex value" in str(error)
        hint = "; put a Windows path in 'single quotes'" if backslash else ""
        raise HandcueError(f"{name}: not valid TOML: {error}{hint}") from None


def _chosen_gestures(rule: Settings, gestures: Sequence[str]) -> list[str]:
    words = [gesture_name(word) for word in rule.words("gesture")]
    known = {gesture_name(gesture) for gesture in gestures}
    for word in words:
        if word != _EVERY_GESTURE and word not in known:
            raise rule.error(f"the model has no gesture {word!r}; {suggestion(word, gestures)}")
    return [gesture for gesture in gestures if _EVERY_GESTURE in words or gesture_name(gesture) in words]


def _actions(rule: Settings, kinds: dict[str, Callable[[Settings], Action]]) -> list[Action]:
    if not any(kind in rule for kind in kinds):
        raise rule.error(f"does nothing; add one of {', '.join(kinds)}")
    for option, users in _OPTIONS.items():
        if option in rule and not any(kind in rule for kind in users):
            raise rule.error(f"{option} applies only to {' and '.join(users)}")
    return [build(rule) for kind, build in kinds.items() if kind in rule]
