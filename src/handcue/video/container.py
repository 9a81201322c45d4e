"""Decoding one video file."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition

from handcue.errors import ClipError
from handcue.video.clip import unreadable
from handcue.video.decoded import DecodedFrame, Display
from handcue.video.folders import is_picture
from handcue.video.frame import Frame
from handcue.video.limits import MAX_PIXELS, check_length, check_size
from handcue.video.truncation import is_cut_off

# Formats that hold their own video. Playlists and concat scripts name other files, and FFmpeg would
# also play a text file as scrolling art.
_FORMATS = "mov,matroska,avi,gif,mpegts,mpeg,mpegvideo,flv,asf,ogg,mxf,nut,dv,ivf,yuv4mpegpipe,h264,hevc,m4v"
_UNTIMED_FORMATS = ("mjpeg", "mpjpeg", "jpeg_pipe")  # JPEG pictures end to end
STREAM_FORMATS = ",".join(["rtsp", _FORMATS, *_UNTIMED_FORMATS])
DECODER_OPTIONS = {"max_pixels": str(MAX_PIXELS), "threads": "1"}
# A large picture is nearly always shrunk, which hides the edges of its blocks. So they are smoothed only in
# frames that others are predicted from, which saves up to a fifth of the decoding.
_LARGE, _LESS_DEBLOCKING = 1080, {"skip_loop_filter": "noref"}
_FILE_OPTIONS = {"format_whitelist": ",".join([_FORMATS, *_UNTIMED_FORMATS]), "protocol_whitelist": "none"}
_STILL = (
    "a still picture under another name; to use it as a photo, end its name as its format does, such as .jpg"
)
_SEEK_WORTH = 2.0  # seconds; a nearer start is reached as fast by decoding


def video_stream(container: InputContainer, name: str) -> av.VideoStream:
    """The stream to decode: the first that moves, preferring one that players would pick."""
    stills = Disposition.attached_pic | Disposition.timed_thumbnails | Disposition.still_image
    streams = [stream for stream in container.streams.video if not stream.disposition & stills]
    if not streams:
        raise ClipError(f"{name}: holds no video")
    streams = [stream for stream in streams if stream.cctx is not None]
    if not streams:
        raise ClipError(f"{name}: its video codec is not supported")
    # Remuxing can turn cover art into an ordinary track of one picture, and an animated AVIF starts with one.
    stream = min(
        streams,
        key=lambda s: (s.frames == 1, s.name in ("mjpeg", "png"), not s.disposition & Disposition.default),
    )
    check_size(name, stream.cctx.width, stream.cctx.height)
    # Clips are decoded side by side, one a core, and threads would delay live frames.
    stream.cctx.thread_count = 1
    is_large = min(stream.cctx.width, stream.cctx.height) >= _LARGE
    stream.cctx.options = {**DECODER_OPTIONS, **(_LESS_DEBLOCKING if is_large else {})}
    return stream


def decode_file(name: str, fps: float, start: float = 0.0, end: float = math.inf) -> Iterator[Frame]:
    """Frames timed from the file's first one, from `start` or somewhat before it."""
    # Some formats seek to a point after the one asked for, and some cannot seek at all.
    for target in (start, start - 15, 0.0):
        with _opened(name) as container:
            stream = video_stream(container, name)
            check_length(name, min(end, (container.duration or 0) / av.time_base) - start)
            frames = _decode(container, stream, name, fps, target)
            first = next(frames, None)
            if first is not None and first.time <= start:
                yield first
                yield from frames
                return


def stated_seconds(name: str) -> float | None:
    """How long a file says that it lasts."""
    with _opened(name) as container:
        return container.duration / av.time_base if container.duration else None


@contextmanager
def _opened(name: str) -> Iterator[InputContainer]:
    opened = False
    try:
        # FFmpeg gets no name, so it cannot take one for a URL or a numbered pattern.
        with Path(name).open("rb") as named, open(named.fileno(), "rb", buffering=0, closefd=False) as file:
            magic = file.read(3)
            if not magic:
                raise ClipError(f"{name}: the file is empty")
            if is_cut_off(file):
                raise ClipError(f"{name}: the file is cut off; copy or record it again")
            file.seek(0)
            # FLV names its streams so late that FFmpeg would try a frame without the limit on its size.
            options = _FILE_OPTIONS | ({"codec_whitelist": "none"} if magic == b"FLV" else {})
            with av.open(file, "r", options=DECODER_OPTIONS, container_options=options) as container:
                opened = True
                yield container
    except av.FFmpegError as error:
        from handcue.video.pictures import check_picture

        kind = "picture" if is_picture(Path(name)) else "video file"
        cause = "the video is damaged" if opened else f"not a {kind}, or a damaged one"
        if not opened and check_picture(Path(name), name):
            cause = _STILL
        raise ClipError(f"{name}: {cause}") from error
    except OSError as error:
        raise unreadable(name, error) from error


def _decode(
    container: InputContainer, stream: av.VideoStream, name: str, fps: float, target: float
) -> Iterator[Frame]:
    pictures = decode_stream(container, stream, name)
    first = next(pictures, None)
    if first is None:
        check_size(name, stream.cctx.coded_width, stream.cctx.coded_height)
        raise ClipError(f"{name}: no frame of it can be decoded")
    display = Display(first, stream)
    check_size(name, *display.size(first))
    kind = container.format.name
    untimed = kind in _UNTIMED_FORMATS
    clock = _Clock(1 / (fps if untimed else float(stream.guessed_rate or fps)))
    origin = timestamp(first, kind)
    if target > _SEEK_WORTH and origin is not None and stream.time_base:
        clock.origin = origin
        try:
            container.seek(int((origin + target) / stream.time_base), stream=stream)
        except av.FFmpegError, OverflowError:
            return
        pictures = decode_stream(container, stream, name, from_key_frame=True)
    else:
        pictures = chain([first], pictures)
    index = 0
    for index, picture in enumerate(pictures):
        yield DecodedFrame(index, clock.time(timestamp(picture, kind)), picture, display)
    if untimed and index == 0:
        raise ClipError(f"{name}: {_STILL}")


def timestamp(picture: av.VideoFrame, kind: str) -> float | None:
    # AVI and ASF store only the order of decoding, and FFmpeg's guess at the rest is off with B-frames.
    ticks = picture.dts if kind in ("avi", "asf") else picture.pts
    if ticks is None or picture.time_base is None or kind in _UNTIMED_FORMATS:
        return None
    return ticks * picture.time_base.numerator / picture.time_base.denominator


def decode_stream(
    container: InputContainer,
    stream: av.VideoStream,
    name: str,
    from_key_frame: bool = False,
    skip_damage: bool = False,
    packets: Iterator[av.Packet] | None = None,
) -> Iterator[av.VideoFrame]:
    started = False
    for packet in packets or container.demux(stream):
        from_key_frame = from_key_frame and not packet.is_keyframe
        repeat = packet.size == 0 and packet.dts is not None  # an empty packet would end the decoding
        if from_key_frame or repeat:
            continue
        try:
            pictures = _decode_packet(stream, packet)
        except av.InvalidDataError:
            # A recording of a stream begins with packets that refer to frames it missed.
            if started and not skip_damage:
                raise
            continue
        except av.ArgumentError:  # among others, a JPEG over the limit, whose size FFmpeg does not tell
            from handcue.video.pictures import check_picture

            check_picture(io.BytesIO(bytes(packet)), name)
            raise
        started = started or bool(pictures)
        yield from pictures


def _decode_packet(stream: av.VideoStream, packet: av.Packet) -> list[av.VideoFrame]:
    context = stream.cctx
    if context.name != "vp8":
        return stream.decode(packet)
    # The VP8 decoder overwrites the container's colour tags with BT.601 in limited range, but Chrome
    # records BT.709 in full range and says so only there.
    tags = context.colorspace, context.color_range
    pictures = stream.decode(packet)
    context.colorspace, context.color_range = tags
    for picture in pictures:
        picture.colorspace, picture.color_range = tags
    return pictures


class _Clock:
    """Turns timestamps, which may be missing, repeated or restarted, into increasing times."""

    def __init__(self, usual_step: float) -> None:
        self.origin: float | None = None
        self._step = usual_step
        self._last: float | None = None

    def time(self, stamp: float | None) -> float:
        time = 0.0 if self._last is None else self._last + self._step
        if stamp is not None:
            if self.origin is None:
                self.origin = stamp - time
            elif self._last is None or stamp - self.origin > self._last:
                time = stamp - self.origin
            elif stamp - self.origin > self._last - 0.25:  # a repeat: squeeze it in, and keep later times
                time = self._last + 1e-4
            else:  # two recordings were joined
                self.origin = stamp - time
        self._last = time
        return time
