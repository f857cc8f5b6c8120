"""`course grade` and `course check`: from submissions to grades."""

from dataclasses import dataclass
from pathlib import Path

from ..grading.batch import Setup, grade_works, load_assignments
from ..grading.exports import Worksheet, canvas_csv
from ..grading.gradebook import Gradebook
from ..grading.marks import MarksFile
from ..grading.reports import write_reports
from ..grading.store import Store
from ..grading.submissions import Graded, open_submissions


@dataclass(frozen=True)
class Exports:
    """The Canvas assignment's title and the path of Moodle's worksheet, where wanted."""

    canvas: str | None = None
    moodle: Path | None = None
    grade_column: str | None = None
    partial: bool = False


def grade(source: Path, out: Path, setup: Setup, exports: Exports) -> list[str]:
    """Grade a class into `out`, and return the lines to tell the teacher."""
    if source.resolve() == out.resolve():
        raise ValueError("Give --out a folder of its own, not the folder of the submissions.")
    MarksFile(out / "marks.csv")  # a file that cannot be read is reported before the long work
    worksheet = Worksheet(exports.moodle, exports.grade_column) if exports.moodle else None
    book, marks, store = _gradebook(source, out, setup, skip=exports.moodle)
    marks.save()

    files, notes = {}, []
    if exports.canvas:
        files["canvas.csv"], said = canvas_csv(book, exports.canvas, exports.partial)
        notes += [f"canvas.csv: {note}." for note in said]
    if worksheet:
        files["moodle.csv"], said = worksheet.filled(book, exports.partial)
        notes += [f"moodle.csv: {note}." for note in said]
    notes += write_reports(out, book, store, files)
    for row in marks.unmatched:
        notes.append(f"marks.csv keeps marks for {row['file']!r}, which is not among these files.")
    return [*_summary(book), *notes, f"Open {out / 'class.html'}. Grades: {out / 'grades.csv'}."]


def _gradebook(
    source: Path, out: Path, setup: Setup, skip: Path | None = None
) -> tuple[Gradebook, MarksFile, Store]:
    assignments = load_assignments(setup.own_homework)
    not_submissions = [*setup.own_homework, *filter(None, [skip])]
    if not source.resolve().is_relative_to(out.resolve()):
        not_submissions.append(out)
    with open_submissions(source, not_submissions) as submissions:
        store = Store(out, setup.limits, setup.own_homework)
        outcomes = grade_works([one.work for one in submissions], store, setup, [source])
        graded = [
            Graded(one, outcome.result, outcome.key, one.version(), outcome.reused)
            for one, outcome in zip(submissions, outcomes, strict=True)
        ]
    marks = MarksFile(out / "marks.csv")
    return Gradebook(graded, assignments, marks), marks, store


def _summary(book: Gradebook) -> list[str]:
    grades = book.grades
    failed = [grade for grade in grades if grade.total is None]
    reused = sum(grade.graded.reused for grade in grades)
    counts = {
        "Graded": f"{len(grades) - len(failed)} of {len(grades)}",
        "Unchanged, so not run again": reused,
        "Flagged": sum(bool(grade.flags) for grade in grades),
        "Waiting for your marks": sum(grade.pending for grade in grades),
    }
    headline = " ".join(f"{label}: {count}." for label, count in counts.items() if count)
    return [headline, *(f"{grade.file}: {grade.status}." for grade in failed)]
