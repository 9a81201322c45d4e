"""MQTT, against mosquitto on loopback."""

import json
import signal
from pathlib import Path
from urllib.parse import unquote

from outputs.events import AWKWARD, GESTURES, event, held, moved
from support.processes import posix_only
from support.servers import wait_until

from handcue import Event
from handcue.outputs import connection

LIGHTS = Path(__file__).parents[2] / "examples" / "lights.toml"
LAMP = "zigbee2mqtt/lamp/set"


def wait_for_state(broker, topic, state):
    wait_until(lambda: broker.states.get(f"handcue/{topic}") == state)


def test_home_assistant_can_discover_and_follow_the_gestures(load, broker):
    with broker:
        with load(f"[mqtt]\nurl = '{broker.url}'") as outputs:
            for each in [event("left"), *held("up", 2, 3), *moved("gap", [0, 1])]:
                outputs.send(each)
        wait_until(lambda: "offline" in broker.said("handcue/status"))
    (entity,) = map(json.loads, broker.said("homeassistant/event/handcue/config"))
    assert entity["event_types"] == GESTURES
    left, up = map(json.loads, broker.said(entity["state_topic"]))
    assert left == {"event_type": "left", **event("left").to_json()} and up["event_type"] == "up"
    assert broker.said(entity["availability_topic"]) == ["online", "offline"]


def test_a_name_stays_one_topic_level(load, broker):
    text = f"[mqtt]\nurl = '{broker.url}'\ndiscovery = false\n"
    with broker:
        with load(text + "[[on]]\ngesture = '*'\npublish = 'room/{label}'\npayload = '{label}'") as outputs:
            outputs.send(event(AWKWARD))
        wait_for_state(broker, "status", "offline")
    ((topic, payload),) = [message for message in broker.heard if not message[0].startswith("handcue/")]
    assert [unquote(level) for level in topic.split("/")] == ["room", AWKWARD]
    assert payload == AWKWARD


def test_a_value_is_a_number_and_the_wake_state_is_retained(load, broker):
    rule = "[[on]]\ncontrol = 'dial'\nrange = [0, 200]\npublish = 'lamp'\npayload = { level = '{value}' }"
    with broker, load(f"[mqtt]\nurl = '{broker.url}'\n{rule}") as outputs:
        for each in [Event("wake", 0, 0, 0, 1, kind="state"), *moved("dial", [0, 10, 30])]:
            outputs.send(each)
        wait_until(lambda: len(broker.said("lamp")) == 2)
        wait_for_state(broker, "awake", "ON")
    assert broker.said("lamp") == ['{"level": 100}', '{"level": 150}']


def test_the_switch_silences_it_and_lets_go_of_keys(load, broker, desktop):
    rule = "[[on]]\ngesture = 'up'\nkey = 'w'\nwhen = 'held'"
    start, hold, *_ = held("up", 0, 1)
    with broker, load(f"[mqtt]\nurl = '{broker.url}'\n{rule}") as outputs:
        wait_for_state(broker, "enabled", "ON")
        switch = json.loads(broker.states["homeassistant/switch/handcue/config"])["command_topic"]
        outputs.send(start)
        wait_until(lambda: desktop.is_down("w"))
        broker.client.publish(switch, "OFF")
        wait_for_state(broker, "enabled", "OFF")
        outputs.send(hold)
        outputs.send(event("left"))
        wait_until(lambda: not desktop.is_down("w"))
        broker.client.publish(switch, "on")
        wait_for_state(broker, "enabled", "ON")
        outputs.send(event("right"))
        wait_until(lambda: "right" in broker.states.get("handcue/event", ""))
    assert [json.loads(each)["label"] for each in broker.said("handcue/event")] == ["up", "right"]


def fail_then_succeed(outputs, broker, caplog, monkeypatch, revive):
    """`down` is sent while the broker is away, and `up` when it is back. Only `up` may arrive."""
    with monkeypatch.context() as patch:
        patch.setattr(connection, "_PATIENCE", 0.05)
        outputs.send(event("down"))
        wait_until(lambda: caplog.text.count("failed for 'down'") == 2)
    caplog.clear()
    revive()
    wait_until(lambda: ": connected" in caplog.text)
    outputs.send(event("up"))
    wait_until(lambda: '"ON"' in broker.states.get(LAMP, ""))
    assert broker.said(LAMP) == ['{"state": "ON"}'] and len(broker.said("handcue/event")) == 1
    assert broker.states["handcue/status"] == "online"


def test_the_lights_example_across_a_restart(load, broker, caplog, monkeypatch):
    with broker, load(LIGHTS.read_text().replace("mqtt://localhost:1883", broker.url)) as outputs:
        wait_for_state(broker, "status", "online")
        broker.kill()
        fail_then_succeed(outputs, broker, caplog, monkeypatch, broker.start)
        assert "homeassistant/event/handcue/config" in broker.states


@posix_only
def test_what_a_frozen_broker_did_not_confirm_is_never_delivered(load, broker, caplog, monkeypatch):
    with broker, load(LIGHTS.read_text().replace("mqtt://localhost:1883", broker.url)) as outputs:
        wait_for_state(broker, "status", "online")
        broker.process.send_signal(signal.SIGSTOP)
        fail_then_succeed(
            outputs, broker, caplog, monkeypatch, lambda: broker.process.send_signal(signal.SIGCONT)
        )


def test_a_wrong_password_is_reported_but_not_shown(load, broker, caplog):
    with broker, load(f"[mqtt]\nurl = '{broker.url.replace('open', 'shut')}'"):
        wait_until(lambda: "refused the connection: Not authorized" in caplog.text)
    assert "sesame" not in caplog.text
