"""What an example of `none` shows does not fire again, unless it is really a taught gesture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

from handcue.datasets.labels import Label
from handcue.detection.decoder import Detection, gestures_in
from handcue.detection.detector import Detector, Match
from handcue.detection.scanner import Candidate
from handcue.detection.scorer import EXCLUDED
from handcue.detection.takes import Take, take_of
from handcue.detection.ticks import Ticks
from handcue.detection.verifier import POSE_TICKS
from handcue.hands.observation import Observation
from handcue.recognizer.stretches import Stretches

# Both are distances between `Stretches`.
_AGAIN = 1.0  # a movement this near to a rejected one counts as the same
_AS_TAUGHT = 0.7  # a movement this near to one of a gesture's takes is that gesture
_BEYOND_DOUBT = 6.5  # logits over the threshold, which little but the gesture itself reaches
_BRIEFER = 2  # ticks; a pose that was only just held long enough may fall short when it is watched again
_MOST_TAKES = 30  # of a gesture
_REMEMBERED = 600  # seconds of `none`, the shortest examples first: they are the most deliberate
_SEARCHED = 150  # seconds of it that are searched for taught gestures
_MARGIN = 0.5  # seconds around such a gesture that are not learnt as `none` either


class Lookalike(NamedTuple):
    """A taught gesture within an example of `none`."""

    example: int  # index
    gesture: Label
    start: float  # seconds
    end: float


class Veto:
    """`mirror` says whether the detector sees hands mirrored that the `nones` show as they were."""

    def __init__(
        self, nones: Sequence[Observation], takes: Mapping[Label, Sequence[Observation]], mirror: bool = False
    ) -> None:
        self._nones, self._takes, self._mirror = nones, takes, mirror
        self._taught: dict[Label, Stretches] = {}

    def forbids(self, match: Match, hands: Sequence[Ticks]) -> bool:
        """Whether it is close to an example of `none`, and closer than to its gesture's takes."""
        nones = self._hands if hands[0].points.any() else self._scenes
        to_none = _distance(nones, match, hands, by_place=not match.is_pose)
        if to_none >= _AGAIN:
            return False
        # A rejected movement may pass through another gesture's shape, and must not silence that one.
        to_takes = self.to_takes(match, hands)
        return to_none < (to_takes / 2 if to_takes < _AS_TAUGHT else to_takes)

    def to_takes(self, match: Match, hands: Sequence[Ticks]) -> float:
        if match.label not in self._taught:
            takes = [take_of(each, 0) for each in self._takes.get(match.label, [])[-_MOST_TAKES:]]
            self._taught[match.label] = Stretches([hand for take in takes for hand in _hands_of(take)])
        return _distance(self._taught[match.label], match, hands)

    @cached_property
    def _hands(self) -> Stretches:
        return self._seen([Ticks.of(hand) for each in self._remembered for hand in each.hands])

    @cached_property
    def _scenes(self) -> Stretches:
        return self._seen([Ticks.of_scene(each.scene, each.start, each.end) for each in self._remembered])

    @cached_property
    def _remembered(self) -> list[Observation]:
        return list(_shortest(dict(enumerate(self._nones)), _REMEMBERED).values())

    def _seen(self, hands: list[Ticks]) -> Stretches:
        return Stretches([hand.mirrored() for hand in hands] if self._mirror else hands)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Vetoed(Detector):
    veto: Veto

    def verified(self, match: Match, ticks: Ticks, partner: Ticks | None) -> Match:
        match = super().verified(match, ticks, partner)
        if match.margin > 0 and self.veto.forbids(match, [ticks, partner] if partner else [ticks]):
            return match._replace(margin=float(EXCLUDED))
        return match


def vetoed(detector: Detector, veto: Veto) -> Detector:
    return _Vetoed(**_parts(detector), veto=veto)


def _parts(detector: Detector) -> dict[str, Any]:
    return {each.name: getattr(detector, each.name) for each in fields(Detector)}


def find_lookalikes(
    detector: Detector, nones: Mapping[int, Observation], takes: Mapping[Label, Sequence[Observation]]
) -> list[Lookalike]:
    """The gestures in `nones` that are beyond doubt, or as near to a take as takes are to each other."""
    # Each scorer's first network has not seen the `nones`.
    poses, movements = (
        each and replace(each, networks=each.networks[:1]) for each in (detector.poses, detector.movements)
    )
    unaware = replace(Detector(**_parts(detector)), poses=poses, movements=movements)
    hasty = poses and replace(unaware, poses=replace(poses, ticks=poses.ticks - _BRIEFER), movements=None)
    veto, found = Veto([], takes), []
    for index, none in _shortest(nones, _SEARCHED).items():
        meant = _as_taught(unaware, none, veto) or (_as_taught(hasty, none, veto) if hasty else [])
        found += [Lookalike(index, each.label, *each.seconds) for each in meant]
    return sorted(found, key=lambda each: (each.example, each.start))


def _as_taught(detector: Detector, none: Observation, veto: Veto) -> list[Detection]:
    def is_meant(fired: Candidate) -> bool:
        hands = [hand for hand in (fired.ticks, fired.partner) if hand]
        return fired.match.margin > _BEYOND_DOUBT or veto.to_takes(fired.match, hands) < _AS_TAUGHT

    return [each for each in gestures_in(detector, none) if is_meant(each.candidate)]


def without_lookalikes(
    nones: Mapping[int, Observation], lookalikes: Sequence[Lookalike]
) -> list[Observation]:
    """The parts of the `nones` that may be learnt, with no context, where a gesture may begin."""
    parts = []
    for index, none in nones.items():
        inside = [each for each in lookalikes if each.example == index]
        starts = [none.start, *(each.end + _MARGIN for each in inside)]
        ends = [*(each.start - _MARGIN for each in inside), none.end]
        parts += [
            none.focused(start, end, 0)
            for start, end in zip(starts, ends, strict=True)
            if not inside or end - start > 2 * _MARGIN
        ]
    return parts


def _hands_of(take: Take) -> list[Ticks]:
    """A pose is the same with either hand."""
    hands = [hand for hand in (take.ticks, take.partner) if hand]
    held = [hand.at(take.held) for hand in hands]
    return [*held, *(hand.mirrored() for hand in held)] if take.is_pose else hands


def _distance(stretches: Stretches, match: Match, hands: Sequence[Ticks], by_place: bool = False) -> float:
    last = match.end - hands[0].first
    first = max(last - POSE_TICKS if match.is_pose else 0, match.start - hands[0].first, 0)
    return max(stretches.distance(hand, first, last, by_place) for hand in hands)


def _shortest(observations: Mapping[int, Observation], seconds: float) -> dict[int, Observation]:
    """The shortest of them, up to `seconds` in all."""
    kept = {}
    for index, each in sorted(observations.items(), key=lambda pair: pair[1].end - pair[1].start):
        if seconds > 0:
            kept[index] = each.focused(each.start, each.start + seconds, 0)
            seconds -= each.end - each.start
    return kept
