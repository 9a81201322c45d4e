"""Zhu and Pun's adaptive superpixel hand tracker (2014). It uses no neural network."""

from handcue.tracking.superpixel.clip import track_superpixels
from handcue.tracking.superpixel.follower import Recoveries
from handcue.tracking.superpixel.tracker import Estimate, SuperpixelTracker, View

__all__ = ["Estimate", "Recoveries", "SuperpixelTracker", "View", "track_superpixels"]
