"""Hand tracking with learned landmarks."""

from handcue.tracking.landmarks.clip import track_landmarks

__all__ = ["track_landmarks"]
