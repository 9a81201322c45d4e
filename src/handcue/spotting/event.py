"""Something found in a stream: a gesture, a control's movement, or waking and sleeping."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

Kind = Literal["gesture", "control", "state"]
Phase = Literal["start", "hold", "move", "end"]

_ALWAYS = ("hand", "side", "x", "y")  # in JSON even as null


@dataclass(frozen=True)
class Event:
    """A gesture, a movement of a control, or waking or sleeping.

    Times are seconds of stream time. A gesture taught with no visible hand has no hand, side or place.
    """

    label: str  # the gesture, the control, or the state `wake` or `sleep`
    start: float
    end: float
    fired: float  # when the decision was made
    confidence: float  # 0.5 at the gesture's threshold, and up to 1
    hand: int | None = None  # the same for as long as one hand stays in view
    side: str | None = None  # `left` or `right`, unless the source is a mirror image
    x: float | None = None  # of the palm, or the pointer's tip, in fractions of the picture
    y: float | None = None
    phase: Phase | None = None  # a gesture has one only where phases were asked for
    kind: Kind = "gesture"
    value: float | None = None  # of a control
    screen_x: float | None = None  # where the pointer points, from 0 to 1 as its user sees a screen
    screen_y: float | None = None
    time: float | None = field(default=None, compare=False)  # `end` as Unix time, from a live source
    camera: str | None = None  # its name in a service

    def __str__(self) -> str:
        detail = f" ({self.confidence:.2f})" if self.kind == "gesture" else ""
        detail += "" if self.value is None else f" {self.value:.2f}"
        detail += "" if self.screen_x is None else f" at {self.screen_x:.3f}, {self.screen_y:.3f}"
        detail += f"  {self.phase}" if self.phase else ""
        camera = f"{self.camera}: " if self.camera else ""
        return f"{camera}{self.start:8.2f} to {self.end:.2f} s  {self.label}{detail}"

    def to_json(self) -> dict[str, Any]:
        """Without the keys that do not apply. A gesture has no `kind`."""
        return {
            key: round(value, 3) if isinstance(value, float) else value
            for key, value in vars(self).items()
            if (value is not None or key in _ALWAYS) and (key, value) != ("kind", "gesture")
        }


def without_phases(event: Event) -> Event | None:
    """A gesture is then one event, as it starts. Controls and states stay as they are."""
    if event.kind != "gesture":
        return event
    return replace(event, phase=None) if event.phase in (None, "start") else None
