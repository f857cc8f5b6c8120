"""The class's grades: automatic results, the teacher's marks, and flags across submissions."""

import re
from collections import Counter
from dataclasses import dataclass

from ..exercises.assignment import Assignment, comparable_id
from ..exercises.marked import MarkedQuestion
from ..exercises.questions import Question
from ..exercises.student import PLACEHOLDER_ID
from ..files import digest
from .marks import Marks, MarksFile
from .spreadsheets import number_text, table_text
from .submissions import Graded


@dataclass(frozen=True)
class Grade:
    """One submission. `assignment` is the class's if the submission did not open one."""

    graded: Graded
    assignment: Assignment | None
    marks: Marks
    flags: list[str]

    @property
    def file(self) -> str:
        return self.graded.submission.file

    @property
    def questions(self) -> list[Question]:
        return list(self.assignment.questions) if self.assignment else []

    @property
    def points(self) -> dict[str, float | None]:
        """By question, with None for what the teacher has yet to mark."""
        automatic = {name: answer.points for name, answer in self.graded.result.answers.items()}
        return automatic | {name: n for name, n in self.marks.points.items() if name != "total"}

    @property
    def pending(self) -> bool:
        return "total" not in self.marks.points and None in self.points.values()

    @property
    def total(self) -> float | None:
        """The points so far. None, never 0, unless every question has been looked at."""
        if "total" in self.marks.points:
            return self.marks.points["total"]
        if not self.questions or len(self.points) < len(self.questions):
            return None
        return sum(points or 0 for points in self.points.values())

    @property
    def out_of(self) -> float:
        return sum(question.points for question in self.questions)

    @property
    def status(self) -> str:
        result = self.graded.result
        if not result.answers:
            return f"{'not graded' if self.total is None else 'marked by hand'}: {result.problem}"
        parts = ["graded", result.problem, "marks pending" if self.pending else ""]
        return "; ".join(filter(None, parts))

    @property
    def page(self) -> str:
        """The name of the feedback page: readable, unique, and safe on any system."""
        words = re.sub(r"[^\w-]+", "_", self.file.removesuffix(".ipynb")).strip("_-")
        return f"{words.encode()[:120].decode(errors='ignore')}-{digest(self.file)[:6]}.html"


class Gradebook:
    """All the grades. `homework` is the one that most submissions answer."""

    def __init__(
        self, graded: list[Graded], assignments: dict[str, Assignment], marks: MarksFile
    ) -> None:
        counts = Counter(one.result.homework for one in graded if one.result.answers)
        self.assignments = {name: assignments[name] for name, _ in counts.most_common()}
        self.homework = next(iter(self.assignments), "")
        questions = [q for assignment in self.assignments.values() for q in assignment.questions]
        self.columns = list(dict.fromkeys(question.name for question in questions))
        by_teacher = [q.name for q in questions if isinstance(q, MarkedQuestion)]
        rows = marks.match(graded, list(dict.fromkeys(by_teacher + self.columns)))
        self._ids = Counter(comparable_id(one.result.student) for one in graded)
        self._owners = Counter(one.submission.owner for one in graded)
        self.grades = []
        for one, row in zip(graded, rows, strict=True):
            assignment = self.assignments.get(one.result.homework or self.homework)
            most = {q.name: q.points for q in assignment.questions} if assignment else {}
            most["total"] = sum(most.values()) or float("inf")
            given = marks.marks(row, one.version, most)
            self.grades.append(Grade(one, assignment, given, self._flags(one, given)))

    def grades_for(self, homework: str) -> list[Grade]:
        """The grades of the submissions that answer one homework."""
        return [grade for grade in self.grades if grade.graded.result.homework == homework]

    def csv(self) -> str:
        """The text of grades.csv."""
        about = ["name", "homework", "flags"]
        header = ["student", "file", "status", *self.columns, "total", "out_of", *about]
        return table_text(header, map(self._row, self.grades))

    def _row(self, grade: Grade) -> list[str]:
        result, owner = grade.graded.result, grade.graded.submission.owner
        cells = {
            name: "pending" if n is None else number_text(n) for name, n in grade.points.items()
        }
        totals = [grade.total, grade.out_of]
        return [
            *(result.student, grade.file, grade.status),
            *(cells.get(name, "") for name in self.columns),
            *("" if grade.total is None else number_text(n or 0) for n in totals),
            *(owner.name if owner else "", result.homework, "; ".join(grade.flags)),
        ]

    def _flags(self, one: Graded, marks: Marks) -> list[str]:
        student, owner = comparable_id(one.result.student), one.submission.owner
        flags = []
        if student not in ("", PLACEHOLDER_ID) and self._ids[student] > 1:
            flags.append(f"duplicate id: it is in {self._ids[student]} submissions")
        if owner and self._owners[owner] > 1:
            flags.append(f"{self._owners[owner]} files from one person")
        if one.result.answers and one.result.homework != self.homework:
            flags.append(f"it answers {one.result.homework}, while most answer {self.homework}")
        if marks.outdated:
            flags.append("changed since you marked it")
        return flags + one.result.flags
