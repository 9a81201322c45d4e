"""Mosquitto on loopback, and a client that hears all of it. The service's benchmark uses them too."""

import getpass
import shutil
import socket
import subprocess
import threading
import time
from contextlib import suppress

MOSQUITTO = shutil.which("mosquitto") or shutil.which("mosquitto", path="/usr/sbin:/usr/local/sbin")
USER, PASSWORD = "me", "open sesame"


class Mosquitto:
    """`heard` lists every (topic, payload), and `times` when. `states` has each topic's last."""

    def __init__(self, folder, port):
        self.port, self.url = port, f"mqtt://{USER}:{PASSWORD.replace(' ', '%20')}@127.0.0.1:{port}"
        self.heard, self.times, self.states, self.process = [], [], {}, None
        passwords, self._configuration = folder / "passwords", folder / "mosquitto.conf"
        subprocess.run(["mosquitto_passwd", "-c", "-b", passwords, USER, PASSWORD], check=True)
        self._configuration.write_text(
            f"listener {port} 127.0.0.1\npassword_file {passwords}\nuser {getpass.getuser()}\n"
        )

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        import paho.mqtt.client as paho

        self.process = subprocess.Popen([MOSQUITTO, "-c", self._configuration], stderr=subprocess.DEVNULL)
        while self.process.poll() is None and not self._listens():
            time.sleep(0.01)
        subscribed = threading.Event()
        self.client = paho.Client(paho.CallbackAPIVersion.VERSION2, reconnect_on_failure=False)
        self.client.username_pw_set(USER, PASSWORD)
        self.client.on_message = self._hear
        self.client.on_subscribe = lambda *_: subscribed.set()
        self.client.connect("127.0.0.1", self.port)
        self.client.subscribe("#")
        self.client.loop_start()
        assert subscribed.wait(60)

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.states.clear()
        with suppress(AttributeError):  # Paho trips if its thread ends at this very moment
            self.client.loop_stop()

    def said(self, topic):
        return [payload for each, payload in self.heard if each == topic]

    def _hear(self, _client, _data, message):
        self.times.append(time.time())
        self.heard.append((message.topic, message.payload.decode()))
        self.states[message.topic] = message.payload.decode()

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
