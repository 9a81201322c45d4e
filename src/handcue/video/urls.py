"""Naming a URL in a message without giving away its password."""

import os
import re


def looks_like_url(text: str) -> bool:
    """Also true of `user:password@host`, with its scheme forgotten, unless a file has that name."""
    return bool(re.match(r"[a-zA-Z][\w+.-]+://|[^/\\:]{2,}:.*@", text)) and not os.path.lexists(text)


def without_secrets(url: str) -> str:
    """The URL without its user, password and query. Cameras take passwords in all three, and in the path."""
    scheme, separator, rest = url.partition("://") if "://" in url else ("", "", url)
    # People do not escape passwords, so a URL parser would take part of one for the host or the path.
    credentials, _, place = rest.rpartition("@")
    if re.search(r"[/?].*=", credentials, re.S):  # the @ may as well be inside a password in the query
        return f"{scheme}{separator}***"
    return scheme + separator + re.split(r"[?#;]|[^/?#;]*=", place)[0]
