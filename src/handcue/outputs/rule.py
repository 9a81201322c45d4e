"""One rule at work: which events it takes, and when it acts on them."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from handcue.datasets import gesture_name
from handcue.outputs.action import Action
from handcue.outputs.holding import Press
from handcue.outputs.settings import RuleSettings
from handcue.spotting.event import Event

Job = tuple[Action, Event]
Identity = tuple[str | None, str, int | None]  # camera, label and hand

EVERY_GESTURE = "*"
_REPEAT, _RATE = 0.5, 0.2  # seconds between a held pose's actions, and between a control's values
_SPANS = {"drag_x": 3.0, "drag_y": 3.0, "dial": 120.0, "gap": 1.0}  # a comfortable whole movement
_STEPS_IN_SPAN = 10
_CLOSED_GAP = 0.25  # what the fingers' own thickness leaves


@dataclass(frozen=True)
class Actions:
    timed: Sequence[Action] = ()  # run at the moments that `when` names
    presses: Sequence[Press] = ()  # kept down
    move: Action | None = None
    increase: Action | None = None
    decrease: Action | None = None


@dataclass
class _Hold:
    """A gesture or control between its start and its end."""

    active: bool = False  # whether it has been held for long enough
    due: float = -math.inf  # when it may next repeat
    value: float = 0.0  # at the last event
    stepped: float = 0.0  # the value at the last press of `increase` or `decrease`
    sent: Event | None = None  # the last event that was acted on


class Rule:
    def __init__(self, settings: RuleSettings, actions: Actions) -> None:
        self.max_age = settings.max_age
        self._settings, self._actions = settings, actions
        self._kind = "control" if settings.control else "state" if settings.state else "gesture"
        words: Collection[str] = settings.gesture or settings.state or [settings.control or ""]
        self._labels = {gesture_name(word) for word in words}
        self._when = settings.when or ("repeat" if settings.control else "start")
        self._every = settings.every or (_RATE if settings.control else _REPEAT)
        self._span = _SPANS.get(settings.control or "", 1.0)
        self._level = 0.5  # where in its range a drag or dial was left
        self._holds: dict[Identity, _Hold] = {}
        self._pressing: dict[Identity, Event] = {}
        self._acted: dict[str | None, float] = {}  # by camera, since each has its own clock

    def jobs(self, event: Event) -> Iterator[Job]:
        """What to do now. An event without a phase starts and ends at once."""
        labelled = EVERY_GESTURE in self._labels or gesture_name(event.label) in self._labels
        if event.kind != self._kind or not labelled:
            return
        identity, ends = (event.camera, event.label, event.hand), event.phase in (None, "end")
        if event.phase in (None, "start") and self._admits(event):
            self._holds[identity] = _Hold()
        if hold := self._holds.get(identity):
            begins = not hold.active and event.end - event.start >= self._settings.hold
            if begins and not self._cools_down(event):
                hold.active, hold.value, hold.stepped = True, event.value or 0, event.value or 0
            if hold.active:
                yield from self._act(identity, hold, event, begins, ends)
            if ends or (begins and not hold.active):
                del self._holds[identity]

    def abandon(self, camera: str | None) -> Iterator[Job]:
        """Forget a camera's holds, and let go of what they keep down."""
        self._holds = {identity: hold for identity, hold in self._holds.items() if identity[0] != camera}
        for identity, event in list(self._pressing.items()):
            if identity[0] == camera:
                yield from self._press(identity, event, down=False)

    def _admits(self, event: Event) -> bool:
        settings = self._settings
        return (
            event.confidence >= settings.min_confidence
            and settings.side in (None, event.side)
            and (settings.camera is None or event.camera in settings.camera)
        )

    def _cools_down(self, event: Event) -> bool:
        if 0 <= event.fired - self._acted.get(event.camera, -math.inf) < self._settings.cooldown:
            return True
        self._acted[event.camera] = event.fired
        return False

    def _act(self, identity: Identity, hold: _Hold, event: Event, begins: bool, ends: bool) -> Iterator[Job]:
        actions = self._actions
        if actions.move and not ends:
            yield actions.move, event
        # The pointer's button follows its pinch. Anything else stays down for as long as it lasts.
        yield from self._press(identity, event, self._when == "held" or bool(event.value))
        if ends:
            yield from self._press(identity, event, down=False)
        yield from self._steps(hold, event)
        event = self._ranged(hold, event)
        if {"start": begins, "end": ends}.get(self._when, self._repeats(hold, event, begins, ends)):
            if begins or self._settings.control:
                hold.due = event.fired + self._every
            else:  # events come only with frames, so counting from each would make the repeats drift
                hold.due = max(hold.due, event.fired - self._every / 2) + self._every
            hold.sent = event
            plain = event.kind == "gesture" and self._settings.when is None
            yield from ((action, replace(event, phase=None) if plain else event) for action in actions.timed)

    def _repeats(self, hold: _Hold, event: Event, begins: bool, ends: bool) -> bool:
        """A control repeats only what has changed, and always gives its last value."""
        due = event.fired >= hold.due - 1e-6
        if event.kind != "control":
            return begins or (due and not ends)
        return hold.sent is None or ((due or ends) and _reading(event) != _reading(hold.sent))

    def _press(self, identity: Identity, event: Event, down: bool) -> Iterator[Job]:
        """Of several hands, the first presses and the last releases."""
        was_down = bool(self._pressing)
        if down:
            self._pressing[identity] = event
        else:
            self._pressing.pop(identity, None)
        if was_down != bool(self._pressing):
            yield from ((press if down else press.release, event) for press in self._actions.presses)

    def _steps(self, hold: _Hold, event: Event) -> Iterator[Job]:
        step = self._settings.step or self._span / _STEPS_IN_SPAN
        count = math.trunc(round(((event.value or 0) - hold.stepped) / step, 6))
        hold.stepped += count * step
        if action := self._actions.increase if count > 0 else self._actions.decrease:
            yield from [(action, event)] * abs(count)

    def _ranged(self, hold: _Hold, event: Event) -> Event:
        """The gap sets a level. The others move it on from where it was left."""
        if self._settings.range is None or event.value is None:
            return event
        (low, high), span = self._settings.range, self._settings.span or self._span
        if event.label == "gap":
            level = (event.value - _CLOSED_GAP) / span
        else:
            level = self._level + (event.value - hold.value) / span
        self._level, hold.value = min(max(level, 0.0), 1.0), event.value
        value = low + self._level * (high - low)
        return replace(event, value=round(value) if type(low) is type(high) is int else value)


def _reading(event: Event) -> list[float]:
    return [round(each or 0, 3) for each in (event.value, event.screen_x, event.screen_y)]
