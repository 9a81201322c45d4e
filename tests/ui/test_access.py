import shutil
import socket
import ssl
import subprocess
import sys

import pytest

pytest.importorskip("fastapi")
import httpx2
from fastapi import WebSocketDisconnect
from fastapi.testclient import TestClient
from ui.harness import PATIENCE, server

from handcue.errors import HandcueError
from handcue.ui.app import create_app
from handcue.ui.server import Server

HOME = "127.0.0.1:8377"
TOKEN = "a-token-for-this-test"
FOREIGN = [
    {"origin": "https://other.example"},
    {"origin": "http://127.0.0.1:3000"},
    {"origin": "null"},
    {"sec-fetch-site": "cross-site"},
    {"sec-fetch-site": "same-site"},
    {"host": "other.example:8377", "origin": "http://other.example:8377"},
    {"host": "127.0.0.1.other.example"},
    {"host": "["},
]


def client_of(folder, token=None):
    return TestClient(create_app(folder, token), base_url=f"http://{HOME}")


@pytest.mark.parametrize("headers", FOREIGN, ids=str)
def test_another_site_can_neither_read_nor_change(tmp_path, headers):
    client = client_of(tmp_path)
    for path in ("/api/state", "/api/model", "/api/takes/any/video", "/main.js"):
        assert client.get(path, headers=headers).status_code == 403
    assert client.post("/api/gestures?name=wave", headers=headers).status_code == 403
    for path in ("state", "live"):
        with (
            pytest.raises(WebSocketDisconnect),
            client.websocket_connect(f"ws://{HOME}/api/{path}", headers=dict(headers)),
        ):
            pass
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("host", [HOME, "localhost:9000", "[::1]:8377"])
def test_the_page_itself_is_let_in(tmp_path, host):
    client, headers = client_of(tmp_path), {"host": host, "origin": f"http://{host}"}
    assert client.post("/api/gestures?name=wave", headers=headers).json() == {"name": "wave"}
    with client.websocket_connect(f"ws://{HOME}/api/state", headers=headers) as states:
        assert states.receive_json()["gestures"] == [{"name": "wave", "takes": []}]


def test_a_link_opens_the_page_but_no_site_can_frame_it(tmp_path):
    page = client_of(tmp_path).get("/", headers={"sec-fetch-site": "cross-site"})
    assert page.status_code == 200
    assert "frame-ancestors 'none'" in page.headers["content-security-policy"]
    assert page.headers["cross-origin-resource-policy"] == "same-origin"


def test_a_token_is_needed_everywhere_once_set(tmp_path):
    client = client_of(tmp_path, TOKEN)
    for path in ("/", "/?token=wröng", "/api/state", f"/api/state?token={TOKEN}"):
        assert client.get(path).status_code == 401
    with pytest.raises(WebSocketDisconnect), client.websocket_connect(f"ws://{HOME}/api/state"):
        pass
    assert client.get("/api/state", headers={"authorization": f"Bearer {TOKEN}"}).status_code == 200

    assert client.get(f"/?token={TOKEN}").url == f"http://{HOME}/"
    assert client.get("/api/state").status_code == 200
    assert client.get("/api/state", headers={"origin": "https://other.example"}).status_code == 403


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"host": "0.0.0.0"}, "needs --certificate"),
        ({"host": "", "token": TOKEN}, "needs --certificate"),
        ({"token": "short"}, "16 or more"),
        ({"certificate": "missing.pem"}, "missing.pem: No such file"),
        ({"certificate": __file__}, "not a PEM certificate"),
        ({"key": "key.pem"}, "--key needs --certificate"),
    ],
)
def test_unsafe_settings_are_refused_before_listening(tmp_path, monkeypatch, options, message):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("it listened"))
    with pytest.raises(HandcueError, match=message):
        Server(tmp_path, **options)


def test_a_busy_port_is_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [sys.executable, "-m", "handcue", "ui", tmp_path, "--port", str(taken.getsockname()[1])]
        result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert result.returncode == 1
    assert result.stderr.count("\n") == 1 and "the port is in use" in result.stderr


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_https_with_a_token(tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    making = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=handcue -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*making.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    trust = ssl.create_default_context(cafile=certificate)
    with (
        server(tmp_path / "data", "--certificate", certificate, "--key", key, "--token", TOKEN) as url,
        httpx2.Client(verify=trust, trust_env=False, timeout=PATIENCE) as client,
    ):
        home = url.partition("?")[0]
        assert client.get(home).status_code == 401
        assert "Secure" in client.get(url).headers["set-cookie"]
        assert client.get(f"{home}api/state", headers={"origin": home.rstrip("/")}).status_code == 200
