"""Whether a file is shorter than its own header says. FFmpeg would silently play what is there."""

import os
from typing import BinaryIO


def is_cut_off(file: BinaryIO) -> bool:
    """False also for formats that state no length, such as MPEG-TS and a browser's WebM."""
    size = file.seek(0, os.SEEK_END)
    head = _read(file, 0, 256)
    if head[4:8] in (b"ftyp", b"moov", b"mdat", b"wide", b"free"):
        return _mp4_end(file, size) > size
    if head.startswith(b"\x1a\x45\xdf\xa3"):
        return _matroska_end(head) > size
    if head.startswith(b"RIFF"):
        stated = int.from_bytes(head[4:8], "little")
        return size < stated < 0xFFFFFFFF  # all ones: written to a pipe
    if head.startswith(b"GIF8"):
        return not _read(file, max(0, size - 4096), 4096).rstrip(b"\0\r\n ").endswith(b"\0;")
    return False


def _read(file: BinaryIO, position: int, count: int) -> bytes:
    file.seek(position)
    return file.read(count)


def _mp4_end(file: BinaryIO, size: int) -> int:
    """Where the last box of video or index ends. Phones append other data, which is not in boxes."""
    position = end = 0
    while position + 8 <= size:
        header = _read(file, position, 16)
        length = int.from_bytes(header[:4])
        if length == 1:
            length = int.from_bytes(header[8:])
        if length < 8:
            break
        position += length
        if header[4:8] in (b"mdat", b"moov", b"moof"):
            end = position
    return end


def _matroska_end(head: bytes) -> int:
    _, found, rest = head.partition(b"\x18\x53\x80\x67")  # the segment, which holds everything else
    if not found or not rest:
        return 0
    digits = 9 - rest[0].bit_length()  # the leading zeros say how many bytes the length takes
    unknown = (1 << 7 * digits) - 1
    length = int.from_bytes(rest[:digits]) & unknown
    return 0 if length == unknown else len(head) - len(rest) + digits + length
