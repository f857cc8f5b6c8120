"""`course grade`: from a download to grades. A run adds to the class in the folder."""

from dataclasses import asdict
from functools import partial
from pathlib import Path

from ..exercises.ids import own_id
from ..files import digest
from ..grading.batch import Outcome, Setup, grade_works, load_assignments
from ..grading.decisions import change_system
from ..grading.describing import describe
from ..grading.folder import Folder
from ..grading.gradebook import Gradebook
from ..grading.hand_ins import EMPTY, sort_files, work_of
from ..grading.matching import enter
from ..grading.roll import HandIn, Roll
from ..grading.store import Store
from ..grading.submissions import Download, read_download
from ..grading.systems import TITLES, Label, Listing, believable, read_labels, recognise
from .export import Exports, write_out


def grade(
    source: Path, out: Path, setup: Setup, exports: Exports, system: str | None = None
) -> list[str]:
    """Grade `source` into `out`, and return the lines to tell the teacher."""
    if source.resolve() == out.resolve():
        raise ValueError("Give --out a folder of its own, not the folder of the submissions.")
    assignments = load_assignments(setup.own_homework)
    folder = Folder(out, setup.own_homework)
    roll = folder.book().roll  # marks that cannot be read are reported before the long work
    exports.check()
    skip = dict.fromkeys(setup.own_homework, "your homework file") | {out: "the grading folder"}
    skip |= {exports.moodle: "your Moodle worksheet"} if exports.moodle else {}
    download = read_download(source, folder.copies, skip)
    found, labels = _labels(download, folder, roll, system)
    incoming = sort_files(download, labels, folder.copies)

    # Those who are not in this download are graded again, if that can be done as it was before.
    limits = digest(asdict(setup.limits))[:8]
    here = {one.version for one in incoming}
    absent = [
        one
        for person in roll.people.values()
        for one in person.hand_ins
        if one.limits == limits and one.version not in here and not person.removed
        if one in person.latest or one.id == person.chosen
        if folder.result(one).homework in ("", *assignments)
    ]
    works = [partial(work_of, one, folder.copies) for one in [*incoming, *absent]]
    store = Store(out, setup.limits, setup.own_homework)
    private = [source, *map(Path, roll.sources)]
    outcomes = grade_works(works, store, setup, [path for path in private if path.exists()])

    with folder.change() as draft:  # marking may have gone on meanwhile
        again = {
            one.id: outcome for one, outcome in zip(absent, outcomes[len(incoming) :], strict=True)
        }
        for _, one in draft.roll.hand_ins():
            if one.id in again:
                _note(one, again[one.id], limits)
        for one, outcome in zip(incoming, outcomes, strict=False):
            _note(one, outcome, limits)
        for name in {outcome.result.homework for outcome in outcomes if outcome.result.answers}:
            draft.roll.homework[name] = describe(assignments[name])
        if system or labels:
            change_system(draft.roll, found)
        enter(draft.roll, incoming, download.source, draft.marked)
        draft.roll.ignored |= download.ignored
        exports.remember(draft.roll, folder)

    reused = sum(outcome.reused for outcome in outcomes[: len(incoming)])
    summary = _summary(folder.book(), incoming, reused, len(download.ignored))
    return [*summary, *write_out(folder, exports), f'To mark the class: course mark "{out}"']


def _labels(
    download: Download, folder: Folder, roll: Roll, system: str | None
) -> tuple[str, dict[str, Label]]:
    """The class's system, which is decided once, and what it says of these files."""

    def first_line(path: str) -> str:
        file = download.files.get(path)
        text = folder.copies.read(file.content)[:500] if file and file.content else b""
        return text.decode(errors="replace").partition("\n")[0]

    known = [one.file.path for _, one in roll.hand_ins()]
    whole = Listing({*download.files, *known}, download.source.name, first_line)
    system = system or roll.system or recognise(whole)
    labels = read_labels(system, whole)
    new = {path: labels[path] for path in download.files if path in labels}
    trusted = [
        Label(one.account, one.file.name, one.prefix)
        for _, one in roll.hand_ins()
        if one.account and system == roll.system
    ]
    return system, believable(new, trusted)


def _note(one: HandIn, outcome: Outcome, limits: str) -> None:
    result = outcome.result
    one.run, one.problem, one.limits = outcome.key, result.problem, limits
    one.student = own_id(result.student) or one.student
    worked = any(answer.points != 0 for answer in result.answers.values())
    one.telling = bool(one.student or worked) if result.answers else one.core != EMPTY


def _summary(book: Gradebook, incoming: list[HandIn], reused: int, ignored: int) -> list[str]:
    grades = book.grades
    failed = [grade for grade in grades if grade.total is None]
    counts = {
        "Graded": f"{len(grades) - len(failed)} of {len(grades)}",
        "Unchanged, so not run again": reused,
        "Flagged": sum(bool(grade.flags or grade.doubts) for grade in grades),
        "Waiting for your marks": sum(grade.pending for grade in grades),
        "Ignored files": ignored,
    }
    lines = [" ".join(f"{label}: {count}." for label, count in counts.items() if count)]
    if any(one.account for one in incoming):
        lines.append(f"The file names are read as {TITLES[book.roll.system]}'s (see --system).")
    lines += [f"{grade.file}: {grade.status}." for grade in failed]
    lines += [f"To settle: {g.file}: {doubt}." for g in grades for doubt in g.doubts]
    here = {one.id for one in incoming}
    for grade in book.removed:
        if any(one.id in here for one in grade.person.hand_ins):
            lines.append(f"{grade.name} was removed from the class, and stays out.")
    if old := sum(not grade.hand_in.source for grade in grades):
        lines.append(f"An earlier release graded {old} of the class. Grade their files again.")
    return lines
