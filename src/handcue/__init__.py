"""Teach hand gestures from a few clips and recognise them in files and live."""

__version__ = "0.1.0"
