"""A local camera. OpenCV numbers them alike on Linux, macOS and Windows, which FFmpeg does not."""

import cv2

from handcue.errors import ClipError
from handcue.video.frame import ArrayFrame
from handcue.video.live import Connection

_WANTED_SIZE = 640, 480  # the observer looks at no more; a camera gives the nearest size it has


def connect_camera(number: int) -> Connection:
    """Open the camera at once, on the caller's thread: macOS asks for permission only on the main one."""
    level = cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    try:
        capture = cv2.VideoCapture(number)  # each back end that fails would print its own warning
    finally:
        cv2.utils.logging.setLogLevel(level)
    if not capture.isOpened():
        raise ClipError(f"camera {number}: not found, in use by another program, or not permitted")
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, _WANTED_SIZE[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, _WANTED_SIZE[1])
    return _arrivals(capture)


def _arrivals(capture: cv2.VideoCapture) -> Connection:
    try:
        while (picture := capture.read())[0]:
            yield ArrayFrame(0, 0.0, cv2.cvtColor(picture[1], cv2.COLOR_BGR2RGB)), None
    finally:
        capture.release()
