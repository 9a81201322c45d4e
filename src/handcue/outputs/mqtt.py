"""Publishing to an MQTT broker, where Home Assistant discovers the gestures as an event entity."""

import json
import logging
import re
import threading
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from handcue import __version__
from handcue.errors import HandcueError, import_extra
from handcue.outputs.address import read_address
from handcue.outputs.settings import Settings
from handcue.outputs.template import Payload, checked, fill
from handcue.spotting.event import Event

BROKER_SETTINGS = ("url", "topic", "discovery", "discovery_prefix")
_PATIENCE = 3.0  # seconds that a message waits for the connection, and then for the broker's receipt
_NOT_IN_TOPICS = r"+#\x00-\x1f\x7f-\x9f"

_log = logging.getLogger(__name__)


class Broker:
    """The connection, which keeps itself up. As an action, it publishes an event to `<topic>/event`."""

    def __init__(self, settings: Settings, gestures: Sequence[str]) -> None:
        self._address = address = read_address(settings, "url", {"mqtt": 1883, "mqtts": 8883})
        base = _topic(settings, "topic", "handcue").rstrip("/")
        self._events, self._status = f"{base}/event", f"{base}/status"
        self._retained = {self._status: "online"}
        if settings.get("discovery", bool, default=True):
            identity = re.sub(r"[^a-zA-Z0-9_-]", lambda match: f"_{ord(match[0]):x}", base)
            prefix = _topic(settings, "discovery_prefix", "homeassistant")
            self._retained[f"{prefix}/event/{identity}/config"] = json.dumps(
                {
                    "name": "Gesture",
                    "unique_id": f"{identity}_gesture",
                    "state_topic": self._events,
                    "availability_topic": self._status,
                    "event_types": list(gestures),
                    "device": {"identifiers": [identity], "name": base, "sw_version": __version__},
                }
            )
        self.name = f"broker {address}"
        self.destination: object = self
        self._connected = threading.Event()
        self._complaint: str | None = None

        paho = import_extra("paho.mqtt.client", "mqtt")
        self._client = client = paho.Client(paho.CallbackAPIVersion.VERSION2)
        if address.user is not None:
            client.username_pw_set(address.user, address.password)
        if address.scheme == "mqtts":
            client.tls_set()
        client.will_set(self._status, "offline", qos=1, retain=True)
        client.reconnect_delay_set(1, 8)
        client.on_connect = self._on_connect
        client.on_connect_fail = lambda *_: self._complain("cannot connect")
        client.on_disconnect = self._on_disconnect

    def connect(self) -> None:
        self._client.connect_async(self._address.host, self._address.port)
        self._client.loop_start()

    def disconnect(self) -> None:
        self._client.on_disconnect = None
        if self._connected.is_set():
            try:
                self.publish(self._status, b"offline", retain=True)
            except HandcueError as error:
                _log.warning("%s: %s", self.name, error)
        self._client.disconnect()
        self._client.loop_stop()

    def run(self, event: Event) -> None:
        self.publish(self._events, json.dumps({"event_type": event.label, **event.to_json()}).encode())

    def publish(self, topic: str, payload: bytes, retain: bool = False) -> None:
        # Paho would keep the message for as long as the broker is down, and switch a light hours late.
        if not self._connected.wait(_PATIENCE):
            raise HandcueError("not connected")
        message = self._client.publish(topic, payload, qos=1, retain=retain)
        if not message.rc:
            message.wait_for_publish(_PATIENCE)
        if message.rc or not message.is_published():
            raise HandcueError("the broker did not confirm the message")

    def _on_connect(self, client: Any, _data: Any, _flags: Any, reason: Any, _properties: Any) -> None:
        if reason.is_failure:
            self._complain(f"refused the connection: {reason}")
            return
        if self._complaint:
            _log.warning("%s: connected", self.name)
        self._complaint = None
        for topic, payload in self._retained.items():  # a restarted broker may have forgotten them
            client.publish(topic, payload, qos=1, retain=True)
        self._connected.set()

    def _on_disconnect(self, *_: Any) -> None:
        self._connected.clear()
        if not self._complaint:
            self._complain("the connection was closed")

    def _complain(self, cause: str) -> None:
        """Log a cause once, not at every retry."""
        if cause != self._complaint:
            _log.warning("%s: %s; retrying", self.name, cause)
        self._complaint = cause


class Message:
    """A rule's own message, such as a command to a lamp."""

    def __init__(self, settings: Settings, broker: Broker | None) -> None:
        if broker is None:
            raise settings.error("publish needs an [mqtt] table with the broker's url")
        self._broker = broker
        self._topic = checked(settings, _topic(settings, "publish"))
        self._payload = Payload(settings)
        self.name = f"publish {self._topic} on {broker.name}"
        self.destination = broker.destination

    def run(self, event: Event) -> None:
        self._broker.publish(fill(self._topic, event, _one_level), self._payload.render(event))


def _topic(settings: Settings, name: str, default: str | None = None) -> str:
    topic = settings.get(name, str, default=default)
    if not topic or re.search(f"[{_NOT_IN_TOPICS}]", topic):
        raise settings.error(f"{name} must be an MQTT topic, without the wildcards + and #")
    return topic


def _one_level(text: str) -> str:
    return re.sub(f"[/%${_NOT_IN_TOPICS}]", lambda match: quote(match[0], safe=""), text)
