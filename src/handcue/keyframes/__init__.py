"""The entropy curve of a clip, and ways to choose key frames from it."""
