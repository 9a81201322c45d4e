"""Rendered gestures, so that the demo and the tests need no camera and no data."""

from handcue.demo.gestures import GESTURES, Stream, render_gesture, render_stream, render_stroke
from handcue.demo.room import render_empty_room

__all__ = ["GESTURES", "Stream", "render_empty_room", "render_gesture", "render_stream", "render_stroke"]
