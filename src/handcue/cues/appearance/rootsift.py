"""rootSIFT (Arandjelovic and Zisserman 2012): the square root of OpenCV's SIFT, here upright like SURF."""

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.cues.bag_cue import BagCue, LocalFeatures
from handcue.cues.key_frame_cue import unit_rows


def rootsift(grey: Array) -> LocalFeatures:
    """Points and their (P, 128) descriptors."""
    sift = cv2.SIFT.create()
    # SIFT repeats a point for each of its strong directions.
    points = list({(point.pt, point.size): point for point in sift.detect(grey)}.values())
    if not points:
        return LocalFeatures(np.zeros((0, 2)), np.zeros((0, 128), np.float32))
    for point in points:
        point.angle = 0
    described, descriptors = sift.compute(grey, points)
    return LocalFeatures(np.array([point.pt for point in described]), unit_rows(np.sqrt(descriptors)))


class RootSift(BagCue):
    name = "rootsift"

    def features(self, volume: Array) -> list[LocalFeatures]:
        return [rootsift(grey) for grey in volume]
