"""Checking a stream's certificate. FFmpeg does the check; Python's `ssl` finds out what it does not tell."""

import os
import socket
import ssl
from contextlib import suppress
from itertools import chain
from pathlib import Path
from urllib.parse import urlsplit

import certifi

from handcue.errors import HandcueError

CaFile = str | os.PathLike[str] | None
_PORTS = {"https": 443, "rtsps": 322}
_TIMEOUT = 3.0  # seconds


def tls_options(url: str, ca_file: CaFile) -> dict[str, str]:
    """FFmpeg's options. A plain URL gets them too, since it may redirect."""
    options = {"tls_verify": "1", "ca_file": _trusted(ca_file)}
    if ca_file and (name := _pinned_name(url, ca_file)):
        options["verifyhost"] = name
    return options


def check_ca_file(ca_file: CaFile) -> None:
    """Raise HandcueError unless it holds certificates."""
    _context(ca_file)


def certificate_fault(url: str, ca_file: CaFile) -> str | None:
    """Why the server's certificate is refused, if it is. FFmpeg reports only an I/O error."""
    try:
        _connect(url, _context(ca_file)).close()
    except ssl.SSLCertVerificationError as error:
        advice = f"check {ca_file}" if ca_file else "to trust a camera's own, give --ca-file"
        return f"its certificate is not trusted ({error.verify_message.rstrip('.')}); {advice}"
    except OSError, ValueError:
        pass
    return None


def _trusted(ca_file: CaFile) -> str:
    # PyAV's wheels look for the system's certificates only where Red Hat keeps them.
    return os.fspath(ca_file or ssl.get_default_verify_paths().cafile or certifi.where())


def _pinned_name(url: str, ca_file: str | os.PathLike[str]) -> str | None:
    """A name in the server's certificate, if that very certificate is in `ca_file`.

    A camera's own certificate seldom names the address that it is reached by.
    """
    context = _context(ca_file)
    context.check_hostname = False
    with suppress(OSError, ValueError), _connect(url, context) as connection:
        shown = ssl.DER_cert_to_PEM_cert(connection.getpeercert(binary_form=True) or b"")
        if b"".join(shown.encode().split()) in b"".join(Path(ca_file).read_bytes().split()):
            fields: dict = connection.getpeercert() or {}
            pairs = chain(fields.get("subjectAltName", ()), *fields["subject"])
            return next((name for kind, name in pairs if kind in ("DNS", "IP Address", "commonName")), None)
    return None


def _context(ca_file: CaFile) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # as in FFmpeg, a trusted one need not be a root
    path = _trusted(ca_file)
    try:
        context.load_verify_locations(path)
    except OSError as error:
        cause = "it holds no certificate in PEM format" if isinstance(error, ssl.SSLError) else error.strerror
        raise HandcueError(f"{path}: cannot read it: {cause}") from None
    return context


def _connect(url: str, context: ssl.SSLContext) -> ssl.SSLSocket:
    """Do the TLS handshake and send nothing. Raises ValueError for a URL without TLS."""
    parts = urlsplit(url)
    if parts.scheme not in _PORTS or not parts.hostname:
        raise ValueError("not a TLS address")
    with socket.create_connection((parts.hostname, parts.port or _PORTS[parts.scheme]), _TIMEOUT) as plain:
        return context.wrap_socket(plain, server_hostname=parts.hostname)
