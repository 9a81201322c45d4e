"""The tables of the TOML file. Messages name a setting but never its value, which may hold a password."""

import difflib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from handcue.errors import HandcueError
from handcue.spotting.grips import CONTROLS

MAX_AGE = 5.0  # seconds after a live gesture; by then nobody expects the light to switch


def suggestion(word: str, choices: Collection[str]) -> str:
    by_case = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(word.casefold(), by_case, n=1)
    return f"did you mean {by_case[close[0]]!r}?" if close else f"choose from {', '.join(map(repr, choices))}"


@contextmanager
def located(where: str) -> Iterator[None]:
    """Put `where` before the message of an error."""
    try:
        yield
    except HandcueError as error:
        raise HandcueError(f"{where}: {error}") from None


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _text(value: Any) -> Any:
    """Whole numbers, such as the gesture 7 or the camera 0, need no quotes."""
    return str(value) if type(value) is int else value


def _numbers(value: Any) -> Any:
    """A zone may be written as for --zone."""
    try:
        return [float(part) for part in value.split(",")] if isinstance(value, str) else value
    except ValueError:
        return value


_OneOrMore = BeforeValidator(_listed)
Word = Annotated[str, BeforeValidator(_text)]
Words = Annotated[list[Word], Field(min_length=1), _OneOrMore]
Seconds = Annotated[float, Field(ge=0, le=86400)]
Duration = Annotated[float, Field(gt=0, le=86400)]
Share = Annotated[float, Field(ge=0, le=1)]
Control = Literal[CONTROLS]  # type: ignore[valid-type]


class Table(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False, hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _known_names_in_any_case(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        folded = {name.casefold(): value for name, value in table.items()}
        if len(folded) < len(table):
            raise ValueError("a setting is given twice, in different letter case")
        for name in folded:
            if name not in cls.model_fields:
                raise ValueError(f"unknown setting {name!r}; {suggestion(name, cls.model_fields)}")
        return folded


class WatchSettings(Table):
    """The options of `handcue watch`."""

    model: Words = []
    sensitivity: Share = 0.5
    mirror: bool | None = None
    rotate: Literal[0, 90, 180, 270] = 0
    zone: Annotated[list[float], Field(min_length=4, max_length=4), BeforeValidator(_numbers)] | None = None
    controls: Annotated[list[Control], _OneOrMore] = []
    wake: Word | None = None
    awake: Duration = 5.0
    ca_file: str | None = None
    hd: bool = False


class CameraSettings(WatchSettings):
    name: Annotated[Word, Field(pattern=r"^\w[\w-]*$")]  # so it is plain in a topic and in a command
    source: Word = Field(repr=False)


class MqttSettings(Table):
    url: str = Field(repr=False)
    topic: str = "handcue"
    discovery: bool = True
    discovery_prefix: str = "homeassistant"
    qos: Literal[1, 2] = 2


_TRIGGERS = ("gesture", "control", "state")
_ACTIONS = ("command", "key", "webhook", "publish", "mouse", "increase", "decrease")
# Each option of a rule, and the settings that it applies to.
_OPTIONS = {
    "timeout": ("command", "webhook"),
    "method": ("webhook",),
    "headers": ("webhook",),
    "payload": ("webhook", "publish"),
    "step": ("increase", "decrease"),
    "span": ("range",),
    "range": ("control",),
    "increase": ("control",),
    "decrease": ("control",),
    "min_confidence": ("gesture",),
    **dict.fromkeys(("when", "hold", "side"), ("gesture", "control")),
}


class RuleSettings(Table):
    gesture: Words | None = None
    control: Control | None = None
    state: Annotated[list[Literal["wake", "sleep"]], Field(min_length=1), _OneOrMore] | None = None

    when: Literal["start", "repeat", "held", "end"] | None = None
    every: Duration | None = None
    cooldown: Seconds = 0.0
    hold: Seconds = 0.0
    min_confidence: Share = 0.0
    side: Literal["left", "right"] | None = None
    camera: Words | None = None
    max_age: Duration = MAX_AGE

    command: str | list[Word] | None = Field(None, repr=False)
    key: Words | None = None
    webhook: str | None = Field(None, repr=False)
    publish: str | None = None
    mouse: Annotated[list[Literal["move", "left", "middle", "right"]], Field(min_length=1), _OneOrMore] = []
    increase: Words | None = None
    decrease: Words | None = None

    timeout: Duration = 10.0
    method: Annotated[
        Literal["POST", "PUT", "PATCH", "GET", "DELETE"], BeforeValidator(lambda word: str(word).upper())
    ] = "POST"
    headers: dict[str, Any] = Field({}, repr=False)
    payload: Any = Field(None, repr=False)
    step: Annotated[float, Field(ge=0.01)] | None = None
    range: Annotated[list[Any], Field(min_length=2, max_length=2)] | None = None
    span: Annotated[float, Field(ge=0.01)] | None = None

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        given = self.model_fields_set
        triggers = given.intersection(_TRIGGERS)
        follows = self.control is not None and self.when in (None, "repeat")
        faults = {
            "gesture is missing; a rule needs a gesture, a control or a state": not triggers,
            "give only one of gesture, control and state": len(triggers) > 1,
            f"does nothing; add one of {', '.join(_ACTIONS)}": not given.intersection(_ACTIONS),
            **{
                f"{option} applies only to {' and '.join(users)}": option in given and given.isdisjoint(users)
                for option, users in _OPTIONS.items()
            },
            'every applies only to a control and to when = "repeat"': (
                self.every and not follows and self.when != "repeat"
            ),
            'when = "held" applies only to key and mouse': (
                self.when == "held" and given.intersection(_ACTIONS) - {"key", "mouse"}
            ),
            "increase and decrease follow the whole movement, so leave out when": (
                (self.increase or self.decrease) and not follows
            ),
            "key with a control needs when; for a key at each step, use increase and decrease": (
                self.key and self.control and not self.when
            ),
            "a mouse button with this control needs when": (
                set(self.mouse) - {"move"} and self.control not in (None, "pointer") and not self.when
            ),
            'mouse = "move" needs control = "pointer", without when': (
                "move" in self.mouse and not (follows and self.control == "pointer")
            ),
            "range, increase and decrease do not apply to the pointer": (
                self.control == "pointer" and given & {"range", "increase", "decrease"}
            ),
            "range must be two numbers": any(
                type(end) not in (int, float) or not abs(end) < 1e15 for end in self.range or ()
            ),
        }
        for fault, applies in faults.items():
            if applies:
                raise ValueError(fault)
        return self


class FileSettings(Table):
    on: Annotated[list[RuleSettings], _OneOrMore] = []
    mqtt: MqttSettings | None = None
    watch: WatchSettings = WatchSettings()
    camera: Annotated[list[CameraSettings], _OneOrMore] = []

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if not (self.on or self.mqtt or self.camera):
            raise ValueError("has no outputs; add an [[on]] rule or an [mqtt] table")
        names = [camera.name for camera in self.camera]
        for name in names:
            if names.count(name) > 1:
                raise ValueError(f"two cameras have the name {name!r}")
        return self

    def watching(self, own: WatchSettings) -> WatchSettings:
        """`[watch]`, overruled by what `own` sets, and with the controls that the rules need."""
        name = own.name if isinstance(own, CameraSettings) else None
        given = own.model_fields_set.intersection(WatchSettings.model_fields)
        merged = self.watch.model_copy(update={setting: getattr(own, setting) for setting in given})
        rules = [rule for rule in self.on if rule.camera is None or name in rule.camera]
        needed = [rule.control for rule in rules if rule.control]
        return merged.model_copy(update={"controls": list(dict.fromkeys(merged.controls + needed))})
