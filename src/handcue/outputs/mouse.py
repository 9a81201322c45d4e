"""Moving the mouse and pressing its buttons."""

import ctypes
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from handcue.errors import import_extra
from handcue.outputs.keys import DESKTOP, import_pynput
from handcue.spotting.event import Event


class MouseMove:
    name = "mouse"
    destination: object = DESKTOP

    def __init__(self) -> None:
        _, _, self._move_to = _open_mouse()

    def run(self, event: Event, deadline: float) -> None:
        if event.screen_x is not None and event.screen_y is not None:
            self._move_to(event.screen_x, event.screen_y)


class Click:
    destination: object = DESKTOP

    def __init__(self, buttons: Sequence[str]) -> None:
        self._mouse, known, _ = _open_mouse()
        self._buttons = [known[button] for button in buttons]
        self.name = f"mouse {', '.join(buttons)}"

    def run(self, event: Event, deadline: float) -> None:
        for button in self._buttons:
            self._mouse.press(button)
            self._mouse.release(button)

    @contextmanager
    def held(self) -> Iterator[None]:
        with ExitStack() as releases:
            for button in self._buttons:
                self._mouse.press(button)
                releases.callback(self._mouse.release, button)
            yield


def _open_mouse() -> tuple[Any, dict[str, Any], Callable[[float, float], None]]:
    """This system's mouse, its buttons by name, and the way to move it to fractions of the screen."""
    if sys.platform not in ("darwin", "win32"):
        x11 = import_extra("handcue.outputs.x11", "keys")
        return (mouse := x11.Mouse()), x11.BUTTONS, mouse.move_to
    pynput = import_pynput("mouse")
    mouse = pynput.Controller()

    def move_to(x: float, y: float) -> None:
        width, height = _screen_size()
        mouse.position = round(x * (width - 1)), round(y * (height - 1))

    return mouse, pynput.Button.__members__, move_to


def _screen_size() -> tuple[int, int]:
    """Of the main screen. pynput does not tell it."""
    if sys.platform == "win32":
        return ctypes.windll.user32.GetSystemMetrics(0), ctypes.windll.user32.GetSystemMetrics(1)
    quartz = import_extra("Quartz", "keys")
    screen = quartz.CGMainDisplayID()
    return quartz.CGDisplayPixelsWide(screen), quartz.CGDisplayPixelsHigh(screen)
