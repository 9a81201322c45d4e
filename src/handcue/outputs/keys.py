"""Pressing keys in whichever window has the focus."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from handcue.errors import HandcueError, import_extra
from handcue.outputs.settings import suggestion
from handcue.spotting.event import Event

DESKTOP = "desktop"  # keys and the mouse are one destination, so that a modifier is down before a click
_OTHER_NAMES = {"control": "ctrl", "escape": "esc", "return": "enter", "win": "cmd", "super": "cmd"}


class KeyPress:
    """One combination such as `ctrl+shift+t`, or a list of them in turn."""

    destination: object = DESKTOP

    def __init__(self, combinations: Sequence[str]) -> None:
        self._keyboard, special = _open_keyboard()
        self._combinations = [
            [_key(name.strip(), special) for name in re.split(r"\+(?=.)", text.strip())]
            for text in combinations
        ]
        self.name = f"key {', '.join(combinations)}"

    def run(self, event: Event, deadline: float) -> None:
        for *held, last in self._combinations:
            with self._keyboard.pressed(*held):
                self._keyboard.tap(last)

    @contextmanager
    def held(self) -> Iterator[None]:
        with self._keyboard.pressed(*(key for keys in self._combinations for key in keys)):
            yield


def _open_keyboard() -> tuple[Any, dict[str, Any]]:
    """This system's keyboard, and its keys that have names."""
    if sys.platform not in ("darwin", "win32"):
        x11 = import_extra("handcue.outputs.x11", "keys")
        return x11.Keyboard(), x11.KEYS
    keyboard = import_pynput("keyboard")
    return keyboard.Controller(), keyboard.Key.__members__


def import_pynput(device: str) -> Any:
    module = import_extra(f"pynput.{device}", "keys")
    # Without the permission, macOS drops the key presses and reports nothing.
    if sys.platform == "darwin" and not import_extra("HIServices", "keys").AXIsProcessTrusted():
        raise HandcueError(
            "key presses are not permitted; allow your terminal in "
            "System Settings > Privacy & Security > Accessibility"
        )
    return module


def _key(name: str, special: dict[str, Any]) -> Any:
    if len(name) == 1:
        return name.lower()  # Ctrl+C, as menus print it, has no shift in it
    plain = re.sub(r"[ _-]", "", name.lower())
    by_plain_name = {known.replace("_", ""): key for known, key in special.items()}
    key = by_plain_name.get(_OTHER_NAMES.get(plain, plain))
    if key is None:
        raise HandcueError(f"unknown key {name!r}; {suggestion(name, special)}")
    return key
