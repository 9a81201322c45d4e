"""A virtual X display with one window, which has the focus. The service's benchmark uses it too."""

import shutil
import subprocess
from contextlib import contextmanager

XVFB = shutil.which("Xvfb")
SCREEN = 200, 100


@contextmanager
def virtual_desktop():
    screen = ["-screen", "0", "{}x{}x24".format(*SCREEN)]
    command = [XVFB, "-displayfd", "1", "-nolisten", "tcp", "-noreset", *screen]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield Desktop(f":{int(server.stdout.readline())}")
        finally:
            server.terminate()


class Desktop:
    """Keys go by X's names, such as `Next` and `XF86_AudioPlay`."""

    def __init__(self, name):
        from Xlib import XK, X
        from Xlib.display import Display

        XK.load_keysym_group("xf86")
        self.name, self._display, self._events = name, Display(name), []
        self._symbol = XK.string_to_keysym
        mask = X.KeyPressMask | X.ButtonPressMask | X.ButtonReleaseMask
        self._root = self._display.screen().root
        window = self._root.create_window(0, 0, *SCREEN, 0, X.CopyFromParent, event_mask=mask)
        window.map()
        window.set_input_focus(X.RevertToParent, X.CurrentTime)
        self._display.change_keyboard_control(auto_repeat_mode=X.AutoRepeatModeOff)
        self._display.sync()

    def forget(self):
        self._received().clear()

    def typed(self):
        """The keysym of each key that was pressed, and whether Ctrl was down."""
        from Xlib import X

        return [
            (
                self._display.get_keyboard_mapping(key.detail, 1)[0][key.state & X.ShiftMask],
                bool(key.state & 4),
            )
            for key in self._received()
            if key.type == X.KeyPress
        ]

    def count(self, name):
        return [symbol for symbol, _ in self.typed()].count(self._symbol(name))

    def is_down(self, name):
        byte, bit = divmod(self._display.keysym_to_keycode(self._symbol(name)), 8)
        return bool(self._display.query_keymap()[byte] >> bit & 1)

    def clicks(self):
        """(whether it went down, button, x, y)"""
        from Xlib import X

        buttons = (each for each in self._received() if each.type in (X.ButtonPress, X.ButtonRelease))
        return [(each.type == X.ButtonPress, each.detail, each.root_x, each.root_y) for each in buttons]

    def _received(self):
        self._display.sync()
        while self._display.pending_events():
            self._events.append(self._display.next_event())
        return self._events
