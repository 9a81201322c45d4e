"""One table of the outputs file, read with errors that say where and what."""

import difflib
from collections.abc import Collection, Sequence
from typing import Any

from handcue.errors import HandcueError
from handcue.outputs.action import DEFAULT_TIMEOUT

_KINDS = {str: "text in quotes", list: "a list", dict: "a table", bool: "true or false", float: "a number"}


def suggestion(word: str, choices: Collection[str]) -> str:
    by_case = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(word.casefold(), by_case, n=1)
    return f"did you mean {by_case[close[0]]!r}?" if close else f"choose from {', '.join(map(repr, choices))}"


class Settings:
    """Messages name a setting and never quote its value, which may hold a password."""

    def __init__(self, where: str, table: object, known: Sequence[str]) -> None:
        self.where = where
        if not isinstance(table, dict):
            raise self.error("must be a table of settings")
        self._values = {name.casefold(): value for name, value in table.items()}
        if len(self._values) < len(table):
            raise self.error("a setting is given twice, in different letter case")
        for name in self._values:
            if name not in known:
                raise self.error(f"unknown setting {name!r}; {suggestion(name, known)}")

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def error(self, cause: str) -> HandcueError:
        return HandcueError(f"{self.where}: {cause}")

    def get(self, name: str, *kinds: type, default: Any = None) -> Any:
        value = self._values.get(name, default)
        if value is None:
            raise self.error(f"{name} is missing")
        if kinds and type(value) not in kinds:
            raise self.error(f"{name} must be {' or '.join(_KINDS[k] for k in kinds if k in _KINDS)}")
        return value

    def words(self, name: str) -> list[str]:
        """One value or a list of them. Whole numbers, such as the gesture 7, need no quotes."""
        value = self.get(name)
        values = value if isinstance(value, list) else [value]
        if not values or any(type(each) not in (str, int) for each in values):
            raise self.error(f"{name} must be text in quotes, or a list of that")
        return [str(each) for each in values]

    def timeout(self) -> float:
        seconds = self.get("timeout", float, int, default=DEFAULT_TIMEOUT)
        if not 0 < seconds <= 86400:
            raise self.error("timeout must be above 0 and at most 86400 seconds")
        return seconds
