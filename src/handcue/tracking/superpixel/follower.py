"""Following one hand from picture to picture, and recovering when that fails."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from handcue.arrays import Array
from handcue.tracking.superpixel.background import Background, limb_cover
from handcue.tracking.superpixel.model import Finding, HandModel
from handcue.tracking.superpixel.picture import Picture
from handcue.tracking.superpixel.region import Box, Region, cut_box
from handcue.tracking.superpixel.search import Search

OCCLUDED = 0.55  # below this confidence, the hand is searched for by its templates
WORTH_LEARNING = 0.4  # the least confidence at which the model learns from a frame
GONE = 0.3  # below this confidence, the box holds no hand
HIDDEN_SECONDS = 0.5  # for which a hidden hand keeps its box
FAIR_MATCH = 0.3  # of a template
JUMP_COST = 0.04  # of a template match, per box size
INERTIA = 0.7  # how much of its velocity a hand is expected to keep
LEAST_SPEED = 0.4  # of the 0 to 1 that `locate` takes, since a hand at rest may set off at any moment
TRAVELLING, FAST = 0.04, 0.1  # box sizes a frame
CLEAR_LEAD = 0.1  # by which another place must match the templates better than a still box
LOOK_BACK = 12  # pictures that are tracked again after background confusion; the paper's L
STILL = 0.1  # box sizes: the spread of positions that raises the suspicion of background confusion


@dataclass(frozen=True)
class Recoveries:
    """The paper's additions to plain superpixel tracking. Switch one off to see what it is worth."""

    occlusion: bool = True
    confusion: bool = True
    leaving: bool = True
    confident_update: bool = True


@dataclass(frozen=True)
class Step:
    """What became of the hand in one picture. `found` is None when it is not there."""

    picture: Picture
    foreground: Array
    state: str
    found: Finding | None


class Follower:
    """Pictures may come in either order of time. `steps` holds the latest; a recovery may revise them.

    `limb` masks hand and forearm in the first picture and `empty` is its scenery, where those are known.
    """

    def __init__(
        self,
        picture: Picture,
        box: Box,
        recoveries: Recoveries,
        limb: Array | None = None,
        empty: Array | None = None,
    ) -> None:
        self._recoveries = recoveries
        self._model = HandModel(Region(picture, box), limb, recoveries.confident_update)
        self._background = Background(picture, limb_cover(picture, box, self._model.heading), empty)
        self._box = box
        self._velocity = np.zeros(2)
        self._last_seen = picture.time
        self._since_retry = 0
        self.steps: deque[Step] = deque(maxlen=LOOK_BACK)

    def push(self, picture: Picture) -> Step:
        foreground = self._background.foreground(picture)
        absent = bool(self.steps) and self.steps[-1].found is None
        step = self._await_return(picture, foreground) if absent else self._follow(picture, foreground)
        self.steps.append(step)
        if step.found is not None:
            self._accept(step.found, step.state)
        if self._recoveries.confusion and self._is_suspiciously_still():
            self._track_again()
        self._background.learn(
            limb_cover(picture, None if step.found is None else self._box, self._model.heading)
        )
        return self.steps[-1]

    def _follow(self, picture: Picture, foreground: Array) -> Step:
        expected = np.clip(self._box.centre + INERTIA * self._velocity, 0, np.array(picture.size) - 1)
        speed = min(1.0, LEAST_SPEED + float(np.hypot(*(self._velocity / self._box.size))) / FAST)
        found = self._model.locate(
            Region(picture, Box(expected, self._box.size)), foreground, self._box, speed
        )
        if found.confidence >= OCCLUDED:
            return Step(picture, foreground, "tracking", found)
        if self._recoveries.occlusion:
            matched = self._match_templates(picture, foreground)
            if matched is not None and matched.confidence > found.confidence + _margin(matched.box, found):
                return Step(picture, foreground, "recovered", matched)
        if self._recoveries.leaving and found.confidence < GONE:
            if _touches_edge(self._box, picture):
                return Step(picture, foreground, "out", None)
            if abs(picture.time - self._last_seen) > HIDDEN_SECONDS:
                return Step(picture, foreground, "lost", None)
        return Step(picture, foreground, "occluded", found)

    def _await_return(self, picture: Picture, foreground: Array) -> Step:
        """Nothing is learnt meanwhile, so the hand is still known when it comes back."""
        matched = self._match_templates(picture, foreground)
        if matched is not None and matched.confidence >= OCCLUDED:
            return Step(picture, foreground, "recovered", matched)
        return Step(picture, foreground, self.steps[-1].state, None)

    def _match_templates(self, picture: Picture, foreground: Array) -> Finding | None:
        search = Search(self._model, picture, foreground, self._box.size)
        match = search.best(self._box, JUMP_COST)
        if match is None or search.similarity_at(match) < FAIR_MATCH:
            return None
        return self._model.locate(Region(picture, match), foreground, match)

    def _accept(self, found: Finding, state: str) -> None:
        moved = found.box.centre - self._box.centre
        self._velocity = 0.7 * moved + 0.3 * self._velocity if state != "recovered" else np.zeros(2)
        if found.confidence >= GONE:
            self._last_seen = found.region.picture.time
        if found.confidence >= WORTH_LEARNING:
            self._model.learn(found, travelling=found.box.hands_from(self._box) > TRAVELLING)
        else:
            self._model.expect_less()
        self._box = found.box

    def _is_suspiciously_still(self) -> bool:
        """True once for each run of LOOK_BACK pictures in which the box stays on the same scenery.

        Looking at every third picture is enough.
        """
        self._since_retry += 1
        latest = self.steps[-1].picture
        if self._since_retry < LOOK_BACK or self._since_retry % 3 or any(s.found is None for s in self.steps):
            return False
        places = [latest.motion_from(s.picture) @ (*s.found.box.centre, 1) for s in self.steps if s.found]
        if np.hypot(*(np.std(places, 0) / self._box.size)) >= STILL:
            return False
        self._since_retry = 0
        return True

    def _track_again(self) -> None:
        """Redo the latest pictures by templates, if something that travels matches them better.

        A hand that merely rests still matches its own templates best, so it keeps the box.
        """
        path = self._rival_path()
        if path is None:
            return
        self._model.template = self._model.bank[-1]
        findings = [
            self._model.locate(Region(step.picture, box), step.foreground, box)
            for step, box in zip(self.steps, path, strict=True)
        ]
        self.steps.extend(
            [Step(s.picture, s.foreground, "retracked", f) for s, f in zip(self.steps, findings, strict=True)]
        )
        self._model.relearn(findings)
        self._box, self._velocity = findings[-1].box, np.zeros(2)

    def _rival_path(self) -> list[Box] | None:
        """A box for each of `steps`, traced back from the best match outside the suspect box."""
        path: list[Box] = []
        leads = []
        for step in reversed(self.steps):
            search = Search(self._model, step.picture, step.foreground, self._box.size)
            search.rule_out(self._box)
            rival = search.best(path[-1], JUMP_COST) if path else search.best(self._box, 0)
            if rival is None:
                return None
            path.append(rival)
            theirs, ours = (self._model.resemblance(Region(step.picture, box)) for box in (rival, self._box))
            leads.append(theirs - ours)
            if np.mean(leads) < CLEAR_LEAD:
                return None  # most false alarms end at the latest picture
        return path[::-1] if max(box.hands_from(path[0]) for box in path) > 3 * STILL else None


def _margin(matched: Box, tracked: Finding) -> float:
    """How much surer a match must be. Far from a box in which something still moves, it may be a face."""
    moving = float(cut_box(tracked.moving, tracked.cell).mean())
    return 0.15 + (0.2 + 0.4 * moving) * min(matched.hands_from(tracked.box), 2)


def _touches_edge(box: Box, picture: Picture) -> bool:
    margins = np.minimum(box.centre, np.array(picture.size) - 1 - box.centre)
    return bool((margins < 0.6 * box.size).any())
