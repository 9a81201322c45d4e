"""Files, photos, frame folders, arrays, cameras and streams to frames."""

from handcue.video.clip import DEFAULT_FPS, Clip, Excerpt, Mirrored, Rotated, clip_name
from handcue.video.content import fingerprint
from handcue.video.frame import ArrayFrame, Frame, as_frame, resize
from handcue.video.reader import read_frames
from handcue.video.views import Zone, mirrored
from handcue.video.writer import write_video

__all__ = [
    "DEFAULT_FPS",
    "ArrayFrame",
    "Clip",
    "Excerpt",
    "Frame",
    "Mirrored",
    "Rotated",
    "Zone",
    "as_frame",
    "clip_name",
    "fingerprint",
    "mirrored",
    "read_frames",
    "resize",
    "write_video",
]
