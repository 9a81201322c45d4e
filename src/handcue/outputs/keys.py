"""Pressing keys in whichever window has the focus."""

import re
from typing import Any

from handcue.errors import import_extra
from handcue.outputs.settings import Settings, suggestion
from handcue.spotting.event import Event

_OTHER_NAMES = {"control": "ctrl", "escape": "esc", "return": "enter", "win": "cmd", "super": "cmd"}


class KeyPress:
    """One combination such as `ctrl+shift+t`, or a list of them in turn."""

    destination: object = "keyboard"

    def __init__(self, settings: Settings) -> None:
        combinations = settings.words("key")
        try:
            keyboard = import_extra("pynput.keyboard", "keys")
        except ImportError as error:  # pynput connects to the desktop as it is imported
            raise settings.error("key presses need a desktop; on Linux, an X display in DISPLAY") from error
        self._combinations = [
            [
                _key(settings, name.strip(), keyboard.Key.__members__)
                for name in re.split(r"\+(?=.)", text.strip())
            ]
            for text in combinations
        ]
        self._keyboard = keyboard.Controller()
        self.name = f"key {', '.join(combinations)}"

    def run(self, event: Event) -> None:
        for *held, last in self._combinations:
            with self._keyboard.pressed(*held):
                self._keyboard.tap(last)


def _key(settings: Settings, name: str, special: dict[str, Any]) -> Any:
    if len(name) == 1:
        return name.lower()  # Ctrl+C, as menus print it, has no shift in it
    plain = re.sub(r"[ _-]", "", name.lower())
    by_plain_name = {known.replace("_", ""): key for known, key in special.items()}
    key = by_plain_name.get(_OTHER_NAMES.get(plain, plain))
    if key is None:
        raise settings.error(f"unknown key {name!r}; {suggestion(name, special)}")
    return key
