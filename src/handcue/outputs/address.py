"""The URL of a webhook or a broker."""

from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from handcue.errors import HandcueError


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    port: int
    user: str | None
    password: str = field(repr=False)
    target: str = field(repr=False)  # the path and query; many services put their token here

    def __str__(self) -> str:
        return f"{self.scheme}://{self.host}:{self.port}"


def read_address(name: str, text: str, default_ports: dict[str, int]) -> Address:
    """`default_ports` has an entry for each scheme that is allowed."""
    schemes = " or ".join(f"{scheme}://" for scheme in default_ports)
    problem = HandcueError(
        f"{name} must be a URL with {schemes} and a host; write / ? # in a password as %2F %3F %23"
    )
    try:
        url = urlsplit(text.strip())
        port = url.port
    except ValueError:
        raise problem from None
    # With an unescaped / in the password, the user and the password's start parse as host and port.
    cut_password = port is not None and url.username is None and "@" in url.path + url.fragment
    if url.scheme not in default_ports or not url.hostname or "{" in url.hostname or cut_password:
        raise problem
    target = (url.path or "/") + (f"?{url.query}" if url.query else "")
    user = url.username and unquote(url.username)
    return Address(
        url.scheme, url.hostname, port or default_ports[url.scheme], user, unquote(url.password or ""), target
    )
