"""Making dim, backlit, noisy and colourless pictures look like those that the networks were trained on."""

import math

import cv2
import numpy as np

from handcue.arrays import Array

_BRIGHT = 150  # the least level that the brightest parts of a picture are raised to
_MOST_GAIN = 8.0
_SHADOW = 70  # the least level that its darker parts are raised to
_LEAST_GAMMA = 0.5
_COLOURLESS = 4  # levels between red and blue
_SKIN_TINT = (1.06, 0.94, 0.86)


def conditioned(picture: Array) -> Array:
    """RGB to RGB. A well-lit colour picture is returned as it is."""
    step = max(1, len(picture) // 16)
    sample = picture[::step, ::step]
    red = sample[..., 0]
    gain = min(max(_BRIGHT / _level(red, 0.98), 1), _MOST_GAIN)
    middle = red[
        len(red) // 4 : len(red) - len(red) // 4, red.shape[1] // 4 : red.shape[1] - red.shape[1] // 4
    ]
    shadow = gain * _level(middle, 0.7)
    gamma = max(math.log(_SHADOW / 255) / math.log(shadow / 255), _LEAST_GAMMA) if shadow < _SHADOW else 1
    grey = np.abs(red.astype(np.int16) - sample[..., 2]).max() * gain <= _COLOURLESS
    if gain == gamma == 1 and not grey:
        return picture
    curve = 255 * (np.arange(256) * gain / 255) ** gamma
    curves = np.minimum(np.outer(curve, _SKIN_TINT if grey else (1, 1, 1)), 255).astype(np.uint8)
    return cv2.LUT(picture, curves[None])


def _level(values: Array, share: float) -> int:
    return max(int(np.sort(values, axis=None)[int(share * (values.size - 1))]), 1)
