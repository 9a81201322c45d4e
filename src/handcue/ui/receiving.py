"""Uploads: a file, or a folder of frames packed into one."""

import json
from pathlib import Path

from fastapi import Request

from handcue.errors import HandcueError
from handcue.files import write_atomically
from handcue.video.folders import is_picture, natural_order


class TooLargeError(HandcueError):
    """An upload is over the limit."""


async def receive_file(request: Request, path: Path, megabytes: int) -> None:
    limit = megabytes * 10**6
    too_large = TooLargeError(f"{path.name}: over the limit of {megabytes} MB")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    with write_atomically(path) as file:
        async for chunk in request.stream():
            if file.tell() + len(chunk) > limit:
                raise too_large
            file.write(chunk)


def unpack_frames(path: Path) -> None:
    """Turn the file into a folder. It holds a line of JSON, `[[name, size], ...]`, and then the pictures.

    Frames are numbered in the order of their names, so no name of the sender's reaches the disk.
    """
    index, _, content = path.read_bytes().partition(b"\n")
    malformed = HandcueError(f"{path.name}: frames are a line of JSON, [[name, size], ...], then pictures")
    frames, start = [], 0
    try:
        for name, size in json.loads(index):
            if size < 0 or not is_picture(Path(name)):
                raise malformed
            frames.append((Path(name), content[start : start + size]))
            start += size
    except (ValueError, TypeError, RecursionError) as error:
        raise malformed from error
    if start != len(content):
        raise malformed
    path.unlink()
    path.mkdir()
    for number, (name, picture) in enumerate(sorted(frames, key=lambda each: natural_order(each[0].stem))):
        with write_atomically(path / f"{number + 1:05}{name.suffix.lower()}") as file:
            file.write(picture)
