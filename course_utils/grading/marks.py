"""marks.csv: the teacher's marks, overrides and comments. No cell of theirs is ever dropped."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..exercises.student import PLACEHOLDER_ID
from ..files import write_atomically
from .owners import owner_of
from .spreadsheets import as_typed, read_number, read_table, table_text
from .submissions import Graded

FORMAT = 1
_OURS = ["student", "file", "version", "format"]  # every other column is the teacher's

Row = dict[str, str]


@dataclass(frozen=True)
class Marks:
    """The teacher's word on one submission. `points` may hold "total" beside the questions."""

    points: dict[str, float]
    comment: str
    outdated: bool


class MarksFile:
    """The rows of marks.csv, matched with the submissions."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.header: list[str] = []
        self.rows: list[Row] = []
        self.unmatched: list[Row] = []
        if path.exists():
            self._read()
        self._as_read = self._text()

    def match(self, graded: list[Graded], questions: list[str]) -> list[Row]:
        """A row for each submission: the one that holds its marks, or else a new one."""
        wanted = ["student", "file", *questions, "total", "comment", "version", "format"]
        self._respell(wanted)
        self.header += [name for name in wanted if name not in self.header]
        waiting = [row for row in self.rows if _is_marked(row)]
        found: dict[int, Row] = {}
        new = [
            {"student": one.result.student, "file": one.submission.file, "version": one.version}
            for one in graded
        ]
        for clue in _CLUES:
            rows = _unique(dict(enumerate(waiting)), clue)
            files = _unique({k: row for k, row in enumerate(new) if k not in found}, clue)
            pairs = {
                rows[value]: k
                for value, k in files.items()
                if value in rows and not _different_owners(waiting[rows[value]], new[k])
            }
            found |= {k: waiting[j] for j, k in pairs.items()}
            waiting = [row for j, row in enumerate(waiting) if j not in pairs]
        for k, row in found.items():
            new[k] = {**row, **new[k], "version": row["version"] or new[k]["version"]}
        self.rows, self.unmatched = [*new, *waiting], waiting
        return new

    def marks(self, row: Row, version: str, most: dict[str, float]) -> Marks:
        """The numbers in a row. `most` has the points available in each column."""
        points = {}
        for name, limit in most.items():
            if cell := row.get(name, "").strip():
                number = read_number(cell)
                if number is None or not 0 <= number <= limit:
                    raise ValueError(
                        f"{self.path} gives {cell!r} for {name} of {row['file']}. Write a number "
                        f"from 0 to {limit:g}, or leave the cell empty."
                    )
                points[name] = number
        return Marks(points, row.get("comment", "").strip(), row["version"] != version)

    def save(self) -> None:
        """Write the file if its content has changed."""
        if self._text() != self._as_read:
            write_atomically(self.path, "\ufeff" + self._text())  # tells Excel that it is UTF-8

    def _text(self) -> str:
        rows = [{**row, "format": str(FORMAT)} for row in self.rows]
        return table_text(
            self.header, [[row.get(name, "") for name in self.header] for row in rows]
        )

    def _read(self) -> None:
        header, rows = read_table(self.path)
        used = [k for k, name in enumerate(header) if name or any(row[k].strip() for row in rows)]
        self.header = [as_typed(header[k]) or f"column {k + 1}" for k in used]
        self.rows = [
            {name: as_typed(row[k]) for name, k in zip(self.header, used, strict=True)}
            for row in rows
        ]
        self._respell(_OURS)
        for name in [*_OURS, *self.header]:
            if self.header.count(name) != 1:
                raise ValueError(f"The first row of {self.path} must name one column {name!r}.")
        seen = set()
        for row in self.rows:
            row |= {name: unicodedata.normalize("NFC", row[name].strip()) for name in _OURS}
            if row["file"] and row["format"] and read_number(row["format"]) != FORMAT:
                raise ValueError(
                    f"{self.path} has format {row['format']}, and this release reads format "
                    f"{FORMAT}. Upgrade the course."
                )
            if row["file"] and _is_marked(row):
                if row["file"] in seen:
                    raise ValueError(f"{self.path} has two marked rows for {row['file']}.")
                seen.add(row["file"])

    def _respell(self, names: list[str]) -> None:
        """Recognise these columns in any letter case."""
        ours = {name.casefold(): name for name in names if name not in self.header}
        spelling = {name: ours.pop(name.casefold(), name) for name in dict.fromkeys(self.header)}
        self.header = [spelling[name] for name in self.header]
        self.rows = [{spelling[name]: cell for name, cell in row.items()} for row in self.rows]


def _is_marked(row: Row) -> bool:
    return any(cell.strip() for name, cell in row.items() if name not in _OURS)


# How a row is recognised when its file has been renamed or handed in again, surest first.
_CLUES: list[Callable[[Row], object]] = [
    lambda row: row["file"],
    lambda row: (owner := owner_of(row["file"])) and (owner.system, owner.id),
    lambda row: row["version"],
    lambda row: row["student"] != PLACEHOLDER_ID and row["student"],
]


def _unique(rows: dict[int, Row], clue: Callable[[Row], object]) -> dict[object, int]:
    """The position of each row that shares its clue with no other."""
    positions = defaultdict(list)
    for position, row in rows.items():
        positions[clue(row)].append(position)
    return {value: found[0] for value, found in positions.items() if value and len(found) == 1}


def _different_owners(old: Row, new: Row) -> bool:
    a, b = owner_of(old["file"]), owner_of(new["file"])
    return a is not None and b is not None and a.id != b.id
