"""Drawing what a spotter sees, for `watch --video`."""

from collections.abc import Iterable, Iterator, Sequence

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.service.watcher import STALL, Step
from handcue.spotting.event import Event
from handcue.spotting.spotter import Spotter
from handcue.tracking.drawing import BLUE, GREEN, ORANGE, WHITE, YELLOW, draw_caption, draw_hands
from handcue.video.views import rotated

FPS = 30
_LINGER = 1.0  # seconds for which a gesture stays in the picture after its end
_LONGEST = 1280  # pixels
_BLANK = 32  # the grey behind landmarks


def pictures(steps: Iterable[Step], spotter: Spotter) -> Iterator[Array]:
    """At a steady `FPS`, whatever the source's rate. The time for which a source is down is left out."""
    shown: dict[tuple[str, str, int | None], Event] = {}
    due = 0.0
    for step in steps:
        for event in step.events:
            # `wake` and `sleep` share one place, so that each replaces the other.
            place = ("state", "", None) if event.kind == "state" else (event.kind, event.label, event.hand)
            shown[place] = event
        if step.time is None:
            continue
        shown = {
            key: each
            for key, each in shown.items()
            if each.kind == "state" or step.time - each.fired < _LINGER
        }
        due = step.time if step.time - due > STALL else due
        canvas = None
        while due <= step.time + 0.5 / FPS:
            canvas = _drawn(step, spotter, list(shown.values())) if canvas is None else canvas
            due += 1 / FPS
            yield canvas


def _drawn(step: Step, spotter: Spotter, events: Sequence[Event]) -> Array:
    width, height = spotter.view.size
    scale = min(_LONGEST / max(width, height), 1)
    if step.frame:
        canvas = rotated(step.frame, spotter.view.rotate).rgb(_LONGEST).copy()
    else:
        canvas = np.full((round(height * scale), round(width * scale), 3), _BLANK, np.uint8)
    size, zone = np.array(canvas.shape[1::-1]), spotter.view.zone
    if (zone.width, zone.height) != (1, 1):
        box = np.array([zone.x, zone.y, zone.width, zone.height]) * np.tile(size, 2)
        cv2.rectangle(canvas, box.round().astype(int).tolist(), BLUE)
    busy = {event.hand for event in events if event.phase in ("start", "hold", "move")}
    for hand in spotter.hand_states:
        draw_hands(canvas, [scale * hand.points], GREEN if hand.hand in busy else WHITE)
    captions = [] if spotter.awake else [("asleep", ORANGE)]
    for event in events:
        if event.label == "wake" and event.kind == "state":
            captions.append(("awake", GREEN))
        elif event.kind == "gesture":
            held = f" {event.end - event.start:.1f} s" if event.phase == "hold" else ""
            captions.append((f"{event.label}{held}", YELLOW))
        elif event.kind == "control":
            is_pointer = event.screen_x is not None
            value = f"{event.screen_x:.2f}, {event.screen_y:.2f}" if is_pointer else f"{event.value:+.2f}"
            captions.append((f"{event.label} {value}", WHITE if event.phase == "end" else GREEN))
            if event.phase != "end":
                cv2.circle(canvas, (size * (event.x, event.y)).round().astype(int).tolist(), 6, YELLOW, 2)
    for line, (text, colour) in enumerate(captions):
        draw_caption(canvas, text, line, colour)
    return canvas
