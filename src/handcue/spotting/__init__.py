"""A stream of frames to gesture events."""
