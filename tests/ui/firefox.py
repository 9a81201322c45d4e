"""An unmodified Firefox, driven by WebDriver BiDi. Playwright needs its own build or a newer protocol."""

import itertools
import json
import shutil
import subprocess
from contextlib import contextmanager, suppress

from ui.harness import PATIENCE, wait_for

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
ENTER = "\ue007"
_PREFERENCES = {"media.navigator.streams.fake": True, "media.navigator.permission.disabled": True}


class Tab:
    def __init__(self, socket):
        self.errors = []
        self._socket, self._numbers = socket, itertools.count()
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.getTree")["contexts"][0]["context"]

    def send(self, method, **parameters):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (answer := json.loads(self._socket.recv(PATIENCE))).get("id") != number:
            # Firefox also logs a WebSocket that the page closed before it was open.
            if answer["params"]["level"] == "error" and "ws://" not in answer["params"]["text"]:
                self.errors.append(answer["params"]["text"])
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, expression):
        target = {"context": self.context}
        answer = self.send("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert answer["type"] == "success", answer
        return answer["result"]

    def texts(self, selector):
        """Of the elements that are shown."""
        shown = f"[...document.querySelectorAll({json.dumps(selector)})].filter((e) => e.checkVisibility())"
        return [each["value"] for each in self.evaluate(f"{shown}.map((e) => e.textContent)")["value"]]

    def element(self, selector):
        wait_for(lambda: self.texts(selector))
        found = f"document.querySelector({json.dumps(selector)})"
        self.evaluate(f"{found}.scrollIntoView({{ block: 'nearest' }})")
        return {"sharedId": self.evaluate(found)["sharedId"]}

    def click(self, selector):
        origin = {"type": "element", "element": self.element(selector)}
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.act("pointer", [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}, *press])

    def type(self, text):
        self.act("key", [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")])

    def act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])


@contextmanager
def firefox(profile):
    """Yield a tab. The camera is allowed, and shows a test picture."""
    from websockets.sync.client import connect

    profile.mkdir()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in _PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))

    def address():
        with suppress(OSError, ValueError):
            return "ws://{ws_host}:{ws_port}/session".format(
                **json.loads((profile / "WebDriverBiDiServer.json").read_text())
            )

    command = [FIREFOX, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            with connect(
                wait_for(address), open_timeout=PATIENCE, max_size=None, ping_interval=None
            ) as socket:
                yield Tab(socket)
        finally:
            process.terminate()
