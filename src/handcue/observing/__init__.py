"""The default method's one pass over the pixels, shared by files and live video."""

from handcue.observing.observer import Observer, observe

__all__ = ["Observer", "observe"]
