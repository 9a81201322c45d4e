"""Tone mapping: video with the PQ curve (HDR10) as an ordinary display would show it."""

import cv2
import numpy as np

from handcue.arrays import Array

PQ = 16  # FFmpeg's number for the transfer function of SMPTE ST 2084
_WHITE_NITS = 203  # where BT.2408 puts the white of ordinary video
_KNEE = 0.5  # of white; brighter light is compressed instead of clipped
_GAMMA = 2.4  # BT.1886
_BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]], np.float32
)


def _light_of_codes() -> Array:
    """The display's light, from 0 to 1, for each 8-bit PQ code."""
    power = np.linspace(0, 1, 256) ** (32 / 2523)
    nits = 10_000 * (np.maximum(power - 107 / 128, 0) / (2413 / 128 - 2392 / 128 * power)) ** (8192 / 1305)
    light = nits / _WHITE_NITS
    excess = np.maximum(light - _KNEE, 0)
    return (np.minimum(light, _KNEE) + excess / (1 + excess / (1 - _KNEE))).astype(np.float32)


_LIGHT = _light_of_codes()


def tone_map(picture: Array) -> Array:
    """uint8 PQ pixels, as BT.2020 RGB or as grey, to ordinary ones."""
    light = cv2.LUT(picture, _LIGHT)
    if picture.ndim == 3:
        light = np.maximum(cv2.transform(light, _BT2020_TO_BT709), 0)
    return cv2.convertScaleAbs(light ** np.float32(1 / _GAMMA), alpha=255)
