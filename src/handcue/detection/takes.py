"""Finding the gesture within an example: a pose that is held, or a movement from here to there."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from handcue.arrays import Array
from handcue.cues.auto.activity import without_idle_ends
from handcue.cues.auto.timeline import Timeline
from handcue.detection.ticks import RATE, Ticks
from handcue.hands.geometry import length
from handcue.hands.observation import Observation
from handcue.hands.pairing import find_performer
from handcue.hands.paths import nearest, smooth, steps
from handcue.hands.shape import raised_fingers

_STILL = 0.8 / RATE  # hand sizes a tick
_LEAST_HOLD = 7  # ticks
_ROAMING = 0.2  # hand sizes by which a pose may stray
_RESHAPED = 0.6  # how far a finger differs in another shape, where 1 is folded for raised
_RARE = 0.36  # of a gesture's takes
_SWEEP = 1.1  # hand sizes
_FAR = 1.5  # hand sizes that a palm travels
_STROKES = 1.8  # of a gesture that repeats, which are enough
_ECHO = 0.45  # the least correlation of its velocity with that of a stroke before
_DAWDLING = 0.02  # of a movement's effort, at either end


@dataclass(frozen=True, eq=False)
class Take:
    gesture: int
    hands: int  # 1 or 2, or 0 where only the scene's motion is known
    ticks: Ticks
    partner: Ticks | None  # at the same ticks
    held: Array  # the ticks in which it is a pose; none for a movement
    span: tuple[int, int]  # the first and last tick of the example; those beyond are context
    repeats: bool = False  # whether a part of it is the same gesture, as with waving

    @property
    def is_pose(self) -> bool:
        return len(self.held) > 0

    @property
    def progress(self) -> Array:
        return _progress(self.ticks, self.span)

    @property
    def core(self) -> tuple[int, int]:
        return core_of(self.ticks, self.span)


def core_of(ticks: Ticks, span: tuple[int, int]) -> tuple[int, int]:
    """The first and last row of the movement within `span`, without the rest around it."""
    first, last = np.searchsorted(_progress(ticks, span), (_DAWDLING, 1 - _DAWDLING)).tolist()
    return max(first - 1, 0), min(last, len(ticks) - 1)


def _progress(ticks: Ticks, span: tuple[int, int]) -> Array:
    """(T,) the share of the effort within `span` that is done by each tick."""
    palm, tip, _, reshaping = ticks.efforts.T
    # A hand that travels far may open as it sets off and relax as it arrives, and means nothing by that.
    fingers = (_FAR / max(palm[span[0] + 1 : span[1] + 1].sum(), _FAR)) ** 3
    effort = palm + fingers * (np.maximum(tip - palm, 0) + reshaping) + 1e-5
    effort[: span[0] + 1] = effort[span[1] + 1 :] = 0
    done = np.cumsum(effort)
    return (done - done[0]) / (done[-1] - done[0] + 1e-9)


def agreed(takes: Sequence[Take]) -> list[Take]:
    """The takes to learn from, once each has been compared with the others."""
    closing = [_change(take) for take in takes if not take.is_pose and _change(take).sum() < 0]
    takes = [
        _as_movement(take)
        if _opens(take, closing, len(takes) / len({each.gesture for each in takes}))
        else take
        for take in takes
    ]
    by_gesture: dict[int, list[Take]] = {}
    for take in takes:
        by_gesture.setdefault(take.gesture, []).append(take)
    return [take for own in by_gesture.values() for take in _usual(own)]


def _usual(takes: list[Take]) -> list[Take]:
    """People make some gestures in more than one way, but a way that is rare is a take that went wrong."""

    def is_rare(kind: Callable[[Take], bool]) -> bool:
        return sum(map(kind, takes)) < _RARE * len(takes)

    handless = 2 * sum(take.hands == 0 for take in takes) > len(takes)
    takes = [take for take in takes if take.hands or handless]
    if is_rare(lambda take: take.hands == 2):
        takes = [replace(take, hands=min(take.hands, 1), partner=None) for take in takes]
    elif is_rare(lambda take: take.hands == 1):
        takes = [take for take in takes if take.hands == 2]
    if is_rare(lambda take: take.is_pose):
        takes = [_as_movement(take) for take in takes]
    elif is_rare(lambda take: not take.is_pose):
        takes = [take for take in takes if take.is_pose]
        # Where the fingers were misread, all that seems to be held is the resting fist.
        return [take for take in takes if not _is_closed(take)] if is_rare(_is_closed) else takes
    if 2 * sum(_period(take) > 0 for take in takes) < len(takes):
        return takes
    return [part for take in takes for part in _with_fewer_strokes(take)]


def _is_closed(take: Take) -> bool:
    return bool(raised_fingers(take.ticks.shapes[take.held]).mean(axis=0).max() < 0.3)


def _with_fewer_strokes(take: Take) -> list[Take]:
    """People differ in how often they repeat a stroke, so a few strokes from the middle are takes too."""
    (first, last), period = take.core, _period(take)
    ticks = max(round(_STROKES * period), _LEAST_HOLD)
    starts = np.linspace(first + period / 4, last - ticks - period / 4, 2).astype(int).tolist()
    spans = [(start, start + ticks) for start in starts if period and last - first > ticks + period / 2]
    return [replace(take, span=span, repeats=not take.is_pose) for span in (take.span, *spans)]


def _period(take: Take) -> int:
    """The ticks after which a movement repeats itself; 0 if it does not."""
    first, last = take.core
    moves = steps(smooth(take.ticks.course[first : last + 1], 1.0))
    moves = (moves - moves.mean(axis=0)) / np.sqrt(length(moves) + 0.01)[:, None]
    count = len(moves)
    if take.is_pose or count < 10:
        return 0
    echo = sum(np.correlate(axis, axis, "full")[count - 1 :] for axis in moves.T) / np.arange(count, 0, -1)
    echo = echo[: round(0.58 * count)] / (echo[0] + 1e-9)
    # It must go back before it comes again.
    again = np.where(np.minimum.accumulate(echo) < -0.15, echo, 0)
    period = int(np.argmax(again >= 0.85 * again.max()))
    if again.max() < _ECHO:
        return 0
    # And it must come to the same place again, which the two bows of a 3 do not.
    course = take.ticks.course[first : last + 1]
    apart, halfway = (
        np.median(length(course[lag:] - course[:-lag])) for lag in (period, max(period // 2, 1))
    )
    return period if apart < 0.68 * halfway else 0


def take_of(observation: Observation, gesture: int) -> Take:
    observation = without_idle_ends(observation)
    performer = find_performer(observation.hands)
    timeline = Timeline(observation, performer)
    if not timeline.has_hand:
        scene = Ticks.of_scene(observation.scene, observation.start, observation.end)
        return Take(gesture, 0, scene, None, np.zeros(0, int), (0, len(scene) - 1))
    ticks = Ticks.joined([Ticks.of(track) for track in performer.lead])
    times = (ticks.first + np.arange(len(ticks))) / RATE
    shown = np.interp(times, timeline.times, timeline.emphasis) > 0.5
    first, last = nearest(times, np.array([observation.start, observation.end])).tolist()
    shown[:first] = shown[last + 1 :] = False
    partner = None
    if performer.partner and np.average(timeline.present[1], weights=timeline.emphasis + 1e-9) > 0.5:
        partner = Ticks.joined([Ticks.of(track) for track in performer.partner]).beside(ticks)
        shown &= np.interp(times, timeline.times, timeline.present[1]) > 0.5
    take = Take(gesture, 2 if partner else 1, ticks, partner, _held(ticks, shown), (first, last))
    # A hand that is open from the start and then closes for good is closing, and not showing a pose.
    closes = (
        take.is_pose
        and take.held[0] < first + 3
        and _change(take).sum() < 0
        and not restless(ticks)[: last + 1][-6:].any()
    )
    # Nor is one that is in view from the start, sweeps sideways or down, and then rests there.
    x, y = ticks.course[take.held[0] if take.is_pose else first] - ticks.course[first]
    sweeps = max(abs(x), y) > _SWEEP and times[first] < observation.start + 0.15 and take.held[-1] > last - 5
    return _as_movement(take) if closes or (sweeps and np.abs(_change(take)).sum() <= 1) else take


def restless(ticks: Ticks, limit: float = _STILL) -> Array:
    """(T,) whether the hand travels or changes shape."""
    return speed(ticks) > limit


def speed(ticks: Ticks) -> Array:
    efforts = smooth(ticks.efforts, 1.5)
    return np.maximum(efforts[:, 1], efforts[:, 3])


def longest_run(flags: Array) -> int:
    return int(np.diff(np.flatnonzero(np.r_[True, ~flags, True])).max()) - 1


def _held(ticks: Ticks, shown: Array) -> Array:
    still = shown & ~restless(ticks)
    if longest_run(still) < min(_LEAST_HOLD, len(ticks)) or still.sum() < 0.35 * shown.sum():
        return np.zeros(0, int)
    course = ticks.course[shown]
    roaming = np.quantile(np.hypot(*(course - np.median(course, axis=0)).T), 0.7)
    return np.flatnonzero(still & (roaming < _ROAMING * (2 if still.sum() > 0.65 * shown.sum() else 1)))


def _change(take: Take) -> Array:
    """(5,) 1 for each finger that is raised between the take's start and its end, and -1 if it is folded."""
    raised = raised_fingers(take.ticks.shapes[list(take.span)])
    return np.trunc(np.clip((raised[1] - raised[0]) / _RESHAPED, -1, 1))


def _opens(take: Take, closing: Sequence[Array], usual_takes: float) -> bool:
    """Opening the hand is a movement too, where closing it is a gesture of the same model."""
    change = _change(take)
    return take.is_pose and sum(np.array_equal(change, -other) for other in closing) > usual_takes / 2


def _as_movement(take: Take) -> Take:
    return replace(take, held=take.held[:0])
