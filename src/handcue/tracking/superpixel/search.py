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
        # Less the surroundings, so that the end of an arm beats its middle.
        self._scores = MOVING_BONUS * (
            box_means(moving_skin, SMALL_HAND) - box_means(moving_skin, 2 * SMALL_HAND + 1)
        )
        if self._candidates.any():
            self._scores += np.max([template.halved.similarity(colours) for template in model.bank], 0)

    def best(self, near: Box, cost: float) -> tuple[Box, float] | None:
        """The best candidate and its score, which falls by `cost` for each box size it lies from `near`."""
        rows, columns = np.ogrid[: self._scores.shape[0], : self._scores.shape[1]]
        across, down = self._cell_of(near)
        scores = self._scores - cost / SMALL_HAND * np.hypot(columns - across, rows - down)
        cell = best_cell(scores, self._candidates)
        if cell is None:
            return None
        return Box((cell + 0.5) * self._cell - 0.5, self._size), float(scores[self._candidates].max())

    def score_at(self, box: Box) -> float:
        """The best score within a cell of `box`, candidate or not."""
        column, row = np.clip(self._cell_of(box).round(), 0, np.array(self._scores.shape[::-1]) - 1).astype(
            int
        )
        return float(self._scores[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2].max())

    def _cell_of(self, box: Box) -> Array:
        return (box.centre + 0.5) / self._cell - 0.5
