"""CSV files as spreadsheets and people save them."""

import csv
import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from handcue.datasets.columns import TIME_COLUMNS, check_columns, column_names
from handcue.errors import HandcueError
from handcue.files import read_text

_TIME = re.compile(r"\+?(?:(?:(\d{1,4}):)?(\d{1,4}):)?((?:\d{1,20}\.?\d*|\.\d+)(?:e[-+]?\d\d?)?)\s*s?", re.I)
_GROUPED = re.compile(r"\d{1,3}([., '])\d{3}(?!\1)[.,]\d+|\d{1,3}([ '])\d{3}")  # 1,200.5 or 1 200
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True)
class Row:
    """Cells by column name, as text: `007` and `NA` are names like any other."""

    where: str  # the file and line, for messages
    cells: dict[str, str]
    decimal_mark: str | None  # of the whole table; None if its times leave that open

    def text(self, column: str) -> str:
        text = self.cells.get(column, "")
        if re.search(r"[\x00-\x08\x0a-\x1f]", text):
            raise HandcueError(
                f"{self.where}: {column} {text[:40]!r} holds a line break or control character"
            )
        return text.removeprefix("'") if _FORMULA.match(text) else text

    def span(self) -> tuple[float, float]:
        """(start, end) in seconds."""
        start, end = self._seconds("start"), self._seconds("end")
        if end <= start:
            raise HandcueError(f"{self.where}: end {end:g} is not after start {start:g}")
        return start, end

    def _seconds(self, column: str) -> float:
        text = unicodedata.normalize("NFKC", self.text(column))  # full-width digits, no-break spaces
        if not text:
            raise HandcueError(f"{self.where}: {column} is empty; a span needs both start and end")
        if grouped := _GROUPED.fullmatch(text):
            text = text.replace(grouped[1] or grouped[2], "")
        elif _MAYBE_THOUSANDS.fullmatch(text) and text[-4] != self.decimal_mark:
            readings = f"{text[:-4]}{text[-3:]} or {text[:-4]}.{text[-3:]}"
            raise HandcueError(
                f"{self.where}: {column} {text!r} may be {readings}; "
                "write all times with a decimal point and no thousands separator"
            )
        match = _TIME.fullmatch(text.replace(",", "."))
        if not match:
            raise HandcueError(f"{self.where}: {column} {text!r} is not a time such as 75.5 or 1:15.5")
        return 3600 * int(match[1] or 0) + 60 * int(match[2] or 0) + float(match[3])


def as_text_cell(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless it has a `'`, which `Row.text` removes."""
    return f"'{text}" if _FORMULA.match(text) else text


def read_table(
    path: str | os.PathLike[str], required: Sequence[str], optional: Sequence[str] = ()
) -> list[Row]:
    """The rows under the first line that names the `required` columns; each row fills those but times."""
    name = os.fspath(path)
    lines = read_text(path).split("\n")
    for place, line in enumerate(lines):
        for delimiter in ",;\t|":
            if set(required) <= set(_columns(line, delimiter)):
                found = list(_records(name, lines, place, delimiter, required, optional))
                mark = _decimal_mark([cells for _, cells in found], delimiter)
                return [Row(where, cells, mark) for where, cells in found]
    raise HandcueError(f"{name}: found no header with the columns {','.join(required)}")


def _columns(line: str, delimiter: str) -> list[str]:
    try:
        return column_names(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
    except csv.Error:
        return []


def _records(
    name: str, lines: list[str], header: int, delimiter: str, required: Sequence[str], optional: Sequence[str]
) -> Iterator[tuple[str, dict[str, str]]]:
    columns = _columns(lines[header], delimiter)
    check_columns(f"{name}, line {header + 1}", columns, [*required, *optional])
    width = max(place for place, column in enumerate(columns) if column) + 1
    body = ((number, f"{line.rstrip(' ')}\n") for number, line in enumerate(lines[header + 1 :], header + 2))
    for number, line in body:
        where = f"{name}, line {number}"
        if line.lstrip(" ").startswith("#"):
            cells = dict(zip(columns, line.strip().split(delimiter), strict=False))
            if _is_comment(where, line.lstrip(" "), cells, required, Path(name).parent):
                continue
        record = chain([line], (more for _, more in body))  # a quoted cell may run over several lines
        try:
            reader = csv.reader(record, delimiter=delimiter, skipinitialspace=True, strict=True)
            values = [value.strip() for value in next(reader)]
        except csv.Error as error:
            raise HandcueError(f"{where}: not valid CSV, check its quotes: {error}") from error
        blank = not any(values[1:]) and (not values or values[0][:1] in ("", "#"))  # or a quoted comment
        cells = dict(zip(columns, values, strict=False))
        if blank or _repeats_header(cells, required):
            continue
        if any(values[width:]):
            raise HandcueError(
                f"{where}: more cells than the header has; quote cells that hold {delimiter!r}"
            )
        for column in required:
            if column not in TIME_COLUMNS and not cells.get(column):
                raise HandcueError(f"{where}: {column} is empty")
        yield where, cells


def _is_comment(where: str, line: str, cells: dict[str, str], required: Sequence[str], folder: Path) -> bool:
    """Whether the `#` that starts a line marks a comment, and is not part of a name."""
    if line.lstrip("#").startswith(" ") or not all(cells.get(column) for column in required):
        return True
    column, first = next(iter(cells.items()))
    if column == "clip":
        return not os.path.lexists(folder / first.replace("\\", "/"))
    raise HandcueError(
        f"{where}: {first[:40]!r} may be a name or a comment; quote a name, or put a space after the #"
    )


def _repeats_header(cells: dict[str, str], required: Sequence[str]) -> bool:
    """Whether the row is the header again, as happens where two files were joined."""
    if required[0] not in cells.get(required[0], "").casefold():  # a quick way out for rows of data
        return False
    return set(required) <= set(column_names(list(cells.values())))


def _decimal_mark(rows: list[dict[str, str]], delimiter: str) -> str | None:
    times = [cells.get(column, "") for cells in rows for column in TIME_COLUMNS]
    if not any("," in time for time in times):
        return "."
    if any("." in time for time in times):
        return None
    # Spreadsheets separate with semicolons because the comma is their decimal mark.
    certain = delimiter == ";" or any("," in time and not _MAYBE_THOUSANDS.fullmatch(time) for time in times)
    return "," if certain else None
