"""Showing an address without its secrets. Cameras take them as a password, in the path and in the query."""

import os
import re

_SCHEME = r"(?:[a-z][\w+.-]+://|(?:rtsps?|rtmps?|https?|mqtts?)(?::[/\\]*|;?//))"  # also as people mistype it
# The ways in which an address can start. People forget the scheme, and a Path turns its `//` into `/`.
_SIGNS = [
    r"[a-z][\w+.-]+://(?=\S)",
    r"(?:rtsps?|rtmps?|https?|mqtts?)(?:[:;][/\\]+|//)(?=[^/\s])",
    r"(?![a-z]:[/\\])[^:\s]*:(?!\s).*@",  # user:password@, but not C:\clips\a@2x.mp4
    r"\S*(?:[?&]\w+|pass|password|passwd|pwd|token|secret)=",
    r"(?:[a-z][\w.-]+:\d+|\d+\.\d+\.\d+\.\d+(?::\d+)?)[/\\]\S",  # host:554/token
]
_ADDRESS = re.compile("|".join(_SIGNS), re.I | re.S)
# People do not escape passwords, so anything with a stray / ? # or @ might begin or end anywhere.
_PLAIN = re.compile(r"(?:[^/\\?#]*@)?((?:[\w.-]+|\[[\w:.%]+\])(?::\d+)?)([/\\?#][^@]*)?")
# A word of a message, without the punctuation around it. A password may hold spaces.
_WORD = re.compile(r"""[^\s'"(](?:\S*:[^\s:@]+(?: [^\s:@]+){0,3}? [^\s:@]*@)?(?:\S*[^\s'"):;,.])?""")


def looks_like_url(name: str) -> bool:
    """Whether a name is an address, however mistyped, and not that of a file."""
    return bool(_ADDRESS.match(name)) and not os.path.lexists(name)


def without_secrets(name: str) -> str:
    """An address as its scheme, host and port. Any other name stays as it is."""
    if not looks_like_url(name):
        return name
    scheme = found[0] if (found := re.match(_SCHEME, name, re.I)) else ""
    plain = _PLAIN.fullmatch(name, len(scheme))
    if not plain:
        return f"{scheme}***"
    return scheme + plain[1] + ("/***" if plain[2] not in (None, "/") else "")


def redacted(message: str) -> str:
    """The message with every address in it cut down by `without_secrets`."""
    return _WORD.sub(lambda word: without_secrets(word[0]), message)
