"""Listening: on loopback by default, and elsewhere only with a certificate and a token."""

import errno
import re
import secrets
import socket
import ssl
from pathlib import Path

import uvicorn
from threadpoolctl import threadpool_limits

from handcue.errors import HandcueError
from handcue.ui.access import is_loopback
from handcue.ui.app import create_app
from handcue.ui.live import LARGEST_MESSAGE
from handcue.ui.rules import PageRules

USUAL_PORT = 8377  # browsers remember the camera's permission by port


class Server:
    """Holds its port from construction, so `url` can be opened before `run`."""

    def __init__(
        self,
        folder: Path,
        host: str = "127.0.0.1",
        port: int | None = None,
        token: str | None = None,
        certificate: Path | None = None,
        key: Path | None = None,
        outputs: Path | None = None,
    ) -> None:
        if not is_loopback(host):
            if certificate is None:
                raise HandcueError(
                    f"listening on {host!r} needs --certificate: elsewhere than on this machine, "
                    "browsers give the camera only to HTTPS"
                )
            token = token or secrets.token_urlsafe(24)
        if token is not None and not re.fullmatch(r"[\w.~-]{16,}", token, re.ASCII):
            raise HandcueError("a token is 16 or more letters, digits, dots, dashes or underscores")
        _check_certificate(certificate, key)
        self._rules = PageRules(outputs, folder)
        self._config = uvicorn.Config(
            create_app(folder, token, self._rules),
            log_level="warning",
            proxy_headers=False,
            ssl_certfile=certificate,
            ssl_keyfile=key,
            ws_max_size=LARGEST_MESSAGE,
            ws_per_message_deflate=False,  # JPEG does not shrink
            timeout_graceful_shutdown=3,
        )
        self._socket = _listen(host, port)
        shown = (
            socket.gethostname() if host in ("", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        )
        self.url = f"{'https' if certificate else 'http'}://{shown}:{self._socket.getsockname()[1]}/"
        if token:
            self.url += f"?token={token}"

    def run(self) -> None:
        """Serve until interrupted."""
        # The matrices are small: more threads would only spin, on cores that the browser needs.
        with threadpool_limits(1), self._rules.outputs:
            uvicorn.Server(self._config).run([self._socket])


def _check_certificate(certificate: Path | None, key: Path | None) -> None:
    if certificate is None:
        if key is not None:
            raise HandcueError("--key needs --certificate")
        return
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
    except OSError as error:
        cause = "not a PEM certificate with its unencrypted key" if isinstance(error, ssl.SSLError) else ""
        names = f"{certificate}, {key}" if key else certificate
        raise HandcueError(f"{names}: {cause or error.strerror}") from error


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    wanted = USUAL_PORT if port is None else port
    try:
        listener = socket.create_server((host, wanted), family=family)
    except OSError as error:
        busy = error.errno == errno.EADDRINUSE
        if busy and port is None:
            return _listen(host, 0)
        cause = "the port is in use; choose another with --port" if busy else error.strerror
        raise HandcueError(f"cannot listen on {host} port {wanted}: {cause}") from error
    # Connections inherit this. Without it a small answer can wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
