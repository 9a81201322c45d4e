"""One way to open a clip, a camera or a stream URL."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Protocol

from handcue.errors import ClipError
from handcue.redaction import looks_like_url, without_secrets
from handcue.video.camera import connect_camera
from handcue.video.clip import DEFAULT_FPS, is_folder
from handcue.video.frame import Frame
from handcue.video.live import LiveSource
from handcue.video.reader import read_frames

_CAMERA = re.compile(r"(?:/dev/video)?([0-9]{1,2})")
_SCHEMES = ("rtsp", "rtsps", "http", "https", "tcp")


class Source(Protocol):
    """An open clip, camera or stream. Iterate over it for its frames."""

    live: bool
    name: str  # safe to show: it holds no password

    def __iter__(self) -> Iterator[Frame]: ...


class _Recording:
    live = False

    def __init__(self, name: str, frames: Iterator[Frame]) -> None:
        self.name = name
        self._frames = chain([next(frames)], frames)  # a bad clip fails on opening, as a camera does

    def __iter__(self) -> Iterator[Frame]:
        return self._frames


def is_live(source: str) -> bool:
    return bool(_CAMERA.fullmatch(source)) or looks_like_url(source)


def check_source(source: str, ca_file: str | Path | None = None) -> None:
    """Refuse what could never be opened, without opening anything."""
    if looks_like_url(source):
        if source.partition("://")[0].lower() not in _SCHEMES:
            raise ClipError(
                f"{without_secrets(source)}: a stream URL starts with {':// or '.join(_SCHEMES)}://"
            )
        if ca_file:
            from handcue.video.tls import check_ca_file

            check_ca_file(ca_file)
    elif not is_live(source):
        is_folder(source)


@contextmanager
def open_source(
    source: str | int | Path,
    fps: float = DEFAULT_FPS,
    ca_file: str | Path | None = None,
    wait: bool = False,
    title: str = "",
    hd: bool = False,
) -> Iterator[Source]:
    """Open a clip, a camera number or a stream URL, or raise ClipError.

    A clip gives every frame. A live source gives its newest, never ends, and reconnects when it drops.
    A bare number is always a camera: write `./0` for a folder of that name.
    `ca_file` holds the certificates to trust over TLS instead of the system's, such as a camera's own.
    With `wait`, a live source that is down at the start is waited for. `title` names it in the log.
    With `hd`, a camera is asked for 1280 x 720 in place of 640 x 480.
    """
    text = str(source)
    if camera := None if isinstance(source, Path) else _CAMERA.fullmatch(text):
        number = int(camera[1])
        with closing(
            LiveSource(f"camera {number}", partial(connect_camera, number, hd), wait, title)
        ) as live:
            yield live
    elif looks_like_url(text):
        from handcue.video.network import connect_stream

        check_source(text, ca_file)
        name, (scheme, _, rest) = without_secrets(text), text.partition("://")
        connect = partial(connect_stream, f"{scheme.lower()}://{rest}", ca_file)
        with closing(LiveSource(name, connect, wait, title)) as live:
            yield live
    else:
        with closing(read_frames(text, fps)) as frames:
            yield _Recording(text, frames)
