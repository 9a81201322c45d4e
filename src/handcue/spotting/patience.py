"""Whether to hold an event back because a longer gesture may be under way."""

import numpy as np

from handcue.cues.auto.windows import Windows
from handcue.learning.classifier import Descriptions, distances_between, take
from handcue.spotting.matcher import POSE_LEEWAY, Match, Matcher

POSE_WAIT = 1.1  # seconds between taking a shape and starting to draw with it
_PAUSES = (0.35, 1.2)  # seconds: the least and the most that a drawn gesture may rest on its way
_PAUSE_STRETCH = 2.5  # times the taught rests
_LOOSER = 1.06  # a beginning need not match as well as a whole gesture


def pose_may_grow(matcher: Matcher, pose: Match, now: float, still_for: float) -> bool:
    """Whether a drawn gesture has the same fingers, and could still be starting or going on."""
    habits = matcher.habits
    shaped = habits.misfit(pose.shape).max(axis=1) < POSE_LEEWAY
    in_time = now - pose.start < habits.longest + POSE_WAIT
    return still_for < POSE_WAIT and bool((shaped & in_time & ~habits.is_pose).any())


def growing_from(
    matcher: Matcher,
    match: Match,
    windows: Windows,
    described: Descriptions,
    still_for: float,
    before: float | None,
) -> float | None:
    """The start of a window around `match` that looks like the beginning of another gesture, if any does."""
    habits, classifier = matcher.habits, matcher.model.classifier
    patience = np.clip(_PAUSE_STRETCH * habits.pause[habits.beginning_of], *_PAUSES)
    others = (habits.beginning_of != match.gesture) & (still_for < patience)
    if not others.any():
        return None
    around = np.flatnonzero(windows.starts <= max(match.start + 0.2, windows.starts[0]))
    # Mostly the window that fitted last time still does, which spares comparing the others.
    for tried in (np.flatnonzero(windows.starts == before), around):
        if len(tried):
            distances = distances_between(classifier.cues, take(described, tried), habits.beginnings)
            nearest = classifier.rejection.novelty(distances)[:, others].min(axis=1)
            if nearest.min() < _LOOSER * matcher.most_novelty:
                return float(windows.starts[tried[nearest.argmin()]])
    return None
