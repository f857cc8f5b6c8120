"""A grading folder. Every reader and writer of the roll and the marks goes through it, in turn."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from ..files import write_atomically
from .gradebook import Grade, Gradebook
from .history import History, revision_of
from .marks import KEY, TO_CHECK, MarksFile, Row, holds, holds_anything, mark_columns, same_cell
from .results import Result
from .roll import FORMAT, HandIn, Roll
from .rubrics import Homework
from .store import Store
from .submissions import Copies
from .upgrade import adopt_rows

_PATIENCE = 60  # seconds to wait for another command
_MOST_LISTED = 10


class Conflict(ValueError):
    """What a change was based on is no longer so. `cells` has what stands now."""

    def __init__(self, message: str, cells: Row | None = None) -> None:
        super().__init__(message)
        self.cells = cells or {}


@dataclass
class Draft:
    """The roll and the marks, open for change."""

    roll: Roll
    marks: MarksFile
    rows: dict[str, Row]  # by person

    @property
    def columns(self) -> list[str]:
        return mark_columns(q for one in self.roll.homework.values() for q in one.questions)

    @property
    def marked(self) -> set[str]:
        columns = self.columns
        return {key for key, row in self.rows.items() if holds(row, columns)}

    def write(self, key: str, cells: Row, seen: Row) -> None:
        """Change a person's cells, provided that they still hold what the teacher has `seen`."""
        row = self.rows[key]
        if unknown := cells.keys() - {*self.columns, TO_CHECK, "version"}:
            raise ValueError(f"marks.csv has no column {min(unknown)!r} for marks.")
        now = {name: row.get(name, "") for name in cells}
        if changed := [
            f"{name} is now {cell!r}" if cell else f"{name} is now empty"
            for name, cell in now.items()
            if not same_cell(cell, seen.get(name, "")) and not same_cell(cell, cells[name])
        ]:
            raise Conflict(f"These marks were changed elsewhere: {'; '.join(changed)}.", now)
        row |= cells | {"revision": str(revision_of(row) + 1)}


@dataclass(frozen=True)
class _State:
    roll: bytes | None
    draft: Draft
    book: Gradebook


class Folder:
    """`notes` collects what the teacher should be told about marks.csv."""

    def __init__(self, path: Path, own_homework: Iterable[Path] = ()) -> None:
        self.path = path
        self.own_homework = {file.name: file for file in own_homework}
        self.record = path / "record"
        self.copies = Copies(self.record / "files")
        self.store = Store(path)
        self.notes: list[str] = []
        self._history = History(self.record / "history.jsonl")
        self._load_result = cache(self.store.load)
        self._last: _State | None = None

    @classmethod
    def existing(cls, path: Path, own_homework: Iterable[Path] = ()) -> Self:
        if not any((path / name).exists() for name in ("marks.csv", "record/roll.json")):
            raise ValueError(f"{path} holds no class. Give the folder that was `--out` of grading.")
        return cls(path, own_homework)

    def result(self, one: HandIn) -> Result:
        stored = self._load_result(one.run) if one.run else None
        return stored or Result(one.problem or "its stored run is gone; grade it again")

    def book(self) -> Gradebook:
        """The grades as they stand on disk."""
        if not (state := self._unchanged()):
            with self.lock("marks"):
                state = self._current()
        return state.book

    def write(self, key: str, version: str, cells: Row, seen: Row) -> Gradebook:
        """Mark the `version` of one person's work. The rest of the class is not worked out anew."""
        with self.lock("marks"):
            old = self._current()
            if (grade := old.book.by_key.get(key)) is None or grade.hand_in.version != version:
                raise Conflict("Other work has come in for this person. Load the page again.")
            marks, row = copy(old.draft.marks), dict(grade.row)
            marks.rows = [row if other is grade.row else other for other in marks.rows]
            draft = Draft(old.draft.roll, marks, old.draft.rows | {key: row})
            draft.write(key, cells, seen)
            book = Gradebook(draft.roll, draft.rows, draft.columns, self.result, old.book)
            self._history.load()
            self._sign(book.by_key[key], draft.columns)
            marks.save()
            self._history.save()
            self._last = _State(old.roll, draft, book)
        return book

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """The system frees a lock when its process dies."""
        self.record.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.record / f"{name}.lock").acquire(_PATIENCE, poll_interval=0.005):
                yield
        except Timeout as error:
            raise ValueError(f"Another command is still writing to {self.path}.") from error

    @contextmanager
    def change(self) -> Iterator[Draft]:
        """All of the change is saved, or, if it or the marks are at fault, none of it."""
        with self.lock("marks"), self._change() as draft:
            yield draft

    @contextmanager
    def _change(self) -> Iterator[Draft]:
        stored = self._bytes("record/roll.json")
        marks = MarksFile(self.path / "marks.csv")
        old_format = marks.content if marks.is_format_1 else None
        draft, notes = self._open(self._read_roll(stored), marks)
        yield draft
        book = self._complete(draft)
        if old_format and not stored:
            write_atomically(self.path / "earlier" / "marks-format-1.csv", old_format)
        if (text := draft.roll.text().encode()) != stored and draft.roll.people:
            write_atomically(self.record / "roll.json", stored := text)
        if marks.rows:
            marks.save()
        self._history.save()
        self.notes += notes
        self._last = _State(stored, draft, book)

    def _unchanged(self) -> _State | None:
        """What was last read or written here, if the files still hold exactly that."""
        last, on_disk = self._last, (self._bytes("record/roll.json"), self._bytes("marks.csv"))
        return last if last and (last.roll, last.draft.marks.content) == on_disk else None

    def _current(self) -> _State:
        if not self._unchanged():
            with self._change():
                pass
        assert self._last is not None
        return self._last

    def _bytes(self, name: str) -> bytes | None:
        path = self.path / name
        return path.read_bytes() if path.exists() else None

    def _read_roll(self, stored: bytes | None) -> Roll:
        try:
            return Roll.read(stored) if stored else Roll()
        except (ValueError, LookupError, TypeError) as error:
            raise ValueError(f"{self.record / 'roll.json'} cannot be read: {error}.") from error

    def _open(self, roll: Roll, marks: MarksFile) -> tuple[Draft, list[str]]:
        """A row for each person, with the teacher's edits and without the loss of newer marks."""
        adopt_rows(roll, marks.rows, self.path, self.store)
        for _, one in roll.hand_ins():
            if (result := self.result(one)).answers and result.homework not in roll.homework:
                roll.homework[result.homework] = self._describe(result.homework)
        draft = Draft(roll, marks, {})
        columns = draft.columns
        tracked = [*columns, TO_CHECK]
        present = {name.casefold() for name in marks.header}
        absent = [name for name in tracked if name.casefold() not in present]
        if roll.people:
            marks.add_columns(columns)
        for row in marks.rows:
            if row[KEY] in roll.people and not holds_anything(draft.rows.get(row[KEY], {})):
                draft.rows[row[KEY]] = row
            elif row[KEY] in roll.people and holds_anything(row):
                raise ValueError(f"{marks.path} has two marked rows for {row['file']}.")
        self._history.load()
        restored, emptied = 0, []
        for key in roll.people:
            if key not in draft.rows:
                row = draft.rows[key] = marks.new_row(key)
                row["revision"] = "-1"  # older than any that the history knows
            restored += self._history.catch_up(draft.rows[key], tracked, absent)
            emptied += [
                f"{draft.rows[key].get('name') or draft.rows[key]['file']}, {name} (was {cell!r})"
                for name, cell in self._history.emptied(draft.rows[key], columns).items()
            ]
        note = (
            f"marks.csv had lost marks of {restored} of the class, as when a spreadsheet saves a "
            "copy that it opened earlier. They are back, beside your edits. Open the file afresh."
        )
        notes = [note] if restored else []
        if emptied:  # on purpose, or by a second spreadsheet: the file cannot tell which
            listed = "; ".join(emptied[:_MOST_LISTED])
            more = ", and more, which record/history.jsonl has" if emptied[_MOST_LISTED:] else ""
            notes.append(f"These cells of marks.csv have been emptied: {listed}{more}.")
        return draft, notes

    def _describe(self, name: str) -> Homework:
        """Format 1 did not store the homework's questions."""
        from ..exercises.assignment import BUILT_IN, load_assignment  # slow to import
        from .describing import describe

        if name in self.own_homework:
            return describe(load_assignment(self.own_homework[name]))
        if name in BUILT_IN:
            return describe(load_assignment(name))
        raise ValueError(
            f"An earlier release graded {self.path} with your own homework file. "
            f"Give it once more, as --homework {name}."
        )

    def _complete(self, draft: Draft) -> Gradebook:
        """Give each person a row, and check the marks."""
        marks, columns = draft.marks, draft.columns
        marks.add_columns(columns)
        for key in [key for key in draft.roll.people if key not in draft.rows]:
            draft.rows[key] = marks.new_row(key)
        book = Gradebook(draft.roll, draft.rows, columns, self.result)
        shown = set()
        for grade in [*book.grades, *book.removed]:
            self._sign(grade, columns)
            shown.add(id(grade.row))
        marks.rows = [row for row in marks.rows if id(row) in shown or holds_anything(row)]
        return book

    def _sign(self, grade: Grade, columns: list[str]) -> None:
        """Fill in the cells that say whose the marks are, and for which version."""
        row = grade.row
        if not grade.outdated:
            row["version"] = grade.hand_in.version
        row |= {"name": grade.name, "student": grade.result.student, "file": grade.file}
        row |= {"revision": str(max(revision_of(row), 0)), "format": str(FORMAT)}
        self._history.note(row, [*columns, TO_CHECK])
