"""`course export`, `assign` and `remove`: changing and handing back a class, with no kernel."""

from dataclasses import dataclass
from pathlib import Path

from ..grading import decisions
from ..grading.exports import enrolled
from ..grading.folder import Folder
from ..grading.gradebook import PENDING
from ..grading.reports import Reports
from ..grading.roll import Roll
from ..grading.worksheet import Worksheet

_MOST_LISTED = 5  # of those who only wait for marks, so that the other reasons stand out


@dataclass(frozen=True)
class Exports:
    """The Canvas assignment's title and the path of Moodle's worksheet, where wanted."""

    canvas: str | None = None
    moodle: Path | None = None
    grade_column: str | None = None
    partial: bool = False
    feedback: bool = False

    def check(self) -> None:
        if self.moodle:
            Worksheet(self.moodle, self.grade_column or "")

    def remember(self, roll: Roll, folder: Folder) -> None:
        roll.canvas = self.canvas or roll.canvas
        if self.moodle:
            roll.worksheet = folder.copies.keep(self.moodle.read_bytes())
            roll.grade_column = self.grade_column or ""


def export(folder: Folder, exports: Exports) -> list[str]:
    """Write the reports and the exports from the marks as they stand."""
    exports.check()
    with folder.change() as draft:
        exports.remember(draft.roll, folder)
    return write_out(folder, exports)


def assign(folder: Folder, file: str, owner: str | None) -> list[str]:
    """Say whose a file is. With no owner, it counts, and is nobody else's."""
    accounts = enrolled(folder, folder.book())
    with folder.change() as draft:
        person, one = decisions.find_file(draft.roll, file)
        found = decisions.find_owner(draft.roll, owner, accounts) if owner else person
        person = decisions.assign(draft.roll, person, one, found, draft.marked)
        if not owner:
            decisions.separate(draft.roll, person)
    grade = folder.book().by_key[person.key]
    said = f"{one.file.path} belongs to {grade.name}, whose grade is for {grade.file}."
    return [said, *write_out(folder, Exports())]


def remove(folder: Folder, who: str, undo: bool) -> list[str]:
    """Take a person out of the grades and the exports. Their marks and files are kept."""
    with folder.change() as draft:
        person = decisions.find_person(draft.roll, who)
        person.removed = not undo
    name = folder.book().by_key[person.key].name
    said = f"{name} is back in the class." if undo else f"{name} is removed; --undo reverses that."
    return [said, *write_out(folder, Exports())]


def write_out(folder: Folder, exports: Exports) -> list[str]:
    """Write the folder's reports, and return the lines to tell the teacher."""
    reports, lines = Reports(folder), []
    for name, one in reports.write(exports.partial, exports.feedback).items():
        lines.append(f"{name} has {len(one.grades)} of {len(folder.book().grades)}.")
        left_out = one.left_out
        if (waiting := sum(why == PENDING for _, why in left_out)) > _MOST_LISTED:
            left_out = [(grade, why) for grade, why in left_out if why != PENDING]
            lines.append(f"{name}: {waiting} are left out: {PENDING}.")
        lines += [f"{name}: {grade.file} is left out: {why}." for grade, why in left_out]
        lines += [f"{name}: {note}." for note in one.notes]
    if any(line.endswith(f"{PENDING}.") for line in lines):
        lines.append("--partial exports the points so far.")
    out = folder.path
    where = f"Open {out / 'class.html'}. Grades: {out / 'grades.csv'}."
    return [*lines, *folder.notes, *reports.notes, where]
