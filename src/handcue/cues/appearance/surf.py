"""Upright SURF (Bay et al. 2008), with the overlapping cells of Agrawal et al. 2008 that OpenSURF uses.

SURF is patented in some countries, which is why OpenCV's wheels leave it out and `auto` does not use it.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numba import njit

from handcue.arrays import Array
from handcue.cues.bag_cue import BagCue, LocalFeatures

OCTAVES = 5
FIRST_STEP = 2
SAMPLES = 24  # Haar samples along each side of a descriptor: four cells of nine that overlap by four


@dataclass(frozen=True)
class SurfFeatures(LocalFeatures):
    scales: Array  # (P,)


def surf(grey: Array, threshold: float = 1e-4) -> SurfFeatures:
    """A uint8 picture's blobs with (P, 64) descriptors. `threshold` is the least Hessian, for 0..1."""
    # Sums may wrap around in a huge picture; the differences that make a box are still right.
    integral = cv2.integral(grey, sdepth=cv2.CV_32S)
    found = np.concatenate([_octave_blobs(integral, octave, threshold) for octave in range(OCTAVES)])
    return SurfFeatures(found[:, :2], _describe(integral, found, _CELL_WEIGHTS), found[:, 2])


def _cell_weights() -> Array:
    """(4, SAMPLES) along one axis: a Gaussian within each cell, times a Gaussian over the cells."""
    weights = np.zeros((4, SAMPLES), np.float32)
    for cell in range(4):
        within = np.exp(-((np.arange(9) - 5) ** 2) / (2 * 2.5**2))
        weights[cell, 5 * cell : 5 * cell + 9] = within * np.exp(-((cell - 1.5) ** 2) / (2 * 1.5**2))
    return weights


_CELL_WEIGHTS = _cell_weights()


@njit(cache=True, inline="always")
def _box(integral: Array, top: int, left: int, height: int, width: int) -> np.int32:
    # Unsigned indices spare Numba its check for negative ones.
    y0, y1 = np.uint32(top), np.uint32(top + height)
    x0, x1 = np.uint32(left), np.uint32(left + width)
    return np.int32(integral[y1, x1] - integral[y0, x1] - integral[y1, x0] + integral[y0, x0])


@njit(cache=True, fastmath=True)
def _hessian(integral: Array, size: int, step: int, out: Array) -> None:
    """The determinant of the box-filter Hessian at every `step`-th pixel where the filter fits."""
    # OpenSURF starts the long boxes a pixel early. With centred ones, 3 in 10 of the authors' points move.
    lobe, half = size // 3, size // 2 + 1
    unit = np.float32(1 / (255 * size * size))
    first = (half + step - 1) // step
    for row in range(first, min(out.shape[0], (integral.shape[0] - 1 - half) // step + 1)):
        y = row * step
        for column in range(first, min(out.shape[1], (integral.shape[1] - 1 - half) // step + 1)):
            x = column * step
            xx = _box(integral, y - lobe + 1, x - half, 2 * lobe - 1, size)
            xx -= 3 * _box(integral, y - lobe + 1, x - lobe // 2, 2 * lobe - 1, lobe)
            yy = _box(integral, y - half, x - lobe + 1, size, 2 * lobe - 1)
            yy -= 3 * _box(integral, y - lobe // 2, x - lobe + 1, lobe, 2 * lobe - 1)
            xy = _box(integral, y - lobe, x + 1, lobe, lobe) + _box(integral, y + 1, x - lobe, lobe, lobe)
            xy -= _box(integral, y - lobe, x - lobe, lobe, lobe) + _box(integral, y + 1, x + 1, lobe, lobe)
            determinant = np.float32(xx) * np.float32(yy) - np.float32(0.81) * np.float32(xy) ** 2
            out[row, np.uint32(column)] = determinant * unit * unit


@njit(cache=True)
def _is_peak(h: Array, layer: int, row: int, column: int) -> bool:
    value = h[layer, row, column]
    for s in (layer, layer - 1, layer + 1):
        for y in range(row - 1, row + 2):
            for x in range(column - 1, column + 2):
                if h[s, y, x] >= value and (s != layer or y != row or x != column):
                    return False
    return True


@njit(cache=True)
def _peak_offset(h: Array, s: int, y: int, x: int) -> tuple[float, float, float]:
    """Where a quadratic through the neighbours peaks, in steps of (x, y, layer), by Cramer's rule."""
    twice = 2.0 * h[s, y, x]
    gx = (h[s, y, x + 1] - h[s, y, x - 1]) / 2
    gy = (h[s, y + 1, x] - h[s, y - 1, x]) / 2
    gs = (h[s + 1, y, x] - h[s - 1, y, x]) / 2
    xx = h[s, y, x + 1] + h[s, y, x - 1] - twice
    yy = h[s, y + 1, x] + h[s, y - 1, x] - twice
    ss = h[s + 1, y, x] + h[s - 1, y, x] - twice
    xy = (h[s, y + 1, x + 1] - h[s, y + 1, x - 1] - h[s, y - 1, x + 1] + h[s, y - 1, x - 1]) / 4
    xs = (h[s + 1, y, x + 1] - h[s + 1, y, x - 1] - h[s - 1, y, x + 1] + h[s - 1, y, x - 1]) / 4
    ys = (h[s + 1, y + 1, x] - h[s + 1, y - 1, x] - h[s - 1, y + 1, x] + h[s - 1, y - 1, x]) / 4
    a, b, c = yy * ss - ys * ys, xs * ys - xy * ss, xy * ys - xs * yy
    d, e, f = xx * ss - xs * xs, xy * xs - xx * ys, xx * yy - xy * xy
    determinant = xx * a + xy * b + xs * c
    if determinant == 0:
        return 1.0, 1.0, 1.0
    return (
        -(a * gx + b * gy + c * gs) / determinant,
        -(b * gx + d * gy + e * gs) / determinant,
        -(c * gx + e * gy + f * gs) / determinant,
    )


@njit(cache=True)
def _octave_blobs(integral: Array, octave: int, threshold: float) -> Array:
    """(P, 3) x, y and scale of the Hessian's peaks in one octave of four filter sizes."""
    step, growth = FIRST_STEP << octave, 6 << octave
    rows, columns = (integral.shape[0] - 1) // step, (integral.shape[1] - 1) // step
    hessian = np.zeros((4, rows, columns), np.float32)
    for layer in range(4):
        _hessian(integral, 3 + growth * (layer + 1), step, hessian[layer])
    blobs = np.empty((rows * columns, 3))
    count = 0
    for layer in (1, 2):
        size = 3 + growth * (layer + 1)
        border = (size + growth + 1) // (2 * step) + 1
        for row in range(border, rows - border + 1):
            for column in range(border, columns - border + 1):
                if hessian[layer, row, column] < threshold or not _is_peak(hessian, layer, row, column):
                    continue
                dx, dy, ds = _peak_offset(hessian, layer, row, column)
                if max(abs(dx), abs(dy), abs(ds)) < 0.5:
                    blobs[count] = (column + dx) * step, (row + dy) * step, 1.2 / 9 * (size + ds * growth)
                    count += 1
    return blobs[:count].copy()


@njit(cache=True, inline="always")
def _wavelet_edges(centre: float, scale: float, limit: int, edges: Array) -> None:
    """Fill (3, SAMPLES) with where each Haar wavelet starts, changes sign and ends along one axis."""
    half = int(scale + 0.5)
    for sample in range(SAMPLES):
        middle = int(np.floor(np.floor(centre + 0.5) + (sample - SAMPLES // 2) * scale + 0.5))
        for edge in range(3):
            edges[edge, sample] = min(max(middle + (edge - 1) * half, 0), limit)


@njit(cache=True, fastmath=True)
def _describe(integral: Array, blobs: Array, weights: Array) -> Array:
    """Each Haar response is computed once, and the cells' Gaussians are applied one axis at a time."""
    descriptors = np.zeros((len(blobs), 64), np.float32)
    xs, ys = np.empty((3, SAMPLES), np.uint32), np.empty((3, SAMPLES), np.uint32)
    responses = np.empty((4, SAMPLES), np.float32)
    bands = np.empty((4, 4, SAMPLES), np.float32)  # row of cells, component, column of samples
    for blob in range(len(blobs)):
        _wavelet_edges(blobs[blob, 0], blobs[blob, 2], integral.shape[1] - 1, xs)
        _wavelet_edges(blobs[blob, 1], blobs[blob, 2], integral.shape[0] - 1, ys)
        bands[:] = 0
        for row in range(SAMPLES):
            y0, y1, y2 = ys[0, row], ys[1, row], ys[2, row]
            for column in range(SAMPLES):
                x0, x1, x2 = xs[0, column], xs[1, column], xs[2, column]
                falling = integral[y2, x2] - integral[y0, x0]
                rising = integral[y0, x2] - integral[y2, x0]
                across = np.float32(np.int32(falling - rising - 2 * (integral[y2, x1] - integral[y0, x1])))
                down = np.float32(np.int32(falling + rising - 2 * (integral[y1, x2] - integral[y1, x0])))
                # An upright point faces down the picture, so its first axis is y.
                responses[0, column], responses[1, column] = down, across
                responses[2, column], responses[3, column] = abs(down), abs(across)
            for band in range(max(0, (row - 4) // 5), min(4, row // 5 + 1)):
                weight = weights[band, row]
                for part in range(4):
                    for column in range(SAMPLES):
                        bands[band, part, column] += weight * responses[part, column]
        energy = np.float32(1e-12)
        for entry in range(64):
            cell_x, cell_y, part = entry // 16, entry // 4 % 4, entry % 4
            total = np.float32(0)
            for column in range(SAMPLES):
                total += weights[cell_x, column] * bands[cell_y, part, column]
            descriptors[blob, entry] = total
            energy += total * total
        descriptors[blob] /= np.sqrt(energy)
    return descriptors


class Surf(BagCue):
    name = "surf"

    def features(self, volume: Array) -> list[SurfFeatures]:
        return [surf(grey) for grey in volume]
