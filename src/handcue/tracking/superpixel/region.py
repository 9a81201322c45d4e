"""A hand's box, and the square around it resampled to a fixed size."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.tracking.superpixel.picture import Picture
from handcue.tracking.superpixel.slic import slic

HAND = 21  # cells across a hand's box, whatever its size in the picture; odd, so it has a middle cell
STEP = 4  # cells across a superpixel
CELLS = 3 * HAND
MIDDLE = np.full(2, CELLS // 2, float)


@dataclass(frozen=True)
class Box:
    """In the tracker's coordinates, where whole numbers are the middles of pixels."""

    centre: Array  # x, y
    size: Array  # width, height

    def hands_from(self, other: Box) -> float:
        """The distance between centres, in box sizes."""
        return float(np.hypot(*((self.centre - other.centre) / self.size)))


class Region:
    """The surroundings of a box, scaled so that the box is HAND cells square. Cells are (x, y)."""

    def __init__(self, picture: Picture, box: Box) -> None:
        self.picture = picture
        self.box = box
        self._cell = box.size / HAND
        self._origin = box.centre - MIDDLE * self._cell

    @cached_property
    def colours(self) -> Array:
        if self._cell.min() < 1:
            return self._warp(self.picture.fine, 2 * self._cell, 2 * self._origin + 0.5)
        return self.sample(self.picture.colours)

    @cached_property
    def labels(self) -> Array:
        return slic(self.colours, STEP)

    @cached_property
    def in_view(self) -> Array:
        """(cells, cells) bool: false beyond the picture's edge, where its last pixels are repeated."""
        places = self._origin + np.arange(CELLS)[:, None] * self._cell
        inside = (places >= -0.5) & (places <= np.array(self.picture.size) - 0.5)
        return inside[:, 1:] & inside[:, 0]

    def sample(self, image: Array) -> Array:
        """This region of any image in the tracker's coordinates."""
        return self._warp(image, self._cell, self._origin)

    def box_at(self, cell: Array, grown: float = 1.0) -> Box:
        return Box(self._origin + cell * self._cell, self.box.size * grown)

    def cell_of(self, point: Array) -> Array:
        return (point - self._origin) / self._cell

    def _warp(self, image: Array, cell: Array, origin: Array) -> Array:
        matrix = np.array([[cell[0], 0, origin[0]], [0, cell[1], origin[1]]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(image, matrix, (CELLS, CELLS), None, flags, cv2.BORDER_REPLICATE)


def squared_hands_from(cell: Array) -> Array:
    """(cells, cells) how far each cell is from `cell`, in box sizes, squared."""
    across, down = ((np.arange(CELLS) - cell[:, None]).astype(np.float32) / HAND) ** 2
    return down[:, None] + across


def box_means(values: Array, side: int = HAND) -> Array:
    """The mean of the box around every cell, by running sums."""
    return cv2.blur(values.astype(np.float32, copy=False), (side, side), borderType=cv2.BORDER_REPLICATE)


def cut_box(values: Array, cell: Array, side: int = HAND) -> Array:
    """The square patch around a cell, which need not be a whole one."""
    return cv2.getRectSubPix(values, (side, side), (float(cell[0]), float(cell[1])), patchType=cv2.CV_32F)


def best_cell(scores: Array, allowed: Array) -> Array | None:
    """The allowed cell with the highest score, refined between cells."""
    if not allowed.any():
        return None
    row, column = np.unravel_index(np.where(allowed, scores, -np.inf).argmax(), scores.shape)
    return np.array([_summit(scores[row], int(column)), _summit(scores[:, column], int(row))])


def _summit(line: Array, at: int) -> float:
    if not 0 < at < len(line) - 1:
        return at
    before, here, after = line[at - 1 : at + 2].tolist()
    return at + (after - before) / (2 * (2 * here - before - after)) if here > max(before, after) else at
