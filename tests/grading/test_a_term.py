"""A term played at random. Each essay and comment names its student, so a stray one shows."""

import re
import shutil
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from course_utils.commands.export import Exports, assign, export
from course_utils.commands.grade import grade
from course_utils.files import digest
from course_utils.grading.batch import Setup
from course_utils.grading.decisions import join
from course_utils.grading.folder import Folder
from tests.grading.classes import as_bytes, notebook, says, table, write_table
from tests.grading.stored_runs import use_stored_runs

STUDENTS = ["Ann", "Bo", "Cy"]
students = st.sampled_from(STUDENTS)
names = st.sampled_from(["a", "b", "c"])


class Interrupted(BaseException):
    pass


class Term(RuleBasedStateMachine):
    """In Moodle an account says whose a file is, whatever id it holds. A folder has none."""

    def __init__(self):
        super().__init__()
        self.patches = pytest.MonkeyPatch()
        use_stored_runs(self.patches)
        self.root = Path(tempfile.mkdtemp())
        self.source, self.out = self.root / "in", self.root / "out"
        self.source.mkdir()
        self.files = {}  # each student's path
        self.serial = count()
        self.seen = set()  # the fingerprint of each file that has been graded
        self.marks = {}  # the student, the points and the marked version, by comment
        self.open_copy = None  # marks.csv as a spreadsheet has it open

    def teardown(self):
        self.patches.undo()
        shutil.rmtree(self.root)

    def path(self, student, name):
        folder = f"{student}_{STUDENTS.index(student) + 1}_assignsubmission_file"
        return self.source / (folder if self.moodle else "") / f"{name}.ipynb"

    def put(self, student, path, content):
        if student in self.files:
            self.files[student].unlink()
        self.files = {other: p for other, p in self.files.items() if p != path}
        self.files[student] = path
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)

    def work(self, student, typed, right=True):
        essay = says(f"by {student} {next(self.serial)}")
        return as_bytes(notebook(typed, description=essay, **({} if right else {"mean": ""})))

    @initialize(moodle=st.booleans())
    def begin(self, moodle):
        self.moodle = moodle
        people = [
            {"Identifier": f"Participant {k}", "Full name": name, "Grade": ""}
            | {"Maximum grade": "10", "Last modified (grade)": "-", "Feedback comments": ""}
            for k, name in enumerate(STUDENTS, start=1)
        ]
        write_table(self.root / "sheet.csv", people)
        for student, name in [("Ann", "a"), ("Bo", "b")]:
            self.put(student, self.path(student, name), self.work(student, student))
        self.run(self.source, Exports(moodle=self.root / "sheet.csv"))
        for student in self.files:
            self.mark(STUDENTS.index(student), 2, "browser")

    @rule(student=students, name=names, typed=st.integers(0, 3), right=st.booleans())
    def hand_in_or_resubmit(self, student, name, typed, right):
        ids = [student, student.upper(), "your id", "Ann" if self.moodle else student]
        self.put(student, self.path(student, name), self.work(student, ids[typed], right))
        self.run(self.source)

    @precondition(lambda self: not self.moodle)
    @rule(student=students, other=students, readable=st.booleans())
    def hand_in_under_the_name_of_anothers_file(self, student, other, readable):
        if other in self.files:
            unreadable = f"%PDF by {student} {next(self.serial)}".encode()
            content = self.work(student, student) if readable else unreadable
            self.put(student, self.files[other], content)
            self.run(self.source)

    @rule(student=students, name=names)
    def rename(self, student, name):
        if student in self.files:
            self.put(student, self.path(student, name), self.files[student].read_bytes())
            self.run(self.source)

    @precondition(lambda self: not self.moodle and len(self.files) > 1)
    @rule()
    def swap(self):
        (a, first), (b, second) = list(self.files.items())[-2:]
        contents = first.read_bytes(), second.read_bytes()
        second.write_bytes(contents[0])
        first.write_bytes(contents[1])
        self.files |= {a: second, b: first}
        self.run(self.source)

    @rule(student=students)
    def corrupt(self, student):
        if student in self.files:
            self.files[student].write_bytes(f"%PDF by {student} {next(self.serial)}".encode())
            self.run(self.source)

    @rule(student=students, name=names)
    def email(self, student, name):
        path = self.root / f"mail{next(self.serial)}" / f"{name}.ipynb"
        path.parent.mkdir()
        path.write_bytes(self.work(student, student))
        self.run(path)

    @rule(k=st.integers(0, 9), points=st.integers(0, 3), how=st.sampled_from(["browser", "csv"]))
    def mark(self, k, points, how):
        folder = Folder(self.out)
        grades = folder.book().grades
        one = grades[k % len(grades)]
        student = self.author(folder, one.hand_in)
        comment = f"-for {student} {next(self.serial)}"
        cells = {"description": str(points), "comment": comment, "version": ""}
        self.marks.pop(one.marks.comment, None)
        self.marks[comment] = student, points, one.hand_in.file.content
        if how == "browser":
            self.open_copy = self.open_copy or (self.out / "marks.csv").read_bytes()
            folder.write(one.key, one.hand_in.version, cells, one.row)
        else:
            rows = table(self.out / "marks.csv")
            rows = [row | (cells if row["person key"] == one.key else {}) for row in rows]
            write_table(self.out / "marks.csv", rows[::-1])
            self.open_copy = None
        export(folder, Exports())
        self.check()

    @rule()
    def say_whose_a_file_is(self):
        folder = Folder(self.out)
        for one in [one for one in folder.book().grades if one.maybe][:1]:
            other = one.maybe[0]
            same = self.author(folder, one.hand_in) == self.author(folder, other.hand_in)
            if same and not (one.marks.comment and other.marks.comment):
                with folder.change() as draft:
                    pair = draft.roll.people[one.key], draft.roll.people[other.key]
                    join(draft.roll, *pair, draft.marked)
            else:
                assign(folder, one.key, None)
            self.run(self.source)

    @precondition(lambda self: self.open_copy)
    @rule()
    def save_the_spreadsheet_that_was_left_open(self):
        (self.out / "marks.csv").write_bytes(self.open_copy)
        self.run(self.source)

    @rule(student=students, writes=st.integers(0, 9))
    def interrupt_and_regrade(self, student, writes):
        if student in self.files:
            self.files[student].write_bytes(self.work(student, student))
        allowed, replace = count(writes, -1), Path.replace

        def until_interrupted(draft, path):
            if next(allowed) <= 0:
                raise Interrupted
            return replace(draft, path)

        with pytest.MonkeyPatch.context() as patch, suppress(Interrupted):
            patch.setattr(Path, "replace", until_interrupted)
            grade(self.source, self.out, Setup(), Exports())
        self.check_marks()
        self.run(self.source)

    def run(self, source, exports=None):
        grade(source, self.out, Setup(), exports or Exports())
        paths = [source] if source.is_file() else list(source.rglob("*.ipynb"))
        self.seen |= {digest(path.read_bytes())[:32] for path in paths}
        page = (self.out / "class.html").read_text(encoding="utf-8")
        assert all(f"{path.name}</td>" in page for path in paths)
        if self.moodle and source.is_dir():
            for student in self.files:
                assert sum(row["name"] == student for row in table(self.out / "grades.csv")) == 1
        self.check()

    def author(self, folder, hand_in):
        return re.search(r"by (\w+) \d", folder.copies.read(hand_in.file.content).decode())[1]

    def check_marks(self):
        """No mark is lost or on another person, and none passes for a version it was not for."""
        folder = Folder(self.out)
        marked = [one for one in folder.book().grades if one.marks.comment]
        assert sorted(one.marks.comment for one in marked) == sorted(self.marks)
        for one in marked:
            student, points, content = self.marks[one.marks.comment]
            assert (self.author(folder, one.hand_in), one.points["description"]) == (
                student,
                points,
            )
            assert one.outdated == (one.hand_in.file.content != content)
        assert self.seen <= {one.file.content for _, one in folder.book().roll.hand_ins()}

    def check(self):
        self.check_marks()
        for page in (self.out / "feedback").iterdir():
            assert len(set(re.findall(r"(?:by|-for) (\w+) \d", page.read_text("utf-8")))) <= 1
        rows = {row["name"]: row for row in table(self.out / "grades.csv")}
        for entry in table(self.out / "moodle.csv"):
            row = rows.get(entry["Full name"], {"status": "absent"})
            final = row["status"] == "graded" and not re.search("changed|may be", row["flags"])
            assert entry["Grade"] == (row["total"] if final else "")
            assert re.findall(r"for (\w+)", entry["Feedback comments"]) == [row.get("name")][:final]


TestTerm = pytest.mark.slow(Term.TestCase)
TestTerm.settings = settings(
    max_examples=40,
    stateful_step_count=15,
    derandomize=True,
    deadline=None,
    phases=[Phase.generate],  # shrinking a term takes minutes
    suppress_health_check=list(HealthCheck),
)
