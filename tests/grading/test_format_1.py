"""A folder that release 0.1.0 wrote and a teacher marked, in format_1/, opens whole."""

import shutil
from pathlib import Path

import pytest

from tests.grading.classes import by_name, course, feedback, grade, notebook, table, write_class

FOLDER = Path(__file__).with_name("format_1")
OLD_MARKS = table(FOLDER / "graded/marks.csv")
OLD_TOTALS = {name: row["total"] for name, row in by_name(FOLDER / "graded").items()}


@pytest.fixture
def out(out):
    shutil.copytree(FOLDER, out.parent, dirs_exist_ok=True)
    shutil.unpack_archive("submissions.zip", "submissions")
    return Path("graded")


def assert_every_cell_is_kept(out):
    new = {row["file"]: row for row in table(out / "marks.csv")}
    for old in OLD_MARKS:
        for column in old.keys() - {"student", "version", "format"}:
            now = f"{column} (yours)" if column in ("name", "late penalty") else column
            assert new[old["file"]][now] == old[column]
    assert {row["format"] for row in new.values()} == {"2"}


def test_it_opens_without_the_submissions(out):
    course("export", out, "--moodle", "worksheet.csv")
    assert_every_cell_is_kept(out)
    rows = by_name(out)
    assert {name: rows[name]["total"] for name in OLD_TOTALS} == OLD_TOTALS
    assert "très bien" in feedback(out, "Zoë*") and "image/png" in feedback(out, "Zoë*")
    assert "The second essay" in feedback(out, "Student Two*")  # these two share the placeholder
    assert "The sixth essay" in feedback(out, "Student Six*")
    assert "A second try" in feedback(out, "Student Four*")
    assert "changed since you marked it" in rows["Student Four"]["flags"]
    assert rows["Student Five"]["standardise"] == "pending"  # its print was taken for library use
    assert [row["Grade"] for row in table(out / "moodle.csv")] == ["9.5", "5", "9", "", "", "", ""]
    assert (out / "earlier/marks-format-1.csv").read_bytes() == (
        FOLDER / "graded/marks.csv"
    ).read_bytes()


def test_one_late_notebook_adds_to_it_and_the_old_export_goes(out):
    grade(write_class(Path("late"), {"hw.ipynb": notebook("s8")}), out)
    assert_every_cell_is_kept(out)
    assert set(by_name(out)) == {*OLD_TOTALS, "Student Seven", "s8"}
    assert not (out / "moodle.csv").exists()


def test_its_submissions_keep_their_marks_when_graded_again(out):
    grade("submissions", out)
    assert_every_cell_is_kept(out)
    rows = by_name(out)
    assert len(rows) == 7 and rows["Zoë One"]["total"] == "9.5"
    in_doubt = [name for name, row in rows.items() if "changed since" in row["flags"]]
    assert in_doubt == ["Student Four", "Student Three"]  # format 1 could not tell two PDFs apart


def test_it_opens_when_its_file_names_hold_no_accounts(out):
    old = [{**row, "file": row["file"].replace("_assignsubmission_file", "")} for row in OLD_MARKS]
    (out / "marks.csv").write_text(
        (out / "marks.csv").read_text("utf-8").replace("_assignsubmission_file", ""), "utf-8"
    )
    for folder in list(Path("submissions").iterdir()):
        folder.rename(str(folder).replace("_assignsubmission_file", ""))
    grade("submissions", out)
    new = {row["file"]: row["description"] for row in table(out / "marks.csv")}
    assert new == {row["file"]: row["description"] for row in old}
    assert len(table(out / "grades.csv")) == 7
