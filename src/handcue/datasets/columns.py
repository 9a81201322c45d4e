"""What the titles of a CSV file's columns mean."""

import re
from collections.abc import Sequence
from itertools import pairwise

from handcue.errors import HandcueError

TIME_COLUMNS = ("start", "end")
# Words for the two ends of a span. Each of these means a time even if the other end has no column.
_SURE = dict.fromkeys(["start", "begin", "beginning", "onset", "tstart", "tmin"], "start") | dict.fromkeys(
    ["end", "stop", "finish", "offset", "tend", "tstop", "tmax"], "end"
)
# These mean times only as a pair: a lone `from` may say where a clip came from.
_PAIRS = (("from", "to"), ("in", "out"), ("t0", "t1"), ("t1", "t2"), ("first", "last"))
_SECONDS = {"t", "time", "timestamp", "at", "in", "s", "sec", "secs", "second", "seconds"}
_OTHER_UNITS = {"f", "frame", "frames", "index", "idx", "ms", "msec", "millis", "milliseconds", "tc"}
_NUMBERED_TIME = re.compile(r"(time|timestamp|frame) ?[012]\b")
_MOMENT = re.compile(r"(t|time|frame)( (s|sec|seconds|ms|index))?")
_LENGTHS = {"duration", "dur", "length"}
_RUN_TOGETHER = re.compile(
    r"(start|begin|end|stop)(time|frame|sec|ms)|(time|frame)(start|begin|end|stop)", re.I
)


def column_names(titles: Sequence[str]) -> list[str]:
    """Titles in lower case. Those of a span in seconds, such as `Begin time (s)`, become start and end."""
    words = [_words(title) for title in titles]
    names = [" ".join(each) for each in words]
    # In order of preference, so that beside `start`, a column `onset` is just another one.
    for meanings in ({end: end for end in TIME_COLUMNS}, _SURE, *_pairs_among(words)):
        found = set(names)
        for place, each in enumerate(words):
            for word, end in meanings.items():
                if end not in found and word in each and set(each) - {word} <= _SECONDS:
                    names[place] = end
    return names


def check_columns(where: str, names: Sequence[str], known: Sequence[str]) -> None:
    for name in known:
        if names.count(name) > 1:
            raise HandcueError(f"{where}: two columns are called {name}")
    if set(TIME_COLUMNS) <= set(names):
        return
    # Ignoring `start_frame` would silently train on whole recordings.
    words = [name.split() for name in names]
    marks = set(_SURE).union(*_pairs_among(words))
    unread = [
        repr(name)
        for name, each in zip(names, words, strict=True)
        if name not in TIME_COLUMNS and (marks.intersection(each) or name.startswith(TIME_COLUMNS))
    ] or [repr(name) for name in _other_spans(names)]
    if unread:
        raise HandcueError(
            f"{where}: instead of {' and '.join(unread)}, give columns start and end in seconds"
        )
    if set(TIME_COLUMNS) & set(names):
        raise HandcueError(f"{where}: the columns start and end go together, and one is missing")


def _other_spans(names: Sequence[str]) -> list[str]:
    """Columns such as `time1,time2` or `time,duration`. A duration alone may be that of the whole clip."""
    numbered = [name for name in names if _NUMBERED_TIME.match(name)]
    if len(numbered) > 1:
        return numbered
    for first, second in pairwise(names):
        if _MOMENT.fullmatch(first) and _LENGTHS.intersection(second.split()):
            return [first, second]
    return []


def _words(title: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title)  # startTime
    spaced = _RUN_TOGETHER.sub(lambda match: " ".join(filter(None, match.groups())), spaced)
    return re.findall(r"[^\W_]+", spaced.casefold())


def _pairs_among(titles: Sequence[Sequence[str]]) -> list[dict[str, str]]:
    """The pairs of which both words head a column, alone or with a unit: not `first name` and `last name`."""
    heads = {word for each in titles for word in each if set(each) - {word} <= _SECONDS | _OTHER_UNITS}
    return [dict(zip(pair, TIME_COLUMNS, strict=True)) for pair in _PAIRS if set(pair) <= heads]
