"""Drawing a track on its clip."""

import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.tracking.track import Track
from handcue.video import DEFAULT_FPS, Clip, read_frames
from handcue.video.writer import write_video

if TYPE_CHECKING:
    from handcue.tracking.superpixel import View

TRAIL_SECONDS = 2.0
FINGERS = ((0, 1, 2, 3, 4), (0, 5, 6, 7, 8), (9, 10, 11, 12), (13, 14, 15, 16), (0, 17, 18, 19, 20))
KNUCKLES = (5, 9, 13, 17)
GREEN, ORANGE, BLUE, YELLOW, WHITE = (40, 220, 80), (255, 150, 0), (70, 160, 255), (255, 230, 40), (255,) * 3
TROUBLED = ("occluded", "recovered", "retracked")


def write_track_video(
    path: str | os.PathLike[str],
    clip: Clip,
    track: Track,
    fps: float = DEFAULT_FPS,
    views: Sequence[View | None] = (),
    superpixels: bool = False,
    confidence_map: bool = False,
) -> None:
    """Write `clip` with its track drawn on. The last two options draw the superpixel tracker's `views`."""

    def drawn() -> Iterator[Array]:
        for frame in read_frames(clip, fps):
            canvas = frame.rgb().copy()
            if views and (view := views[frame.index]):
                draw_view(canvas, view, superpixels, confidence_map)
            draw_track(canvas, track, frame.index)
            yield canvas

    duration = track.times[-1] - track.times[0]
    write_video(path, drawn(), (len(track.times) - 1) / duration if duration > 0 else fps)


def draw_track(canvas: Array, track: Track, frame: int) -> None:
    """Draw one frame's boxes, landmarks, trail and state on an RGB picture, in place."""
    width = round(_scale(canvas))
    start = int(np.searchsorted(track.times, track.times[frame] - TRAIL_SECONDS))
    recent = track.boxes[start : frame + 1, 0]
    trail = recent[:, :2] + recent[:, 2:] / 2
    strokes = np.stack([trail[:-1], trail[1:]], 1)
    _draw_lines(canvas, strokes, YELLOW, width)
    if track.landmarks is not None:
        draw_hands(canvas, track.landmarks[frame])
    state = track.states[frame]
    for rank, box in enumerate(track.boxes_at(frame)):
        colour = BLUE if rank else ORANGE if state in TROUBLED else GREEN
        cv2.rectangle(canvas, box.round().astype(int).tolist(), colour, 2 * width)
    draw_caption(canvas, f"{frame} {state} {track.confidence[frame]:.2f}")


def draw_hands(canvas: Array, hands: Sequence[Array] | Array, colour: Sequence[int] = WHITE) -> None:
    """Each hand is (21, 2) in pixels."""
    bones = [hand[list(chain)] for hand in hands for chain in (*FINGERS, KNUCKLES)]
    _draw_lines(canvas, bones, colour, round(_scale(canvas)))


def draw_caption(canvas: Array, text: str, line: int = 0, colour: Sequence[int] = WHITE) -> None:
    """A line of text at the top left. OpenCV's font has only ASCII, so other letters are shown as escapes."""
    scale, font = _scale(canvas), cv2.FONT_HERSHEY_SIMPLEX
    text, top = text.encode("ascii", "backslashreplace").decode(), line * round(22 * scale)
    origin = round(5 * scale), top + round(16 * scale)
    (length, _), _ = cv2.getTextSize(text, font, 0.45 * scale, round(scale))
    canvas[top : top + round(22 * scale), : length + 2 * origin[0]] //= 3
    cv2.putText(canvas, text, origin, font, 0.45 * scale, colour, round(scale), cv2.LINE_AA)


def _scale(canvas: Array) -> float:
    return max(1.0, max(canvas.shape[:2]) / 480)


def draw_view(canvas: Array, view: View, superpixels: bool, confidence_map: bool) -> None:
    """Draw the outlines of the superpixels, and tint them from blue (background) to red (hand)."""
    x, y, width, height = view.area
    cells = len(view.superpixels)
    columns = np.floor((np.arange(canvas.shape[1]) + 0.5 - x) / width * cells).astype(int)
    rows = np.floor((np.arange(canvas.shape[0]) + 0.5 - y) / height * cells).astype(int)
    across, down = (np.flatnonzero((axis >= 0) & (axis < cells)) for axis in (columns, rows))
    pixels, source = np.ix_(down, across), np.ix_(rows[down], columns[across])
    area = canvas[pixels]
    if confidence_map:
        confidence = view.confidence[source].astype(np.float32)[..., None]
        tint = np.where(confidence > 0, (255, 30, 30), (30, 60, 255))
        area = (area + 0.7 * np.abs(confidence) * (tint - area)).astype(np.uint8)
    if superpixels:
        labels = view.superpixels[source]
        outline = (labels[1:, 1:] != labels[:-1, 1:]) | (labels[1:, 1:] != labels[1:, :-1])
        area[1:, 1:][outline] //= 2
    canvas[pixels] = area


def _draw_lines(canvas: Array, lines: Sequence[Array] | Array, colour: Sequence[int], width: int) -> None:
    whole = [line.round().astype(np.int32) for line in lines if not np.isnan(line).any()]
    cv2.polylines(canvas, whole, False, colour, width, cv2.LINE_AA)
