"""A network video stream: RTSP, or MJPEG and others over HTTP or plain TCP."""

import errno
import time
import warnings
from collections.abc import Iterator

import av
from av.container import InputContainer

from handcue.errors import ClipError
from handcue.redaction import without_secrets
from handcue.video.container import (
    DECODER_OPTIONS,
    STREAM_FORMATS,
    decode_stream,
    timestamp,
    video_stream,
)
from handcue.video.decoded import DecodedFrame, Display
from handcue.video.live import FIRST_FRAME_TIMEOUT, Connection
from handcue.video.tls import CaFile, certificate_fault, tls_options

_TIMEOUT = 5.0  # seconds of silence after which a stream counts as dropped
_OPTIONS = {
    "format_whitelist": STREAM_FORMATS,
    "protocol_whitelist": "http,https,tcp,tls,rtp,udp",
    "analyzeduration": "1000000",  # microseconds
    "fpsprobesize": "0",
}
_RTSP_OPTIONS = {"rtsp_flags": "prefer_tcp"}  # a lost UDP packet smears the picture until the next key frame

# PyAV warns of the TLS options wherever a stream turns out not to need them.
warnings.filterwarnings("ignore", "The demuxer did not use these options", module=__name__)


class _Watchdog:
    """Notices that the pictures have stopped. FFmpeg's timeout does not while sound keeps coming.

    It also refuses the old pictures that have piled up while this process was suspended.
    """

    def __init__(self, name: str) -> None:
        self._name, self._deadline = name, time.monotonic() + FIRST_FRAME_TIMEOUT

    def feed(self) -> None:
        self._deadline = time.monotonic() + _TIMEOUT

    def packets(self, container: InputContainer, stream: av.VideoStream) -> Iterator[av.Packet]:
        for packet in container.demux():
            if time.monotonic() > self._deadline:
                raise ClipError(f"{self._name}: the stream goes on, but its pictures stopped")
            if packet.stream_index == stream.index:
                yield packet


def connect_stream(url: str, ca_file: CaFile = None) -> Connection:
    name = without_secrets(url)
    options = _OPTIONS | tls_options(url, ca_file) | (_RTSP_OPTIONS if url.startswith("rtsp") else {})
    try:
        with av.open(
            url,
            options=DECODER_OPTIONS,
            container_options=options,
            timeout=_TIMEOUT,
        ) as container:
            stream = video_stream(container, name)
            kind = container.format.name
            if container.duration and container.size and "jpeg" not in kind:
                raise ClipError(f"{name}: a finished file, not a live stream; download it first")
            display, watchdog = None, _Watchdog(name)
            packets = watchdog.packets(container, stream)
            for picture in decode_stream(container, stream, name, skip_damage=True, packets=packets):
                watchdog.feed()
                display = display or Display(picture, stream)
                yield DecodedFrame(0, 0.0, picture, display), timestamp(picture, kind)
    # PyAV's errors hold the whole URL, so they are not chained.
    except av.ExitError:
        raise ClipError(f"{name}: no answer in {_TIMEOUT:g} s") from None
    except av.InvalidDataError, av.ArgumentError:
        raise ClipError(f"{name}: not an RTSP, MJPEG or other live video stream") from None
    except av.HTTPError as error:
        raise ClipError(f"{name}: {error.strerror}") from None
    except av.FFmpegError as error:
        vague = error.errno == errno.EIO
        cause = "unknown host, closed connection or no video stream" if vague else error.strerror
        raise ClipError(f"{name}: {certificate_fault(url, ca_file) or cause}") from None
