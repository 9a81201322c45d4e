"""The entropy curve of a clip, and ways to choose key frames from it."""

from handcue.keyframes.density_peaks import KERNELS
from handcue.keyframes.entropy import image_entropy
from handcue.keyframes.extraction import KeyFrames, find_key_frames
from handcue.keyframes.selectors import SELECTORS, select_key_frames

__all__ = ["KERNELS", "SELECTORS", "KeyFrames", "find_key_frames", "image_entropy", "select_key_frames"]
