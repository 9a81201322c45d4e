"""Files, frame folders, arrays, cameras and streams to frames; labelled folders to a data set."""

from handcue.video.frame import Frame
from handcue.video.reader import DEFAULT_FPS, Clip, clip_name, read_frames

__all__ = ["DEFAULT_FPS", "Clip", "Frame", "clip_name", "read_frames"]
