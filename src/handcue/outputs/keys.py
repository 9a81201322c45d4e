"""Pressing keys in whichever window has the focus."""

import re
import sys
from typing import Any

from handcue.errors import HandcueError, import_extra
from handcue.outputs.settings import Settings, suggestion
from handcue.spotting.event import Event

_OTHER_NAMES = {"control": "ctrl", "escape": "esc", "return": "enter", "win": "cmd", "super": "cmd"}


class KeyPress:
    """One combination such as `ctrl+shift+t`, or a list of them in turn."""

    destination: object = "keyboard"

    def __init__(self, settings: Settings) -> None:
        combinations = settings.words("key")
        try:
            self._keyboard, special = _open_keyboard()
        except HandcueError as error:
            raise settings.error(str(error)) from error
        self._combinations = [
            [_key(settings, name.strip(), special) for name in re.split(r"\+(?=.)", text.strip())]
            for text in combinations
        ]
        self.name = f"key {', '.join(combinations)}"

    def run(self, event: Event) -> None:
        for *held, last in self._combinations:
            with self._keyboard.pressed(*held):
                self._keyboard.tap(last)


def _open_keyboard() -> tuple[Any, dict[str, Any]]:
    """This system's keyboard, and its keys that have names."""
    if sys.platform not in ("darwin", "win32"):
        x11 = import_extra("handcue.outputs.x11", "keys")
        return x11.Keyboard(), x11.KEYS
    keyboard = import_extra("pynput.keyboard", "keys")
    # Without the permission, macOS drops the key presses and reports nothing.
    if sys.platform == "darwin" and not import_extra("HIServices", "keys").AXIsProcessTrusted():
        raise HandcueError(
            "key presses are not permitted; allow your terminal in "
            "System Settings > Privacy & Security > Accessibility"
        )
    return keyboard.Controller(), keyboard.Key.__members__


def _key(settings: Settings, name: str, special: dict[str, Any]) -> Any:
    if len(name) == 1:
        return name.lower()  # Ctrl+C, as menus print it, has no shift in it
    plain = re.sub(r"[ _-]", "", name.lower())
    by_plain_name = {known.replace("_", ""): key for known, key in special.items()}
    key = by_plain_name.get(_OTHER_NAMES.get(plain, plain))
    if key is None:
        raise settings.error(f"unknown key {name!r}; {suggestion(name, special)}")
    return key
