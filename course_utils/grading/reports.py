"""Writing what follows from the grades. A file that we did not write as it stands is kept."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import TypeVar

from ..files import digest, write_atomically
from .exports import (
    Export,
    canvas_export,
    feedback_export,
    feedback_zip,
    kept_worksheet,
    moodle_export,
)
from .folder import Folder
from .gradebook import Grade
from .pages import class_page, feedback_page

_ZIP = "feedback.zip"
Step = TypeVar("Step")


class Reports:
    """Keeps grades.csv, the exports and the pages of a folder in step with its grades.

    `give_way` is called between small steps, so that a server can answer a request first.
    """

    def __init__(self, folder: Folder, give_way: Callable[[], None] = lambda: None) -> None:
        self.folder, self._give_way = folder, give_way
        self.notes: list[str] = []
        self._listing = folder.store.folder / "written.json"
        self._written: dict[str, str] = {}  # the fingerprint of each file
        self._pages: dict[str, tuple[object, str]] = {}  # what each page was last made from

    def write(self, partial: bool = False, with_zip: bool = False) -> dict[str, Export]:
        """An export that was asked for once is written again each time, or else taken away."""
        with self.folder.lock("reports"):
            self._written = {}
            with suppress(FileNotFoundError, ValueError):  # then every file is taken for edited
                self._written = json.loads(self._listing.read_bytes())
            self._aside = self.folder.path / "earlier" / f"{datetime.now():%Y-%m-%d_%H.%M.%S.%f}"
            try:
                return self._write_all(partial, with_zip)
            finally:
                write_atomically(self._listing, json.dumps(self._written))
                if self._aside.exists():
                    self.notes.append(f"Edited and outdated files are kept in {self._aside}.")

    def _write_all(self, partial: bool, with_zip: bool) -> dict[str, Export]:
        folder, book, exports = self.folder, self.folder.book(), {}
        if book.roll.canvas:
            exports["canvas.csv"] = canvas_export(book, partial)
        if book.roll.worksheet:
            exports["moodle.csv"] = moodle_export(book, kept_worksheet(folder, book), partial)
        pages = {f"feedback/{grade.page}": grade for grade in book.grades}
        wanted = {"grades.csv", "class.html", _ZIP, *exports, *pages}
        for name in self._written.keys() - wanted:
            path = folder.path / name
            is_ours = path.exists() and digest(path.read_bytes()) == self._written[name]
            if is_ours and name.startswith("feedback/"):  # renamed, or its person has gone
                path.unlink()
            self._set_aside(name)
        for name, export in self._in_steps(exports.items()):
            self._write(name, export.text)
        changed = self._write("grades.csv", "\ufeff" + book.csv())  # tells Excel that it is UTF-8
        for name, grade in self._in_steps(pages.items()):
            changed |= self._write_page(name, grade)
        if with_zip:
            exports[_ZIP] = feedback_export(book, partial)
            self._write(_ZIP, feedback_zip(exports[_ZIP], folder))
        elif changed and _ZIP in self._written:  # too slow to make after every mark
            (folder.path / _ZIP).unlink(missing_ok=True)
            del self._written[_ZIP]
            self.notes.append(f"{_ZIP} was out of date and is removed. --feedback makes it again.")
        self._write("class.html", "".join(self._in_steps(class_page(folder, book))))
        return exports

    def _in_steps(self, steps: Iterable[Step]) -> Iterator[Step]:
        for step in steps:
            self._give_way()
            yield step

    def _write_page(self, name: str, grade: Grade) -> bool:
        basis = grade.hand_in, grade.marks, grade.points, grade.doubts, grade.homework, grade.name
        if self._pages.get(name) == (basis, self._written.get(name)):
            return False
        changed = self._write(name, feedback_page(grade, self.folder.store))
        self._pages[name] = basis, self._written[name]
        return changed

    def _write(self, name: str, content: str | bytes) -> bool:
        """True if the file has changed."""
        content = content if isinstance(content, bytes) else content.encode(errors="replace")
        path = self.folder.path / name
        old = path.read_bytes() if path.exists() else None
        if old != content:
            if old is not None and digest(old) != self._written.get(name):
                self._set_aside(name)
            write_atomically(path, content)
        self._written[name] = digest(content)
        return old != content

    def _set_aside(self, name: str) -> None:
        if (path := self.folder.path / name).exists():
            (self._aside / name).parent.mkdir(parents=True, exist_ok=True)
            path.rename(self._aside / name)
        self._written.pop(name, None)
