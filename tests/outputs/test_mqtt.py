"""MQTT, against mosquitto on loopback."""

import getpass
import json
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

import pytest
from outputs.events import AWKWARD, GESTURES, event
from support.servers import free_port, wait_until

from handcue.outputs import mqtt

paho = pytest.importorskip("paho.mqtt.client")
MOSQUITTO = shutil.which("mosquitto") or shutil.which("mosquitto", path="/usr/sbin:/usr/local/sbin")
pytestmark = pytest.mark.skipif(not MOSQUITTO, reason="mosquitto is not installed")


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def broker(tmp_path, port):
    """Inside `with broker() as heard`, mosquitto runs and `heard` collects every (topic, payload)."""
    passwords, configuration = tmp_path / "passwords", tmp_path / "mosquitto.conf"
    subprocess.run(["mosquitto_passwd", "-c", "-b", passwords, "me", "open sesame"], check=True)
    configuration.write_text(
        f"listener {port} 127.0.0.1\npassword_file {passwords}\nuser {getpass.getuser()}\n"
    )

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    @contextmanager
    def running():
        heard, subscribed = [], []
        client = paho.Client(paho.CallbackAPIVersion.VERSION2)
        client.username_pw_set("me", "open sesame")
        client.on_message = lambda _client, _data, message: heard.append((message.topic, message.payload))
        client.on_subscribe = lambda *_: subscribed.append(True)
        with subprocess.Popen([MOSQUITTO, "-c", configuration], stderr=subprocess.DEVNULL) as process:
            try:
                wait_until(listening)
                client.connect("127.0.0.1", port)
                client.subscribe("#")
                client.loop_start()
                wait_until(lambda: subscribed)
                yield heard
            finally:
                client.disconnect()
                client.loop_stop()
                process.terminate()

    return running


def url(port, password="open%20sesame"):
    return f"mqtt://me:{password}@127.0.0.1:{port}"


def test_home_assistant_can_discover_and_follow_the_gestures(load, broker, port):
    with broker() as heard:
        with load(f"[mqtt]\nurl = '{url(port)}'") as outputs:
            outputs.send(event("left"))
        wait_until(lambda: ("handcue/status", b"offline") in heard)
    entity = json.loads(dict(heard)["homeassistant/event/handcue/config"])
    assert entity["event_types"] == GESTURES
    assert json.loads(dict(heard)[entity["state_topic"]]) == {"event_type": "left", **event("left").to_json()}
    assert [state for topic, state in heard if topic == entity["availability_topic"]] == [
        b"online",
        b"offline",
    ]


def test_a_name_stays_one_topic_level(load, broker, port):
    text = f"[mqtt]\nurl = '{url(port)}'\ndiscovery = false\n"
    with broker() as heard:
        with load(text + "[[on]]\ngesture = '*'\npublish = 'room/{label}'\npayload = '{label}'") as outputs:
            outputs.send(event(AWKWARD))
        wait_until(lambda: ("handcue/status", b"offline") in heard)
    ((topic, payload),) = [message for message in heard if not message[0].startswith("handcue/")]
    assert [unquote(level) for level in topic.split("/")] == ["room", AWKWARD]
    assert payload.decode() == AWKWARD


def test_the_lights_example_across_a_restart(load, broker, port, caplog, monkeypatch):
    example = (Path(__file__).parents[2] / "examples" / "lights.toml").read_text()
    outputs = load(example.replace("mqtt://localhost:1883", url(port)))
    with outputs:
        with broker() as heard:
            wait_until(lambda: ("handcue/status", b"online") in heard)
        wait_until(lambda: "was closed" in caplog.text)
        with monkeypatch.context() as patch:
            patch.setattr(mqtt, "_PATIENCE", 0.01)
            outputs.send(event("down"))
            wait_until(lambda: caplog.text.count("failed for 'down': not connected") == 2)
        with broker() as heard:
            wait_until(lambda: "homeassistant/event/handcue/config" in dict(heard))
            outputs.send(event("up"))
            wait_until(lambda: "zigbee2mqtt/lamp/set" in dict(heard))
    assert [json.loads(body) for topic, body in heard if "lamp" in topic] == [{"state": "ON"}]
    assert "sesame" not in caplog.text


def test_a_wrong_password_is_reported_but_not_shown(load, broker, port, caplog):
    with broker(), load(f"[mqtt]\nurl = '{url(port, 'sesame')}'"):
        wait_until(lambda: "refused the connection: Not authorized" in caplog.text)
    assert "sesame" not in caplog.text
