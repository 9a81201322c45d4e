"""GIST (Oliva and Torralba 2001): the energy of 32 Gabor filters in each block of a 4x4 grid."""

from functools import cache

import cv2
import numpy as np
from scipy import fft

from handcue.arrays import Array
from handcue.cues.key_frame_cue import HistogramCue, grey_volume

SIDE = 128
MARGIN = 32  # mirrored pixels that keep the filters from wrapping around the picture
SCALES, ORIENTATIONS, BLOCKS = 4, 8, 4
PREFILTER_CYCLES = 4


def gist(grey: Array) -> Array:
    """(512,) from a uint8 picture of any size, ordered by scale, orientation, block column, block row."""
    square = cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_AREA).astype(np.float32)
    square -= square.min()
    square *= 255 / square.max(initial=1)
    spectrum = fft.fft2(np.pad(_even_contrast(square), MARGIN, "symmetric"))
    energy = np.abs(fft.ifft2(spectrum * _gabor_bank(), overwrite_x=True)[:, MARGIN:-MARGIN, MARGIN:-MARGIN])
    blocks = energy.reshape(-1, BLOCKS, SIDE // BLOCKS, BLOCKS, SIDE // BLOCKS).mean(axis=(2, 4))
    return blocks.transpose(0, 2, 1).ravel()


def _cycles(side: int) -> Array:
    """Each Fourier coefficient's frequency in cycles a picture, as x + iy."""
    along = fft.fftfreq(side, 1 / side)
    return along + 1j * along[:, None]


def _even_contrast(square: Array) -> Array:
    """Remove slow changes of brightness, then divide by the local contrast."""
    margin = 5
    padded = np.pad(np.log1p(square), margin, "symmetric")
    low_pass = np.exp2(-((np.abs(_cycles(len(padded))) / PREFILTER_CYCLES) ** 2)).astype(np.float32)
    detail = padded - fft.ifft2(fft.fft2(padded) * low_pass).real
    contrast = np.sqrt(np.abs(fft.ifft2(fft.fft2(detail**2) * low_pass)))
    return (detail / (0.2 + contrast))[margin:-margin, margin:-margin]


@cache
def _gabor_bank() -> Array:
    side = SIDE + 2 * MARGIN
    cycles = _cycles(side)
    peaks = 0.3 / 1.85 ** np.arange(SCALES)  # cycles a pixel
    radial = np.exp(-3.5 * (np.abs(cycles) / side / peaks[:, None, None] - 1) ** 2)
    turns = np.exp(1j * np.pi * np.arange(ORIENTATIONS) / ORIENTATIONS)
    angular = np.exp(-2 * np.pi * np.angle(cycles * turns[:, None, None]) ** 2)
    return (radial[:, None] * angular).reshape(-1, side, side).astype(np.float32)


class Gist(HistogramCue):
    """The frames' vectors side by side. The paper bags them, but one vector a frame makes a poor bag."""

    name = "gist"

    def histograms(self, frames: Array) -> Array:
        return self.pool([gist(grey) for grey in grey_volume(frames)])
