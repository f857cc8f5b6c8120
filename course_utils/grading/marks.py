"""marks.csv: the teacher's marks, overrides and comments. No cell of theirs is ever dropped."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import repeat
from pathlib import Path

from ..files import write_atomically
from .roll import FORMAT
from .rubrics import Item
from .spreadsheets import as_typed, number_text, read_number, read_table, table_text

Row = dict[str, str]

# A question's name has no space, so these cannot be taken for one.
KEY, PENALTY, TO_CHECK = "person key", "late penalty", "to check"
_FIRST = ["name", "student", "file"]
_LAST = [TO_CHECK, "version", KEY, "revision", "format"]
_OF_FORMAT_1 = ["student", "file", "version", "format"]
_OURS = [*_FIRST, *_LAST]


def mark_columns(questions: Iterable[Item]) -> list[str]:
    """The columns that hold marks, in the order of a new file."""
    items = sorted(questions, key=lambda item: not item.by_teacher)
    return list(
        dict.fromkeys(
            [item.name for item in items]
            + ["total", PENALTY, "comment"]
            + [f"{item.name} rubric" for item in items if item.by_teacher]
            + [f"{item.name} comment" for item in items]
        )
    )


@dataclass(frozen=True)
class Marks:
    """The teacher's word on one person. The penalty is in points, or a share of those earned."""

    points: dict[str, float] = field(default_factory=dict)
    total: float | None = None
    penalty: float = 0
    penalty_is_share: bool = False
    lines: dict[str, list[float]] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    comment: str = ""


def read_marks(row: Row, questions: list[Item]) -> Marks:
    """The meaning of a row's cells."""

    def number(column: str, most: float, unit: str = "") -> float | None:
        if not (cell := row.get(column, "").strip()):
            return None
        value = read_number(cell.removesuffix(unit))
        if value is None or not 0 <= value <= most:
            raise ValueError(
                f"marks.csv cannot hold {cell!r} for {column} of {row['name'] or row['file']}. "
                f"Write a number from 0 to {most:g}{unit}, or leave it empty."
            )
        return value

    points, lines, comments = {}, {}, {}
    for item in questions:
        if (given := number(item.name, item.points)) is not None:
            points[item.name] = given
            if earned := _lines(row.get(f"{item.name} rubric", ""), item, given):
                lines[item.name] = earned
        if comment := row.get(f"{item.name} comment", "").strip():
            comments[item.name] = comment
    most = sum(item.points for item in questions) or float("inf")
    share = row.get(PENALTY, "").strip().endswith("%")
    penalty = (number(PENALTY, 100, "%") or 0) / 100 if share else number(PENALTY, most) or 0
    comment = row.get("comment", "").strip()
    return Marks(points, number("total", most), penalty, share, lines, comments, comment)


def _lines(cell: str, item: Item, points: float) -> list[float]:
    """The points of each rubric line, as in "4 + 0 + 1.5", while they explain the question's."""
    earned = [number for part in cell.split("+") if (number := read_number(part)) is not None]
    fits = len(earned) == len(item.rubric) and all(
        0 <= number <= line.points for number, line in zip(earned, item.rubric, strict=True)
    )
    return earned if fits and number_text(item.total(earned)) == number_text(points) else []


def same_cell(one: str, other: str) -> bool:
    """Whether two cells differ only in how a spreadsheet saves them."""
    if one.split() == other.split():
        return True
    return read_number(one) is not None and read_number(one) == read_number(other)


class MarksFile:
    """The rows of marks.csv, in the teacher's order. Columns that are not ours are theirs."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.header: list[str] = []
        self.rows: list[Row] = []
        self.content = path.read_bytes() if path.exists() else None
        if self.content is not None:
            self._read()
        self._as_read = self._cells()

    @property
    def is_format_1(self) -> bool:
        formats = {read_number(row["format"]) for row in self.rows if row["file"]}
        return bool(self.header) and KEY not in self.header and FORMAT not in formats

    def add_columns(self, marks: list[str]) -> None:
        """Give the file all of our columns. One of the teacher's that has a new name is kept."""
        wanted = [*_FIRST, *marks, *_LAST]
        if self.is_format_1:
            new = {name.casefold() for name in wanted if " " in name} | {"name", "revision"}
            self._rename(
                {name: f"{name} (yours)" for name in self.header if name.casefold() in new}
            )
        self._respell(wanted)
        missing = [name for name in wanted if name not in self.header]
        first = [name for name in missing if name in _FIRST]
        self.header = [*first, *self.header, *(name for name in missing if name not in first)]

    def new_row(self, key: str) -> Row:
        self.rows.append(dict.fromkeys(_OURS, "") | {KEY: key})
        return self.rows[-1]

    def save(self) -> None:
        """Write the file if its cells have changed, unless someone else has just done so."""
        cells = self._cells()
        if cells == self._as_read:
            return
        content = ("\ufeff" + table_text(cells[0], cells[1:])).encode(errors="replace")  # for Excel
        if self.content != (self.path.read_bytes() if self.path.exists() else None):
            raise ValueError(f"Another program has just saved {self.path}. Try again.")
        try:
            write_atomically(self.path, content)
        except PermissionError as error:
            advice = "If a spreadsheet has it open, close it there."
            raise ValueError(f"{self.path} cannot be written. {advice}") from error
        self.content, self._as_read = content, cells

    def _cells(self) -> list[list[str]]:
        return [self.header[:], *(list(map(row.get, self.header, repeat(""))) for row in self.rows)]

    def _read(self) -> None:
        header, rows = read_table(self.path)
        used = [k for k, name in enumerate(header) if name or any(row[k].strip() for row in rows)]
        self.header = [as_typed(header[k]) or f"column {k + 1}" for k in used]
        self.rows = [
            {name: row[k] and as_typed(row[k]) for name, k in zip(self.header, used, strict=True)}
            for row in rows
        ]
        self._respell([*_OF_FORMAT_1, KEY])
        for name in [*_OF_FORMAT_1, *self.header]:
            if self.header.count(name) != 1:
                raise ValueError(f"The first row of {self.path} must name one column {name!r}.")
        for row in self.rows:
            for name in [*_OF_FORMAT_1, KEY]:
                row[name] = unicodedata.normalize("NFC", row.get(name, "").strip())
            if row["file"] and row["format"] and read_number(row["format"]) not in (1, FORMAT):
                raise ValueError(
                    f"{self.path} has format {row['format']}, and this release reads formats up "
                    f"to {FORMAT}. Upgrade the course."
                )

    def _respell(self, names: list[str]) -> None:
        """Recognise these columns in any letter case."""
        ours = {name.casefold(): name for name in names if name not in self.header}
        self._rename({n: ours.pop(n.casefold()) for n in self.header if n.casefold() in ours})

    def _rename(self, spelling: dict[str, str]) -> None:
        self.header = [spelling.get(name, name) for name in self.header]
        for row in self.rows if spelling else []:
            row.update({new: row.pop(old) for old, new in spelling.items()})


def holds(row: Row, columns: Iterable[str]) -> bool:
    """Whether any of these cells is filled."""
    return any(map(str.strip, filter(None, map(row.get, columns))))


def holds_anything(row: Row) -> bool:
    """Whether the teacher has written in the row, in our columns or in their own."""
    return holds(row, row.keys() - set(_OURS))
