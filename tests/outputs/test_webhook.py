"""Webhooks, against an HTTP server on loopback."""

import base64
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from outputs.events import AWKWARD, event


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.received.append(self)
        if self.server.status is None:
            self.rfile.read()
            return
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    do_GET = do_PUT = do_POST

    def log_message(self, *_):
        """Keep the test's output quiet."""


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.received, server.status, server.host = [], 204, f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def fire(load, url, options="", label="left"):
    with load(f"[[on]]\ngesture = '*'\nwebhook = '{url}'\n{options}") as outputs:
        outputs.send(event(label))


def test_the_event_is_posted_as_json(load, server):
    fire(load, f"http://me:p%40ss@{server.host}/hook")
    (request,) = server.received
    assert (request.command, request.path) == ("POST", "/hook")
    assert json.loads(request.body) == event("left").to_json()
    assert request.headers["Content-Type"] == "application/json"
    assert base64.b64decode(request.headers["Authorization"].split()[1]) == b"me:p@ss"


@pytest.mark.parametrize("payload", ["{ say = ['{label}', 1] }", """'{"say": ["{label}", 1]}'"""])
def test_a_name_stays_text(load, server, payload):
    options = f"method = 'put'\nheaders = {{ X-Gesture = '{{label}}' }}\npayload = {payload}"
    fire(load, f"http://{server.host}/é/{{label}}?g={{label}}", options, AWKWARD)
    (request,) = server.received
    url = urlsplit(request.path)
    assert [unquote(part) for part in url.path.split("/")] == ["", "é", AWKWARD]
    assert parse_qs(url.query) == {"g": [AWKWARD]}
    assert unquote(request.headers["X-Gesture"]) == AWKWARD and "X-Y" not in request.headers
    assert (request.command, json.loads(request.body)) == ("PUT", {"say": [AWKWARD, 1]})


@pytest.mark.parametrize(("options", "body"), [("method = 'GET'", b""), ("payload = '{label}!'", b"left!")])
def test_other_bodies(load, server, options, body):
    fire(load, f"http://{server.host}", options)
    assert [request.body for request in server.received] == [body]


@pytest.mark.parametrize(("status", "cause"), [(500, "HTTP 500"), (302, "HTTP 302"), (None, "timed out")])
def test_failures_are_logged_without_secrets(load, server, caplog, status, cause):
    server.status = status
    fire(load, f"http://me:sesame@{server.host}/sesame?key=sesame", "" if status else "timeout = 0.2")
    assert f"webhook http://{server.host} failed for 'left': {cause}" in caplog.text
    assert "sesame" not in caplog.text and len(server.received) <= 1


def test_a_dead_server_is_logged(load, server, caplog):
    server.shutdown()
    server.server_close()
    fire(load, f"http://{server.host}")
    assert "refused" in caplog.text
