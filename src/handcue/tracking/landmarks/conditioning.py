"""Making dim, backlit, noisy and colourless pictures look like those that the networks were trained on."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from handcue.arrays import Array

_BRIGHT = 150  # the least level that the brightest parts of a picture are raised to
_MOST_GAIN = 8.0
_SHADOW = 70  # the least level that its darker parts are raised to
_LEAST_GAMMA = 0.5
_NOISY = 5  # levels by which even the smoother parts of a picture are rough
_COLOURLESS = 4  # levels between red and blue
_SKIN, _FAINT_SKIN = np.array([(1.22, 0.91, 0.8), (1.06, 0.94, 0.86)])  # times its grey
_LIT_SKIN, _BACKDROP = np.array([(225, 165, 135), (60, 70, 85)])
_STANDS_OUT = 25  # levels
_LEVELS = np.arange(256.0)


def conditioned(picture: Array, blur: float) -> Array:
    """RGB to RGB. A noisy picture is blurred by `blur` pixels. A clean, well-lit one is returned as it is."""
    step = max(1, len(picture) // 16)
    red = picture[::step, ::step, 0]
    gain = min(max(_BRIGHT / _level(red, 0.98), 1), _MOST_GAIN)
    down, across = len(red) // 4, red.shape[1] // 4
    shadow = gain * _level(red[down : len(red) - down, across : red.shape[1] - across], 0.7)
    gamma = max(math.log(_SHADOW / 255) / math.log(shadow / 255), _LEAST_GAMMA) if shadow < _SHADOW else 1
    if gain != 1 or gamma != 1:
        picture = _mapped(picture, 255 * (_LEVELS * gain / 255) ** gamma)
    green = picture[::step, ::2, 1].astype(np.int16)
    if green.shape[1] > 2 and _level(np.abs(np.diff(green, 2)), 0.3) >= _NOISY:
        return _denoised(picture, blur)
    return picture


def colourings(picture: Array) -> Iterator[Array]:
    """The palm detector looks for skin. In a grey picture, what stands out is tinted, and then all of it."""
    if _is_grey(picture):
        standing_out = np.tanh(np.abs(_LEVELS - _level(picture[::8, ::8], 0.5)) / _STANDS_OUT)
        yield _mapped(picture, (_LEVELS[:, None] * (1 + np.outer(standing_out, _SKIN - 1)))[None])
    yield tinted(picture)


def tinted(picture: Array) -> Array:
    return _mapped(picture, np.outer(_LEVELS, _FAINT_SKIN)[None]) if _is_grey(picture) else picture


def as_silhouette(picture: Array) -> Array:
    """Its darkest parts in the colour of lit skin, for a hand that is darker than all behind it."""
    ranks = cv2.equalizeHist(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY))
    colours = _LIT_SKIN + np.outer(_LEVELS / 255, _BACKDROP - _LIT_SKIN)
    return _mapped(cv2.cvtColor(ranks, cv2.COLOR_GRAY2RGB), colours[None])


def _is_grey(picture: Array) -> bool:
    sample = picture[::8, ::8].astype(np.int16)
    return bool(np.abs(sample[..., 0] - sample[..., 2]).max() <= _COLOURLESS)


def _denoised(picture: Array, blur: float) -> Array:
    """Colour has less detail to lose than brightness, so it is blurred more."""
    planes = cv2.cvtColor(picture, cv2.COLOR_RGB2YCrCb)
    smooth = cv2.GaussianBlur(planes, (0, 0), 1.8 * blur)
    smooth[..., 0] = cv2.GaussianBlur(planes[..., 0], (0, 0), blur)
    return cv2.cvtColor(smooth, cv2.COLOR_YCrCb2RGB)


def _mapped(picture: Array, curves: Array) -> Array:
    return cv2.LUT(picture, np.minimum(curves, 255).astype(np.uint8))


def _level(values: Array, share: float) -> int:
    return max(int(np.sort(values, axis=None)[int(share * (values.size - 1))]), 1)
