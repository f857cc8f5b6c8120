"""The marks survive regrading, spreadsheets, and two programs that write them at once."""

import csv
import shutil
from pathlib import Path

import pytest

from course_utils.grading.folder import Conflict, Folder
from course_utils.grading.rubrics import read_rubric
from tests.grading.classes import (
    FULL,
    course,
    feedback,
    grade,
    grades,
    mark,
    notebook,
    table,
    write_class,
    write_table,
)

ZOE, BO = "Zoë_1_assignsubmission_file/hw.ipynb", "=Bo_2_assignsubmission_file/hw.ipynb"
PDF = "Cy_3_assignsubmission_file/hw.pdf"


@pytest.fixture
def out(out):
    grade(write_class(Path("in"), {ZOE: notebook("007"), BO: notebook("bo"), PDF: b"%PDF"}), out)
    return out


def in_the_browser(out, name, cells, seen=None):
    folder = Folder(out)
    (one,) = [one for one in folder.book().grades if one.name == name]
    folder.write(one.key, one.hand_in.version, cells, seen or {})


@pytest.mark.parametrize(
    ("number", "saved"),
    [
        ("2.5", {}),
        ("2,5", {"delimiter": ";", "encoding": "utf-8-sig"}),
        ("2,50", {"quoting": csv.QUOTE_ALL, "lineterminator": "\n"}),
        (" 2.5 ", {"delimiter": "\t"}),
    ],
)
def test_marks_and_overrides_survive_as_spreadsheets_save_them(out, number, saved):
    given = {"description": number, "comment": "- Good; <b>clear</b>,\nshort", "seen": "Tuesday"}
    mark(out, {ZOE: {**given, "student": "7"}, BO: {"mean": "0"}, PDF: {"total": "6"}}, **saved)
    for _ in range(2):
        grade("in", out)
        assert [row["total"] for row in grades(out).values()] == ["4", "6", "7.5"]
    assert grades(out)[ZOE]["status"] == "graded"
    assert "- Good; &lt;b&gt;clear" in feedback(out, "Zoë*")
    assert [row["seen"] for row in table(out / "marks.csv") if row["file"] == ZOE] == ["Tuesday"]


@pytest.mark.parametrize(
    ("change", "saved", "cause"),
    [
        ({"description": "01.May"}, {}, "'01.May' for description"),
        ({"description": "4"}, {}, "from 0 to 3"),
        ({"description": "nan"}, {}, "'nan'"),
        ({"late penalty": "120%"}, {}, "from 0 to 100%"),
        ({"format": "3"}, {}, "Upgrade"),
        ({}, {"encoding": "cp1252"}, "CSV UTF-8"),
        ({}, {"encoding": "utf-16"}, "CSV UTF-8"),
    ],
)
def test_marks_that_cannot_be_read_stop_the_run_and_change_nothing(out, change, saved, cause):
    mark(out, {ZOE: change}, **saved)
    before = [(out / name).read_bytes() for name in ("marks.csv", "grades.csv")]
    assert cause in grade("in", out, fails=True)
    assert [(out / name).read_bytes() for name in ("marks.csv", "grades.csv")] == before


@pytest.mark.parametrize(
    ("cells", "total"),
    [
        ({"late penalty": "1,5"}, "6.5"),
        ({"late penalty": "25 %"}, "6"),
        ({"late penalty": "10"}, "0"),
        ({"late penalty": "2", "total": "10"}, "8"),
    ],
)
def test_a_late_penalty_is_points_or_a_share(out, cells, total):
    mark(out, {ZOE: {"description": "3", **cells}})
    course("export", out)
    assert grades(out)[ZOE]["total"] == total and "late penalty" in feedback(out, "Zoë*")


def test_the_page_shows_rubric_lines_only_while_they_explain_the_points(out):
    cells = {"description rubric": "1.5 + 0", "description comment": "Name a limit."}
    mark(out, {ZOE: {"description": "1.5", **cells}})
    course("export", out)
    assert all(words in feedback(out, "Zoë*") for words in ["1.5 / 2", "0 / 1", "Name a limit."])
    mark(out, {ZOE: {"description": "3"}})
    course("export", out)
    assert "1.5 / 2" not in feedback(out, "Zoë*")


def test_nothing_is_pending_once_the_total_is_set(out):
    mark(out, {ZOE: {"total": "7"}})
    course("export", out)
    assert "pending" not in feedback(out, "Zoë*") + str(grades(out)[ZOE])


@pytest.mark.parametrize(
    ("lines", "points", "wanted"),
    [
        (["2: a", "1.5 points: b", "(0,5) c", "d [1 pt]"], 5, [2, 1.5, 0.5, 1]),
        (["Clear", "Right", "2 axes have labels"], 10, [3.33, 3.33, 3.34]),
        (["3: excellent", "1: weak", "Be kind"], 3, [3, 1, 0]),
        (["1: a"], 3, [1, 2]),
        ([], 4, [4]),
    ],
)
def test_any_rubric_can_give_full_marks(lines, points, wanted):
    assert [line.points for line in read_rubric(lines, points)] == pytest.approx(wanted, abs=0.011)


def test_a_file_that_a_script_writes_in_format_1_is_read_each_time(out):
    for points, total in [(3, "9.5"), (1, "7.5")]:
        (out / "marks.csv").write_text(
            "student,file,scatter,description,mean,standardise,total,comment,version,format\n"
            f"007,{ZOE},1.5,{points},,,,Well done,,1\n",
            encoding="utf-8",
        )
        grade("in", out)
        assert (grades(out)[ZOE]["total"], grades(out)[ZOE]["flags"]) == (total, "")


def test_headers_are_read_in_any_case_and_order(out):
    (out / "marks.csv").write_text(f"MEAN,File,Student,Version,Format\n0,{BO},,,\n1,,Sum,,3\n")
    grade("in", out)
    assert grades(out)[f"'{BO}"]["total"] == "4" and len(grades(out)) == 3


def test_marks_csv_alone_carries_the_marks_to_a_new_folder(out):
    mark(out, {ZOE: {"description": "3"}})
    Path("new").mkdir()
    shutil.copy(out / "marks.csv", "new")
    grade("in", "new")
    assert [row["total"] for row in grades(Path("new")).values()] == ["5", "", "8"]


def test_an_edited_grades_file_is_kept(out):
    (out / "grades.csv").write_text("my own notes")
    assert "earlier" in grade("in", out)
    assert [path.read_text() for path in out.glob("earlier/*/*")] == ["my own notes"]
    assert grades(out)[ZOE]["total"] == FULL


def test_a_spreadsheet_left_open_does_not_undo_newer_marks(out):
    opened = {row["file"]: row for row in table(out / "marks.csv")}
    in_the_browser(out, "Zoë", {"description": "3"})
    for points, total in [("2", "10"), ("1", "9"), ("", "8")]:
        opened[ZOE]["scatter"] = points
        write_table(out / "marks.csv", list(opened.values()))
        assert "They are back" in course("export", out)
        assert (grades(out)[ZOE]["total"], grades(out)[ZOE]["flags"]) == (total, "")


def test_marks_that_a_second_spreadsheet_empties_are_named(out):
    opened = table(out / "marks.csv")
    mark(out, {ZOE: {"description": "3"}})
    course("export", out)
    write_table(out / "marks.csv", opened)
    assert "Zoë, description (was '3')" in course("export", out)
    assert "(was" not in course("export", out)


def test_two_marks_for_one_answer_are_both_shown_and_neither_is_final(out):
    opened = [row | {"description": "1"} for row in table(out / "marks.csv")]
    in_the_browser(out, "Zoë", {"description": "3"})
    write_table(out / "marks.csv", opened)
    assert f"{ZOE} is left out: description was '3'" in course("export", out, "--feedback")
    mark(out, {ZOE: {"to check": ""}})
    assert f"{ZOE} is left out" not in course("export", out, "--feedback")


def test_marks_typed_into_an_old_copy_are_not_taken_for_the_new_version(out):
    opened = [row | {"description": "1"} for row in table(out / "marks.csv")]
    grade(write_class(Path("in"), {ZOE: notebook("007", mean="")}), out)
    write_table(out / "marks.csv", opened)
    course("export", out)
    assert "changed since you marked it" in grades(out)[ZOE]["flags"]


@pytest.mark.parametrize("lost", ["file", "row", "column"])
def test_marks_come_back_when_part_of_the_file_is_deleted(out, lost):
    mark(out, {ZOE: {"description": "3"}})
    course("export", out)
    rows = [row for row in table(out / "marks.csv") if lost != "row" or row["file"] != ZOE]
    gone = "description" if lost == "column" else ""
    write_table(out / "marks.csv", [{k: row[k] for k in row if k != gone} for row in rows])
    if lost == "file":
        (out / "marks.csv").unlink()
    assert "They are back" in course("export", out)
    assert (grades(out)[ZOE]["total"], grades(out)[ZOE]["flags"]) == ("8", "")


def test_a_change_to_a_cell_that_has_changed_meanwhile_is_refused(out):
    mark(out, {ZOE: {"description": "2"}})
    with pytest.raises(Conflict, match="description is now '2'"):
        in_the_browser(out, "Zoë", {"description": "3"}, seen={"description": ""})
    in_the_browser(out, "Zoë", {"scatter": "1"}, seen={"scatter": ""})
    course("export", out)
    assert grades(out)[ZOE]["total"] == "8"


def test_a_history_that_a_crash_cut_short_is_still_used(out):
    with (out / "record/history.jsonl").open("a") as history:
        history.write('\n{"time": "20')
    in_the_browser(out, "Zoë", {"description": "3"})
    (out / "marks.csv").unlink()
    course("export", out)
    assert grades(out)[ZOE]["total"] == "8"
