"""A keyboard and mouse on an X display, with the key names and methods that pynput has on other systems.

On Linux pynput requires evdev, which cannot be installed without a C compiler.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from Xlib import XK, X
from Xlib.display import Display
from Xlib.error import DisplayError
from Xlib.ext import xtest

from handcue.errors import HandcueError

_MODIFIERS = {"alt": "Alt", "cmd": "Super", "ctrl": "Control", "shift": "Shift"}
_ALIKE = "Caps_Lock Delete Down End Home Insert Left Menu Num_Lock Page_Down Page_Up Pause Right Scroll_Lock"
_NAMES = {
    **{name.lower(): name for name in [*_ALIKE.split(), "space", "Tab", "Up"]},
    **{f"f{number}": f"F{number}" for number in range(1, 21)},
    **{ours: f"{theirs}_L" for ours, theirs in _MODIFIERS.items()},
    **{f"{ours}_{side}": f"{theirs}_{side.upper()}" for ours, theirs in _MODIFIERS.items() for side in "lr"},
    "alt_gr": "Mode_switch",
    "backspace": "BackSpace",
    "enter": "Return",
    "esc": "Escape",
    "print_screen": "Print",
    "media_play_pause": "XF86_AudioPlay",
    "media_next": "XF86_AudioNext",
    "media_previous": "XF86_AudioPrev",
    "media_volume_up": "XF86_AudioRaiseVolume",
    "media_volume_down": "XF86_AudioLowerVolume",
    "media_volume_mute": "XF86_AudioMute",
}
XK.load_keysym_group("xf86")
KEYS = {ours: XK.string_to_keysym(theirs) for ours, theirs in _NAMES.items()}
BUTTONS = {"left": 1, "middle": 2, "right": 3}
_UNICODE = 0x01000000  # added to a code point beyond Latin-1, it gives the keysym


class _Device:
    def __init__(self) -> None:
        try:
            self._display = Display()
        except (DisplayError, OSError) as error:
            raise HandcueError(
                "keys and the mouse need a desktop; on Linux, an X display in DISPLAY"
            ) from error

    def _send(self, kind: int, code: int = 0, **place: int) -> None:
        xtest.fake_input(self._display, kind, code, **place)
        self._display.sync()


class Mouse(_Device):
    """A button is a number from `BUTTONS`."""

    def move_to(self, x: float, y: float) -> None:
        """In fractions of the screen."""
        screen = self._display.screen().root.get_geometry()
        self._send(X.MotionNotify, x=round(x * (screen.width - 1)), y=round(y * (screen.height - 1)))

    def press(self, button: int) -> None:
        self._send(X.ButtonPress, button)

    def release(self, button: int) -> None:
        self._send(X.ButtonRelease, button)


class Keyboard(_Device):
    """A key is a character, or a keysym from `KEYS`."""

    @contextmanager
    def pressed(self, *keys: str | int) -> Iterator[None]:
        with ExitStack() as releases:
            for code in [code for key in keys for code in self._codes(key)]:
                self._send(X.KeyPress, code)
                releases.callback(self._send, X.KeyRelease, code)
            yield

    def tap(self, key: str | int) -> None:
        with self.pressed(key):
            pass

    def _codes(self, key: str | int) -> list[int]:
        """The physical keys to hold down, in the layout as it is now."""
        symbol = key if isinstance(key, int) else ord(key) + _UNICODE * (ord(key) > 0xFF)
        first, last = self._display.display.info.min_keycode, self._display.display.info.max_keycode
        layout = dict(enumerate(self._display.get_keyboard_mapping(first, last - first + 1), first))
        for level, modifiers in enumerate([[], [self._display.keysym_to_keycode(KEYS["shift"])]]):
            for code, symbols in layout.items():
                if symbols[level] == symbol:
                    return [*modifiers, code]
        # The layout lacks it, so an unused key gets it. That stays: a window may read the layout later.
        spare = next((code for code, symbols in layout.items() if not any(symbols)), None)
        if spare is None:
            raise HandcueError("the keyboard layout has neither this key nor room for it")
        self._display.change_keyboard_mapping(spare, [(symbol, symbol)])
        return [spare]
