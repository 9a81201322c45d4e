"""Looking for the hand anywhere in a picture, by the bank of templates."""

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.tracking.superpixel.model import HandModel, is_candidate
from handcue.tracking.superpixel.picture import Picture
from handcue.tracking.superpixel.region import Box, best_cell, box_means
from handcue.tracking.superpixel.templates import SMALL_HAND
from handcue.video.frame import resize

MOVING_BONUS = 0.5
LARGEST = 200  # cells a side, which bounds the cost for a tiny hand


class Search:
    """How well every place in one picture matches a template and stands out as moving skin."""

    def __init__(self, model: HandModel, picture: Picture, foreground: Array, size: Array) -> None:
        width, height = np.clip(np.round(picture.size / size * SMALL_HAND), 1, LARGEST).astype(int).tolist()
        self._cell = np.array(picture.size) / (width, height)
        self._size = size
        colours = resize(picture.colours, (width, height))
        skin = model.appearance.skin_mask(colours)
        moving_skin = skin * cv2.resize(foreground, (width, height)).mean(2)
        self._candidates = is_candidate(skin, moving_skin, SMALL_HAND)
        margin = SMALL_HAND // 2
        padded = cv2.copyMakeBorder(colours, margin, margin, margin, margin, cv2.BORDER_REPLICATE)
        self._similarity = np.max([template.halved.similarity(padded) for template in model.bank], 0)
        # Subtract the surroundings, so that the end of an arm scores above its middle.
        stands_out = box_means(moving_skin, SMALL_HAND) - box_means(moving_skin, 2 * SMALL_HAND + 1)
        self._scores = self._similarity + MOVING_BONUS * stands_out

    def best(self, near: Box, cost: float) -> Box | None:
        """The best candidate, counting `cost` against it for each box size that it lies from `near`."""
        cell = best_cell(self._scores - cost * self._hands_from(near), self._candidates)
        return None if cell is None else Box((cell + 0.5) * self._cell - 0.5, self._size)

    def rule_out(self, box: Box) -> None:
        """Drop the candidates that mostly overlap `box`."""
        self._candidates &= self._hands_from(box) > 0.7

    def similarity_at(self, box: Box) -> float:
        """0 to 1: the best match of a template within a cell of `box`, whether or not it moves."""
        last = np.array(self._scores.shape[::-1]) - 1
        column, row = np.clip(self._cell_of(box).round(), 0, last).astype(int)
        return float(self._similarity[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2].max())

    def _hands_from(self, box: Box) -> Array:
        rows, columns = np.ogrid[: self._scores.shape[0], : self._scores.shape[1]]
        across, down = self._cell_of(box)
        return np.hypot(columns - across, rows - down) / SMALL_HAND

    def _cell_of(self, box: Box) -> Array:
        return (box.centre + 0.5) / self._cell - 0.5
