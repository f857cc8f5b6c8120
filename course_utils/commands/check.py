"""`course check` and `hw.check()`: one notebook, graded as the teacher will grade it."""

import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path

from ..exercises.assignment import Assignment
from ..exercises.marked import MarkedQuestion
from ..grading.batch import Setup, grade_works, load_assignments
from ..grading.confinement import Unavailable
from ..grading.limits import MB
from ..grading.results import Result
from ..grading.store import Store
from ..grading.work import LARGEST_FILE, Beside, Unreadable, Work, read_work

_MOST_FILES = 10_000


def check(notebook: Path, setup: Setup) -> list[str]:
    """Grade one notebook, with the helper files beside it, and return the lines to show."""
    assignments = load_assignments(setup.own_homework)
    try:
        work = read_work(_read(notebook), _beside(notebook, setup.own_homework))
    except Unreadable as reason:
        raise ValueError(f"{notebook.name} cannot be graded: {reason}.") from reason
    work = replace(work, documents=[])  # what else lies in the folder is not handed in
    with tempfile.TemporaryDirectory() as out:
        store = Store(Path(out), setup.limits, setup.own_homework)
        store.seed = 1  # inputs that the notebook did not try, but the same on every run
        result = grade_works([lambda: work], store, setup, [notebook])[0].result
    if not result.answers:
        raise ValueError(f"{notebook.name} cannot be graded: {result.problem}.")
    heading = f"{notebook.name}, id {result.student}"
    return [heading, *_scores(result, assignments[result.homework]), *_notes(result, work)]


def _read(path: Path) -> bytes:
    if path.stat().st_size > LARGEST_FILE:
        raise Unreadable(f"{path.name} is larger than {LARGEST_FILE // MB} MB")
    return path.read_bytes()


def _beside(notebook: Path, own_homework: list[Path]) -> Beside:
    """The nearest files first, since the notebook may lie in a very large folder."""
    nearby = chain.from_iterable(notebook.parent.glob("[!.]*/" * n + "[!.]*") for n in range(4))
    files = {
        path.relative_to(notebook.parent).as_posix(): partial(_read, path)
        for path in islice(nearby, _MOST_FILES)
        if path.is_file()
    }
    for path in [notebook, *own_homework]:
        files.pop(path.name, None)
    return files


def _scores(result: Result, assignment: Assignment) -> Iterator[str]:
    width = max(map(len, result.answers))
    for question in assignment.questions:
        answer = result.answers[question.name]
        points = "pending" if answer.points is None else f"{answer.points:g}"
        score = f"{points:>7} / {question.points:<3g}"
        first, *more = f"{answer.status}. {answer.message}".strip().splitlines()
        yield f"  {question.name:{width}} {score} {first}"
        yield from (f"      {line}" for line in more)
    earned = sum(answer.points or 0 for answer in result.answers.values())
    available = sum(q.points for q in assignment.questions if not isinstance(q, MarkedQuestion))
    yield f"Automatic score: {earned:g} of {available:g}."


def _notes(result: Result, work: Work) -> Iterator[str]:
    yield from (f"Error in {error}" for error in result.errors)
    yield from (f"Note: {flag}." for flag in result.flags if not flag.startswith("code cell"))
    if work.files:
        yield f"Hand in these too, unless the notebook writes them: {', '.join(work.files)}."


def check_own(notebook: Path, own_homework: list[Path]) -> list[str]:
    """One's own code needs no confinement, but with it the run is more like the teacher's."""
    try:
        return check(notebook, Setup(own_homework=own_homework))
    except Unavailable:
        return check(notebook, Setup(confined=False, own_homework=own_homework))


if __name__ == "__main__":  # as `hw.check()` starts it
    try:
        print(*check_own(Path(sys.argv[1]), list(map(Path, sys.argv[2:]))), sep="\n")
    except (ValueError, OSError) as error:
        sys.exit(str(error))
