"""A connection to an MQTT broker that keeps itself up, and never delivers a message that it has dropped."""

import logging
import secrets
import socket
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from handcue.errors import HandcueError, import_extra
from handcue.outputs.action import seconds_left
from handcue.outputs.address import Address

_PATIENCE = 3.0  # seconds that a message waits for the connection, and then for the broker's receipt
_KEEPALIVE = 5  # seconds; the broker publishes the last will after one and a half times this
_FIRST_RETRY, _LONGEST_RETRY = 0.5, 3.0
_GOODBYE = 1.0  # seconds for the broker to hear that we left

_log = logging.getLogger(__name__)


class Connection:
    """`status` is the topic that says `offline` when it ends. `hear` gets topic, payload and retain flag."""

    def __init__(
        self, address: Address, status: str, topics: Sequence[str], hear: Callable[[str, bytes, bool], None]
    ) -> None:
        self.name = f"broker {address}"
        self._paho = import_extra("paho.mqtt.client", "mqtt")
        self._address, self._status, self._topics, self._hear = address, status, topics, hear
        # Under one name, a new session ends the old one, whose last will then cannot follow `online`.
        self._identity = f"handcue{secrets.token_hex(8)}"
        self._retained: dict[str, str] = {}
        self._retaining = threading.Lock()
        self._client: Any = None
        self._connected, self._lost, self._closed = (threading.Event() for _ in range(3))
        self._complaint: str | None = None
        self._thread = threading.Thread(target=self._keep_up, name="handcue mqtt", daemon=True)

    def open(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._lost.set()
        self._thread.join(_GOODBYE)  # connecting to a host that does not answer cannot be interrupted

    def retain(self, topic: str, payload: str) -> None:
        """Publish a state now, and again on every connection: a restarted broker may have forgotten it."""
        with self._retaining:
            changed, self._retained[topic] = self._retained.get(topic) != payload, payload
            if changed and self._connected.is_set():
                self._client.publish(topic, payload, retain=True)

    def publish(self, topic: str, payload: bytes, qos: int, deadline: float) -> None:
        # Half of the time is kept for the receipt.
        if not self._connected.wait(min(_PATIENCE, seconds_left(deadline) / 2)):
            raise HandcueError("not connected")
        client, patience = self._client, min(_PATIENCE, seconds_left(deadline))
        message = client.publish(topic, payload, qos=qos)
        if not message.rc:
            message.wait_for_publish(patience)
        if message.rc or not message.is_published():
            # At QoS 2 the broker holds a message until we confirm its receipt, so cutting the line drops it.
            if client is self._client:
                self._connected.clear()
            _cut(client)
            raise HandcueError("the broker did not confirm the message")

    def _keep_up(self) -> None:
        delay = _FIRST_RETRY
        while True:
            self._lost.clear()
            if self._closed.is_set():
                return
            delay = _FIRST_RETRY if self._session() else min(2 * delay, _LONGEST_RETRY)
            self._closed.wait(delay)

    def _session(self) -> bool:
        """Whether it connected. Each has a new client, since Paho would resend the last one's messages."""
        client = self._paho.Client(
            self._paho.CallbackAPIVersion.VERSION2, self._identity, reconnect_on_failure=False
        )
        if self._address.user is not None:
            client.username_pw_set(self._address.user, self._address.password)
        if self._address.scheme == "mqtts":
            client.tls_set()
        client.will_set(self._status, "offline", qos=1, retain=True)
        client.on_connect = self._on_connect
        client.on_disconnect = lambda *_: self._lost.set()
        client.on_message = lambda _client, _data, got: self._hear(got.topic, got.payload, got.retain)
        try:
            client.connect(self._address.host, self._address.port, _KEEPALIVE)
        except OSError, ValueError:
            self._complain("cannot connect")
            return False
        client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        client.loop_start()
        self._lost.wait()
        self._connected.clear()
        if self._closed.is_set():
            with suppress(RuntimeError):  # the connection is gone, and the last will says it instead
                client.publish(self._status, "offline", qos=1, retain=True).wait_for_publish(_GOODBYE)
        elif not self._complaint:
            self._complain("the connection was closed")
        client.disconnect()
        client.loop_stop()
        return client is self._client

    def _on_connect(self, client: Any, _data: Any, _flags: Any, reason: Any, _properties: Any) -> None:
        if reason.is_failure:
            self._complain(f"refused the connection: {reason}")
            self._lost.set()
            return
        if self._complaint:
            _log.warning("%s: connected", self.name)
        self._complaint = None
        client.subscribe([(topic, 1) for topic in self._topics])
        with self._retaining:
            for topic, payload in self._retained.items():
                client.publish(topic, payload, retain=True)
            self._client = client
            self._connected.set()

    def _complain(self, cause: str) -> None:
        """Log a cause once, not at every retry."""
        if cause != self._complaint:
            _log.warning("%s: %s; retrying", self.name, cause)
        self._complaint = cause


def _cut(client: Any) -> None:
    with suppress(OSError):
        if line := client.socket():
            line.shutdown(socket.SHUT_RDWR)
