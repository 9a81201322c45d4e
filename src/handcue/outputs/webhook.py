"""One HTTP request for each event. Redirects are not followed: they would carry its headers elsewhere."""

import base64
import http.client
import re
import string
from contextlib import closing
from functools import partial
from urllib.parse import quote

from handcue.errors import HandcueError
from handcue.outputs.action import seconds_left
from handcue.outputs.address import read_address
from handcue.outputs.settings import RuleSettings
from handcue.outputs.template import Payload, checked, fill
from handcue.spotting.event import Event

_escape = partial(quote, safe="")


class Webhook:
    def __init__(self, rule: RuleSettings) -> None:
        self._address = address = read_address("webhook", rule.webhook or "", {"http": 80, "https": 443})
        self._target = quote(checked(address.target), safe=string.punctuation)
        self._method = rule.method
        self._payload = None if self._method == "GET" else Payload(rule.payload)
        self._timeout = rule.timeout
        self._headers = {}
        if self._payload:
            kind = "application/json" if self._payload.is_json else "text/plain; charset=utf-8"
            self._headers["Content-Type"] = kind
        if address.user is not None:
            login = base64.b64encode(f"{address.user}:{address.password}".encode()).decode()
            self._headers["Authorization"] = f"Basic {login}"
        for name, value in rule.headers.items():
            if not (re.fullmatch(r"[\w-]+", name, re.ASCII) and re.fullmatch(r"[ -~]*", str(value))):
                raise HandcueError(f"header {name!r} must be one line of ASCII, under a plain name")
            self._headers[name.title()] = checked(str(value))
        self.name = f"webhook {address}"
        self.destination: object = (address.host, address.port)

    def run(self, event: Event, deadline: float) -> None:
        secure = self._address.scheme == "https"
        connect = http.client.HTTPSConnection if secure else http.client.HTTPConnection
        headers = {name: fill(value, event, _escape) for name, value in self._headers.items()}
        body = self._payload.render(event) if self._payload else None
        patience = min(self._timeout, seconds_left(deadline))
        try:
            with closing(connect(self._address.host, self._address.port, timeout=patience)) as server:
                server.connect()
                seconds_left(deadline)  # looking up a name has no timeout
                server.sock.settimeout(self._timeout)
                server.request(self._method, fill(self._target, event, _escape), body, headers)
                with server.getresponse() as response:
                    if response.status >= 300:
                        raise HandcueError(f"HTTP {response.status} {response.reason}")
        except http.client.HTTPException as error:
            raise HandcueError(f"no valid HTTP answer ({type(error).__name__})") from None
