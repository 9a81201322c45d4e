"""What is published to an MQTT broker: each camera's events and states, and the rules' own messages."""

import json
import logging
import re
from collections.abc import Mapping, Sequence
from urllib.parse import quote

from handcue.errors import HandcueError
from handcue.outputs.address import read_address
from handcue.outputs.connection import Connection
from handcue.outputs.discovery import entities
from handcue.outputs.settings import MqttSettings, RuleSettings
from handcue.outputs.template import Payload, checked, fill
from handcue.spotting.event import Event

_NOT_IN_TOPICS = r"+#\x00-\x1f\x7f-\x9f"
_SWITCH = {b"ON": True, b"TRUE": True, b"1": True, b"OFF": False, b"FALSE": False, b"0": False}

_log = logging.getLogger(__name__)


class Broker:
    """As an action, it publishes an event to `<topic>/event`, or `<topic>/<camera>/event`."""

    def __init__(self, settings: MqttSettings, gestures: Mapping[str | None, Sequence[str]]) -> None:
        address = read_address("url", settings.url, {"mqtt": 1883, "mqtts": 8883})
        base = _topic("topic", settings.topic).rstrip("/")
        prefix = _topic("discovery_prefix", settings.discovery_prefix)
        self._qos = settings.qos
        self._bases = {camera: f"{base}/{camera}" if camera else base for camera in gestures}
        self._switches = {f"{own}/enabled/set": camera for camera, own in self._bases.items()}
        self._enabled: dict[str | None, bool] = {}  # for the cameras whose switch has been set
        self._connection = Connection(address, f"{base}/status", list(self._switches), self._hear)
        self.name = self._connection.name
        self.destination: object = self
        for camera, own in self._bases.items():
            statuses = list(dict.fromkeys([f"{base}/status", f"{own}/status"]))
            found = entities(prefix, own, statuses, gestures[camera]) if settings.discovery else {}
            retained = found | {f"{own}/enabled": "ON"} | dict.fromkeys(statuses, "online")
            for topic, payload in retained.items():
                self._connection.retain(topic, payload)

    def connect(self) -> None:
        self._connection.open()

    def disconnect(self) -> None:
        self._connection.close()

    def run(self, event: Event, deadline: float) -> None:
        payload = json.dumps({"event_type": event.label, **event.to_json()}).encode()
        self.publish(f"{self._bases[event.camera]}/event", payload, deadline)

    def publish(self, topic: str, payload: bytes, deadline: float) -> None:
        self._connection.publish(topic, payload, self._qos, deadline)

    def set_available(self, camera: str | None, available: bool) -> None:
        self._connection.retain(f"{self._bases[camera]}/status", "online" if available else "offline")

    def set_awake(self, camera: str | None, awake: bool) -> None:
        self._connection.retain(f"{self._bases[camera]}/awake", "ON" if awake else "OFF")

    def is_enabled(self, camera: str | None) -> bool:
        return self._enabled.get(camera, True)

    def _hear(self, topic: str, payload: bytes, retained: bool) -> None:
        camera, enabled = self._switches[topic], _SWITCH.get(payload.strip().upper())
        if enabled is None:
            _log.warning("%s: %s takes ON or OFF", self.name, topic)
        elif not (retained and camera in self._enabled):  # on reconnecting, what was retained is old news
            self._enabled[camera] = enabled
            self._connection.retain(f"{self._bases[camera]}/enabled", "ON" if enabled else "OFF")


class Message:
    """A rule's own message, such as a command to a lamp."""

    def __init__(self, rule: RuleSettings, broker: Broker | None) -> None:
        if broker is None:
            raise HandcueError("publish needs an [mqtt] table with the broker's url")
        self._broker = broker
        self._topic = checked(_topic("publish", rule.publish or ""))
        self._payload = Payload(rule.payload)
        self.name = f"publish {self._topic} on {broker.name}"
        self.destination = broker.destination

    def run(self, event: Event, deadline: float) -> None:
        self._broker.publish(fill(self._topic, event, _one_level), self._payload.render(event), deadline)


def _topic(name: str, topic: str) -> str:
    if not topic or re.search(f"[{_NOT_IN_TOPICS}]", topic):
        raise HandcueError(f"{name} must be an MQTT topic, without the wildcards + and #")
    return topic


def _one_level(text: str) -> str:
    return re.sub(f"[/%${_NOT_IN_TOPICS}]", lambda match: quote(match[0], safe=""), text)
