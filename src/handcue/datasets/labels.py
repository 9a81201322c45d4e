"""What a label is, however it was given."""

import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from numbers import Real
from typing import Any

from handcue.errors import HandcueError

Label = str | int
NONE = "none"  # the label of examples that show no gesture
_MISSING = ("nan", "<NA>", "NaT")  # how NumPy's and pandas' missing values print


def gesture_name(text: str) -> str:
    """A name as typed. macOS stores accents in file names as separate characters, which are joined here."""
    return NONE if text.casefold() == NONE else unicodedata.normalize("NFC", text)


def as_label(given: Any) -> Label:
    """A label from Python. A whole number stays one, even as the float that pandas makes of it."""
    if given is None:
        return NONE
    if not str(given).strip() or (not isinstance(given, str) and str(given) in _MISSING):
        raise HandcueError(f'a label is missing ({given!r}); for no gesture, give None or "none"')
    return int(given) if isinstance(given, Real) and float(given).is_integer() else gesture_name(str(given))  # type: ignore[call-overload]


def spelt_alike(items: Iterable[Any]) -> list[Any]:
    """Give labels that print alike, such as 1 and "1", the form of the first. `items` have a `label`."""
    first: dict[str, Label] = {}
    return [replace(each, label=first.setdefault(str(each.label), each.label)) for each in items]
