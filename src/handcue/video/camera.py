"""A local camera. OpenCV numbers them alike on Linux, macOS and Windows, which FFmpeg does not."""

import logging
import sys
import threading
import time

import cv2

from handcue.errors import ClipError
from handcue.video.frame import ArrayFrame
from handcue.video.live import Connection

_USUAL_SIZE, _HD_SIZE = (640, 480), (1280, 720)  # a camera gives the nearest size that it has
_SLOW = 2.0  # seconds of opening after which the user is told
_PERMISSION_TIMEOUT = 120.0
_SILENT = 0  # OpenCV's LOG_LEVEL_SILENT
_PI_ADVICE = (
    "; for a Raspberry Pi camera module, run rpicam-vid -t 0 -n --codec mjpeg --listen "
    "-o tcp://127.0.0.1:8888 and watch that address"
)

_log = logging.getLogger(__name__)


def connect_camera(number: int, hd: bool) -> Connection:
    """Open the camera at once, on the caller's thread: macOS asks for permission only on the main one."""
    capture = _open(number, hd)
    if not capture.isOpened() and sys.platform == "darwin":
        _await_permission(number)
        capture = _open(number, hd)
    if not capture.isOpened():
        raise ClipError(f"camera {number}: not found, in use by another program, or not permitted")
    return _arrivals(number, capture)


def _open(number: int, hd: bool) -> cv2.VideoCapture:
    # Windows can take many seconds over this.
    notice = threading.Timer(_SLOW, _log.warning, ("camera %d: still opening", number))
    notice.daemon = True
    notice.start()
    level = cv2.utils.logging.setLogLevel(_SILENT)  # each back end that fails would print its own warning
    try:
        capture = cv2.VideoCapture(number)
        if hd:  # uncompressed, USB 2 carries only about ten such frames a second
            capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        width, height = _HD_SIZE if hd else _USUAL_SIZE
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
        return capture
    finally:
        cv2.utils.logging.setLogLevel(level)
        notice.cancel()


def _await_permission(number: int) -> None:
    """OpenCV shows macOS's dialog, but fails without waiting for the answer."""
    import AVFoundation

    def status() -> int:
        return AVFoundation.AVCaptureDevice.authorizationStatusForMediaType_(AVFoundation.AVMediaTypeVideo)

    unanswered = AVFoundation.AVAuthorizationStatusNotDetermined
    if status() == unanswered:
        _log.warning("camera %d: waiting for you to allow it in macOS's dialog", number)
    deadline = time.monotonic() + _PERMISSION_TIMEOUT
    while status() == unanswered and time.monotonic() < deadline:
        time.sleep(0.1)
    if status() != AVFoundation.AVAuthorizationStatusAuthorized:
        raise ClipError(
            f"camera {number}: not permitted; allow your terminal in "
            "System Settings > Privacy & Security > Camera"
        )


def _arrivals(number: int, capture: cv2.VideoCapture) -> Connection:
    try:
        read, picture = capture.read()
        if not read and sys.platform == "linux":  # a Pi's camera module opens, but needs libcamera
            raise ClipError(f"camera {number}: gives no frames{_PI_ADVICE}")
        while read:
            yield ArrayFrame(0, 0.0, cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)), None
            read, picture = capture.read()
    finally:
        capture.release()
