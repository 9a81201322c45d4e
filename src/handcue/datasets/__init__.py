"""Folders, layouts and CSV files to labelled clips."""

from handcue.datasets.labelled import Interval, LabelledClip, read_dataset, read_intervals
from handcue.datasets.labels import NONE, gesture_name

__all__ = ["NONE", "Interval", "LabelledClip", "gesture_name", "read_dataset", "read_intervals"]
