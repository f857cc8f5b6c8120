"""Each learning system's download, graded and then imported by that system's own rules.

The rules are those of Moodle's mod/assign (classes/downloader.php, gradingtable.php and the two
importers in feedback/), Canvas's content_zipper.rb and assignment.rb, and gh-classroom's clone
command. Blackboard's and Brightspace's names follow public scripts that read their downloads.
"""

import html
import re
import zipfile
from pathlib import Path

import pytest

from tests.grading.classes import (
    by_name,
    course,
    grade,
    mark,
    notebook,
    table,
    write_class,
    write_table,
    zipped,
)

ENGLISH = "Identifier|Full name|Email address|Status|Group|Grade|Maximum grade|Grade can be changed|Last modified (submission)|Last modified (grade)|Feedback comments"  # noqa: E501
GERMAN = "ID|Vollständiger Name|E-Mail-Adresse|Status|Gruppe|Bewertung|Bestwertung|Bewertung kann geändert werden|Zuletzt geändert (Abgabe)|Zuletzt geändert (Bewertung)|Feedback als Kommentar"  # noqa: E501
FINNISH = "Tunniste|Nimi|Sähköposti|Tila|Ryhmä|Arvosana|Maksimi|Muutettavissa|Muokattu (palautus)|Muokattu (arviointi)|Palaute"  # noqa: E501
WORDS = {ENGLISH: "Participant ", GERMAN: "Teilnehmer/in", FINNISH: "Osallistuja "}


def worth(points, student):
    """A notebook with nothing left to mark."""
    cut = {5: {}, 4: {"mean": ""}, 1: {"standardise": ""}}[points]
    return notebook(student, description="", **cut)


def download(files, *options, fails=False):
    Path("download.zip").write_bytes(zipped(files))
    return grade("download.zip", "out", *options, fails=fails)


def pages(out):
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def total_on(page):
    return re.search(r"<b>([\d.]+)</b> of", page)[1]


class Moodle:
    """`people` has a name and a team, or None, for each participant id."""

    def __init__(self, people, language=ENGLISH, maximum="10.00", blind=False, **dialect):
        self.header, self.word, self.people = language.split("|"), WORDS[language], people
        teams = any(team for _, team in people.values())
        hidden = [*([] if teams else [4]), *([1, 2] if blind else [])]
        rows = [
            [f"{self.word}{k}", name, f"{k}@example.org", "Submitted", team, "", maximum, "Yes"]
            + ["-", "-", "- as before" if k == 99 else ""]
            for k, (name, team) in people.items()
        ]
        shown = [{self.header[k]: c for k, c in enumerate(r) if k not in hidden} for r in rows]
        write_table("sheet.csv", shown, **dialect)
        self.options = ["--moodle", "sheet.csv", "--feedback"]

    def imported(self, out, column=5):
        rows = table(out / "moodle.csv")
        cells = {int(r[self.header[0]][len(self.word) :]): r[self.header[column]] for r in rows}
        return {participant: cell for participant, cell in cells.items() if cell}

    def uploaded(self, out):
        found = {}
        for name, page in pages(out).items():
            fields = name.split("_", 4)
            assert name[0] not in ".~" and fields[2:4] == ["assignsubmission", "file"]
            found[int(fields[1])] = total_on(page)
        return found


@pytest.mark.slow
@pytest.mark.parametrize("language", WORDS, ids=["English", "German", "Finnish"])
@pytest.mark.parametrize("joint", ["/", "_/", "_"], ids=["folders", "before 4.1", "flat"])
def test_moodle(out, language, joint):
    names = {11: "Zoë de la Roy", 12: ". Sukarno", 13: "Li O'Neil", 14: "Di Text", 99: "No Show"}
    moodle = Moodle({k: (name, None) for k, name in names.items()}, language, "100,00")

    def path(k, file, plugin="file"):
        return f"{names[k].replace(chr(39), '')}_{k}_assignsubmission_{plugin}{joint}{file}"

    files = {
        path(11, "hw_1_2_final.ipynb"): worth(5, "a"),
        path(11, "onlinetext.html", "onlinetext"): b"<p>Sorry</p>",
        path(12, "hw.ipynb"): worth(4, "b"),
        path(12, "03_ridge.ipynb"): notebook(open="", mean="", standardise="", description=""),
        path(13, "work.zip"): zipped({"hw.ipynb": worth(1, "c"), "essay.pdf": b"%PDF"}),
        path(14, "onlinetext.html", "onlinetext"): b"<p>I was ill</p>",
    }
    said = download(files, *moodle.options)
    assert moodle.imported(out) == {11: "50", 12: "40", 13: "10"}
    assert moodle.uploaded(out) == {11: "5", 12: "4", 13: "1"}
    assert any(name.startswith("Zoë de la Roy_11_") for name in pages(out))
    assert len(by_name(out)) == 4 and "fresh worksheet" in said
    assert html.unescape(moodle.imported(out, 10)[99]) == "- as before"


@pytest.mark.parametrize("language", WORDS, ids=["English", "German", "Finnish"])
def test_moodle_with_names_hidden(out, language):
    moodle = Moodle({7: ("", None), 8: ("", None)}, language, blind=True)
    word = moodle.word.strip().replace("/", "")
    files = {f"{word}_{k}_assignsubmission_file/hw.ipynb": worth(k - 3, str(k)) for k in (7, 8)}
    download(files, *moodle.options)
    assert moodle.imported(out) == moodle.uploaded(out) == {7: "4", 8: "5"}


@pytest.mark.parametrize("blind", [False, True])
@pytest.mark.parametrize("language", WORDS, ids=["English", "German", "Finnish"])
def test_every_member_of_a_moodle_team_gets_its_grade(out, language, blind):
    teams = {12: "R&D: two", 13: "Team_1", 14: "Team_1", 15: "R&D: two", 16: "Default group"}
    people = {k: (f"Student {k}", team) for k, team in (teams | {17: "Team 3"}).items()}
    moodle = Moodle(people, language, blind=blind)
    files = {
        "Team 1_12_assignsubmission_file/hw.ipynb": worth(5, "a"),
        "Ramp;D two_13_assignsubmission_file/hw.ipynb": worth(4, "b"),
        "Default group_assignsubmission_file/hw.ipynb": worth(1, "c"),
    }
    download(files, *moodle.options)
    assert moodle.imported(out) == {12: "4", 13: "5", 14: "5", 15: "4", 16: "1"}
    assert moodle.uploaded(out) == {12: "5", 13: "4"}  # this upload goes by the team's id


@pytest.mark.parametrize("language", [ENGLISH, GERMAN], ids=["English", "German"])
def test_a_team_of_moodle_4_0_is_found_through_its_member(out, language):
    moodle = Moodle({1: ("Al B", "Red"), 2: ("Cy D", "Red"), 3: ("Ed F", "Blue")}, language)
    download({"Red-Cy D_2_assignsubmission_file_/hw.ipynb": worth(5, "a")}, *moodle.options)
    assert moodle.imported(out) == {1: "5", 2: "5"}


def test_a_number_that_is_someone_else_in_the_worksheet_is_not_exported(out):
    moodle = Moodle({12: ("Ann Roy", None)})
    said = download({"Red_12_assignsubmission_file/hw.ipynb": worth(5, "a")}, *moodle.options)
    assert moodle.imported(out) == {} and "participant 12 is Ann Roy" in said


@pytest.mark.parametrize("labels", ["Fail\nPass", "1\n2\n3\n4\n5\n6", "Nicht bestanden Bestanden"])
@pytest.mark.parametrize("language", [GERMAN, FINNISH], ids=["German", "Finnish"])
def test_a_scale_is_recognised_in_any_language(out, language, labels):
    moodle = Moodle({1: ("Al", None), 2: ("Cy", None)}, language, labels)
    said = download({"hw.ipynb": worth(5, "a")}, *moodle.options, fails=True)
    assert re.search("scale|--grade-column", said) and ("scale" in said or "\n" not in labels)
    told = ["--grade-column", moodle.header[5]]
    assert "scale" in download({"hw.ipynb": worth(5, "a")}, *moodle.options, *told, fails=True)


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("Identifier,Grade,Maximum grade\nParticipant 1,,ten", "one number"),
        ("Identifier,Grade,Scale\nParticipant 1,,Fail Pass", "scale"),
        ("Id,A,B\nParticipant 1,,", "--grade-column"),
        ("student,total\nann,3", "not a Moodle"),
    ],
)
def test_a_worksheet_that_leaves_the_points_in_doubt_is_refused(out, sheet, cause):
    Path("sheet.csv").write_text(sheet)
    assert cause in download({"hw.ipynb": notebook()}, "--moodle", "sheet.csv", fails=True)


@pytest.mark.parametrize("comment", ["-2 for lateness\nSee <b> & me", "=1+1", "@you", "'tis -"])
def test_a_comment_reaches_moodle_as_typed(out, comment):
    moodle, file = Moodle({1: ("Al", None)}, delimiter=";"), "Al_1_assignsubmission_file/hw.ipynb"
    download({file: worth(5, "a")})
    mark(out, {file: {"comment": comment}})
    course("export", out, *moodle.options)
    cell = moodle.imported(out, 10)[1]
    assert cell[0] not in "=+-@" and "<" not in cell.replace("<br>", "")
    assert html.unescape(cell.replace("<br>", "\n")) == comment


@pytest.mark.parametrize("first", ["Feedback comments", "Group"])
def test_an_english_worksheet_may_have_its_columns_in_any_order(out, first):
    moodle, file = Moodle({1: ("Al", "Red")}), "Red_7_assignsubmission_file/hw.ipynb"
    write_table("sheet.csv", [{first: ""} | row for row in table("sheet.csv")])
    download({file: worth(5, "a")})
    mark(out, {file: {"comment": "Good"}})
    course("export", out, *moodle.options)
    assert (moodle.imported(out), moodle.imported(out, 10)) == ({1: "5"}, {1: "Good"})


def test_exports_follow_the_grades_or_go(out):
    moodle, file = Moodle({1: ("Al", None)}), "Al_1_assignsubmission_file/hw.ipynb"
    download({file: worth(4, "a")}, *moodle.options)
    download({file: worth(4, "a")})
    assert (out / "feedback.zip").exists()
    assert "fresh worksheet" in download({file: worth(5, "a")})
    assert moodle.imported(out) == {1: "5"} and not (out / "feedback.zip").exists()


def canvas_imported(out):
    rows = table(out / "canvas.csv")
    assert all(list(row) == ["Student", "ID", "Section", "Week 1"] for row in rows)
    return {int(row["ID"]): row["Week 1"] for row in rows}


def canvas_uploaded(out):
    """A page is placed by the first two fields that are numbers: the user and the attachment."""
    numbers = {name: [int(f) for f in name.split("_") if f.isdigit()] for name in pages(out)}
    return {tuple(numbers[name][:2]): total_on(page) for name, page in pages(out).items()}


def test_canvas(out):
    files = {
        "royann_501_9001_11_homework_ridge.ipynb": worth(5, "a"),
        "royann_501_9005_mine-1.py": b"x = 1",
        "team_3_502_9002_hw.ipynb": worth(4, "b"),
        "lowcy_503_text.html": b"<p>I was ill</p>",
        "team_4_LATE_504_9003_2027_hw.ipynb": worth(1, "c"),
        "lidi_505_9004_20271234_hw.ipynb": worth(5, "d"),
        "oed_LATE_506_link.html": b"<a>",
    }
    download(files)
    mark(out, {"lowcy_503_text.html": {"total": "2"}})
    said = course("export", out, "--canvas", "Week 1", "--feedback")
    assert canvas_imported(out) == {501: "5", 502: "4", 503: "2", 504: "1", 505: "5"}
    wanted = {(501, 9001): "5", (502, 9002): "4", (504, 9003): "1", (505, 9004): "5"}
    assert canvas_uploaded(out) == wanted and "could not place the page" in said

    late = {"homework_1_2027_eve.ipynb": worth(4, "e"), "nafy_LATE_508_9100_x.ipynb": worth(1, "f")}
    grade(write_class(Path("mail"), late), out)
    assert set(canvas_imported(out)) == {501, 502, 503, 504, 505, 508}
    course("assign", out, "mail/homework_1_2027_eve.ipynb", "canvas:507")
    assert canvas_imported(out)[507] == "4"


@pytest.mark.parametrize(
    ("file", "wanted"),
    [
        ("team_3_502_9002_hw.ipynb", {502: "5"}),
        ("roy_502_9002_11_homework.ipynb", {502: "5"}),
        ("roy_502_9002_20271234_hw.ipynb", {}),
        ("LATE_anon_x7Yz2_9002_hw.ipynb", {}),
    ],
)
def test_one_canvas_name_is_read_rightly_or_not_at_all(out, file, wanted):
    download({file: worth(5, "a")}, "--canvas", "Week 1", "--system", "canvas")
    assert canvas_imported(out) == wanted


def test_two_different_notebooks_from_one_person_wait_for_the_teacher(out):
    files = {"roy_5_1_a.ipynb": worth(5, "bo"), "roy_5_2_b.ipynb": worth(4, "bo")}
    assert "different totals" in download(files, "--canvas", "Week 1")
    assert canvas_imported(out) == {}
    course("assign", out, "roy_5_2_b.ipynb")
    download(files)
    assert canvas_imported(out) == {5: "4"}


def totals(out):
    return {(r["name"], r["account id"]): r["total"] for r in table(out / "grades.csv")}


def test_blackboard(out):
    def attempt(user, name, day, files):
        stem = f"Week_1 homework_{user}_attempt_2027-01-{day:02}-09-30-00"
        receipt = f"Name: {name} ({user})\r\nAssignment: Week_1 homework\r\n".encode()
        return {f"{stem}.txt": receipt, **{f"{stem}_{file}": one for file, one in files.items()}}

    files = (
        attempt("ann_roy", "Ann Roy", 12, {"hw.ipynb": worth(4, "a")})
        | attempt("ann_roy", "Ann Roy", 9, {"hw.ipynb": worth(5, "a")})
        | attempt("bo_roy", "Bo Roy", 9, {"hw.ipynb": worth(1, "b")})
        | attempt("bo_roy", "Bo Roy", 10, {"essay.pdf": b"%PDF"})
        | attempt("cy", "Cy Low", 9, {})
    )
    download(files, "--feedback")
    wanted = {("Ann Roy", "ann_roy"): "4", ("Bo Roy", "bo_roy"): "1", ("Cy Low", "cy"): ""}
    assert totals(out) == wanted
    assert {name.partition("_feedback")[0] for name in pages(out)} == {"ann_roy", "bo_roy"}
    assert all(file in (out / "class.html").read_text("utf-8") for file in files)


@pytest.mark.parametrize("joint", ["/", " - "], ids=["folders", "flat"])
@pytest.mark.parametrize(
    "dates",
    [("Sep 24, 2024 926 PM", "Oct 1, 2024 105 AM"), ("9 May 2025 110 PM", "10 May 2025 1210 AM")],
)
def test_brightspace(out, joint, dates):
    files = {
        f"101-77 - Ann Roy-Li - {dates[0]}{joint}hw.ipynb": worth(5, "a"),
        f"101-77 - Ann Roy-Li - {dates[1]}{joint}hw - final.ipynb": worth(4, "a"),
        f"102-77 - Bo Low - {dates[0]}{joint}hw.ipynb": worth(1, "b"),
        "index.html": b"<table>",
    }
    download(files, "--feedback")
    assert totals(out) == {("Ann Roy-Li", "101"): "4", ("Bo Low", "102"): "1"}
    assert sorted(name[:9] for name in pages(out)) == ["101-77 - ", "102-77 - "]
    assert all(file in (out / "class.html").read_text("utf-8") for file in files)


def test_brightspace_attempts_whose_dates_cannot_be_read_wait_for_the_teacher(out):
    names = [f"101-77 - Ann - {day} mei 2025 2126/hw.ipynb" for day in (9, 10)]
    assert "different totals" in download({names[0]: worth(5, "a"), names[1]: worth(4, "a")})


@pytest.mark.parametrize("source", ["clones", "clones/week-1-submissions"])
def test_github_classroom(out, source):
    lesson = notebook(open="", mean="", standardise="", description="")
    shared = {"README.md": b"#", ".git/HEAD": b"ref", ".gitignore": b"*", "01_lesson.ipynb": lesson}
    repositories = {"ann-roy": {"work/hw.ipynb": worth(5, "a")}, "bo": {"hw.ipynb": worth(4, "b")}}
    for user, files in repositories.items():
        write_class(Path(f"clones/week-1-submissions/week-1-{user}"), shared | files)
    grade(source, out)
    assert totals(out) == {("ann-roy", "ann-roy"): "5", ("bo", "bo"): "4"}
    assert len(list(out.glob("runs/*.json"))) == 2 + 1  # no lesson is run; one is written.json
