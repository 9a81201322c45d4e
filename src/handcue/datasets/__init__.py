"""Folders, layouts and CSV files to labelled clips."""

from handcue.datasets.labelled import NONE, Interval, LabelledClip, gesture_name, read_dataset, read_intervals

__all__ = ["NONE", "Interval", "LabelledClip", "gesture_name", "read_dataset", "read_intervals"]
