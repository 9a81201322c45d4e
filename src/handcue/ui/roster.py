"""The order of the gestures, and an identifier for each that outlasts a change of its name."""

import hashlib
import json
import re
import secrets
from collections.abc import Collection, Iterable
from pathlib import Path

from handcue.files import write_atomically

GESTURE_ID = r"^[0-9a-f]{16}$"


def new_id() -> str:
    return secrets.token_hex(8)


def default_id(name: str, taken: Collection[str] = ()) -> str:
    """For a gesture that the roster lacks. It is the same at every look, so looking writes nothing."""
    identity = hashlib.sha256(ascii(name).encode()).hexdigest()[:16]
    return default_id(identity, taken) if identity in taken else identity


def read_roster(path: Path, found: Iterable[str]) -> dict[str, str]:
    """The identifier of each name: those in the file in its order, and then the rest of `found`."""
    ids: dict[str, str] = {}
    stored = _stored(path)
    for name in dict.fromkeys([*stored, *found]):
        identity = stored.get(name)
        usable = isinstance(identity, str) and re.fullmatch(GESTURE_ID, identity)
        ids[name] = str(identity) if usable else default_id(name, ids.values())
    return ids


def write_roster(path: Path, ids: dict[str, str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with write_atomically(path) as file:
        file.write(json.dumps(ids).encode())


def _stored(path: Path) -> dict[str, object]:
    try:
        content = json.loads(path.read_bytes())
        ids = content if isinstance(content, dict) else dict.fromkeys(content)  # older folders list names
        return {name: ids[name] for name in ids if name[0] != "." and Path(name).name == name}
    except OSError, ValueError, TypeError, LookupError:
        return {}  # only the order and the gestures without takes are lost
