"""Where the hands are in each frame. Every tracker produces a Track."""

from handcue.tracking.track import Track

__all__ = ["Track"]
