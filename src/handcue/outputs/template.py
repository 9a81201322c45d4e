"""Putting an event's fields into text, such that a gesture's name is never more than a value."""

import difflib
import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from typing import Any

from handcue.errors import HandcueError
from handcue.spotting.event import Event

_FIELDS = [field.name for field in fields(Event)]
_NUMBERS = ("{value}", "{screen_x}", "{screen_y}")  # alone in a JSON string, these become numbers
_PLACEHOLDER = re.compile(r"(?<!\$)\{(\w+)\}")  # ${name} is a shell's


def texts(event: Event) -> dict[str, str]:
    """Every field, and empty where the event has none."""
    values = event.to_json() | {"kind": event.kind}
    return {name: "" if values.get(name) is None else str(values[name]) for name in _FIELDS}


def fill(template: str, event: Event, escape: Callable[[str], str] = str) -> str:
    """Replace `{label}` and the like in one pass. Other braces stay, for JSON and scripts."""
    values = texts(event)
    return _PLACEHOLDER.sub(lambda m: escape(values[m[1]]) if m[1] in values else m[0], template)


def checked(template: str) -> str:
    """Refuse a placeholder that was surely meant as a field."""
    for word in _PLACEHOLDER.findall(template):
        meant = word in ("gesture", "name") or difflib.get_close_matches(word.lower(), _FIELDS, cutoff=0.75)
        if meant and word not in _FIELDS:
            raise HandcueError(f"unknown field {{{word}}}; choose from {{{'}, {'.join(_FIELDS)}}}")
    return template


class Payload:
    """What a webhook or an MQTT message carries: the event as JSON, unless the rule gives its own."""

    def __init__(self, template: Any) -> None:
        self._template = template
        if isinstance(self._template, str) and self._template.lstrip().startswith(("{", "[")):
            with suppress(ValueError):  # JSON written as text is filled as JSON, so that quotes are escaped
                self._template = json.loads(self._template)
        self.is_json = not isinstance(self._template, str)
        try:
            checked(json.dumps(self._template))
        except TypeError:
            raise HandcueError("put the dates and times of payload in quotes") from None

    def render(self, event: Event) -> bytes:
        value = event.to_json() if self._template is None else _filled(self._template, event)
        return (json.dumps(value) if self.is_json else str(value)).encode()


def _filled(value: Any, event: Event) -> Any:
    if isinstance(value, dict):
        return {key: _filled(each, event) for key, each in value.items()}
    if isinstance(value, list):
        return [_filled(each, event) for each in value]
    if value in _NUMBERS:
        return event.to_json().get(value.strip("{}"))
    return fill(value, event) if isinstance(value, str) else value
