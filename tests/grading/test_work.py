"""What is read from a notebook, what waits for the teacher, and what the store keeps."""

import json
import site
from base64 import b64encode
from dataclasses import replace

import pytest

from course_utils.grading import store as storing
from course_utils.grading import work as reading
from course_utils.grading.batch import Setup, grade_works, load_assignments
from course_utils.grading.judging import judge
from course_utils.grading.records import Run
from course_utils.grading.results import Answer, Result
from course_utils.grading.store import Store
from course_utils.grading.work import Unreadable, Work, read_work
from tests.cases import ROOT
from tests.grading.kernels import MEAN, OPEN, STANDARDISE, graded, saved

PNG = b"\x89PNG a picture"
BUNDLE = {"image/png": b64encode(PNG).decode()}
ESSAY = "y rises with x"
BESIDE = {
    "mine.py": b"from lib.tools import f",
    "lib/__init__.py": b"",
    "lib/tools.py": b"open('table.csv')",
    "table.csv": b"1",
    "part1.txt": b"1",
    "mean.py": b"",
    "essay.pdf": b"",
    "venv/numpy.py": b"",
    "../mine.py": b"",
    "/mine.py": b"",
    "C:\\mine.py": b"",
}


def beside(files):
    return {name: lambda content=content: content for name, content in files.items()}


@pytest.mark.parametrize(
    ("code", "files"),
    [
        ("import numpy\nmean = 1", []),
        ("import mine", ["lib/__init__.py", "lib/tools.py", "mine.py", "table.csv"]),
        ("%run mean", ["mean.py"]),
        ("pd.read_csv('./table.csv')", ["table.csv"]),
        ("open(f'part{k}.txt')", ["part1.txt"]),
    ],
)
def test_the_helper_files_are_those_that_the_code_names(code, files):
    work = read_work(saved(code), beside(BESIDE))
    assert work.files == {name: BESIDE[name] for name in files}
    assert work.documents == ["essay.pdf", "part1.txt"]


def test_helper_files_past_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr(reading, "LARGEST_FILE", 30)
    with pytest.raises(Unreadable, match="helper files are larger"):
        read_work(saved("import mine"), beside(BESIDE))


@pytest.mark.parametrize("outputs", [None, 3, [3], [{"data": {"image/png": "?=a"}}]])
def test_a_damaged_output_does_not_stop_the_reading(outputs):
    assert read_work(saved({"source": "1", "outputs": outputs})) == Work(["1"])


def blank_ridge(*more, errors=None, records=None, files=None):
    """The answers to the blank ridge homework with further cells, had it been run."""
    cells = json.loads((ROOT / "notebooks/11_homework_ridge.ipynb").read_bytes())["cells"]
    work = read_work(saved(*cells, *more), beside(files or {}))
    assignments = load_assignments([])
    blank = {question.name: {} for question in assignments["ridge"].questions}
    errors = {len(work.code) - 1: errors} if errors else {}
    run = Run("ridge", "s1", blank | (records or {}), errors=errors)
    result, figures = judge(run, work, assignments, 0)
    return result.answers["figure"], result.answers["explanation"], figures


def test_an_untouched_notebook_earns_a_final_zero():
    figure, essay, _ = blank_ridge("hw = cu.homework('ridge', student='s1')\nshares = [1, 2]")
    assert (figure.points, essay.points) == (0, 0)


@pytest.mark.parametrize(
    ("cell", "error"),
    [
        ({"cell_type": "markdown", "source": f"{ESSAY}."}, None),
        ({"cell_type": "raw", "source": ESSAY}, None),
        (f'my_text = """\n{ESSAY}\n"""', None),
        (f"# {ESSAY}", None),
        (ESSAY, "SyntaxError: invalid syntax"),
    ],
)
def test_an_essay_anywhere_in_the_file_waits_for_the_teacher(cell, error):
    figure, essay, _ = blank_ridge(cell, errors=error)
    assert (essay.status, essay.points, figure.points) == ("waiting", None, 0)
    assert essay.text.rstrip(".") == ESSAY


@pytest.mark.parametrize(
    ("cell", "picture"),
    [
        ({"source": "draw()", "outputs": [{"output_type": "display_data", "data": BUNDLE}]}, PNG),
        ({"cell_type": "markdown", "source": "", "attachments": {"a.png": BUNDLE}}, PNG),
        ("plt.plot(DFS, DFS)", None),
    ],
)
def test_a_figure_anywhere_in_the_file_waits_for_the_teacher(cell, picture):
    figure, essay, figures = blank_ridge(cell)
    assert (figure.status, figure.points, essay.points) == ("waiting", None, 0)
    assert figures.get("figure") == picture


@pytest.mark.parametrize(
    "how",
    [
        {"records": {"figure": None, "explanation": None}},
        {"records": dict.fromkeys(["figure", "explanation"], {"error": "TypeError"})},
        {"files": {"Report.PDF": b""}},
        {"files": {"onlinetext.html": b""}},
        {"files": {"answers.md": b""}},
    ],
    ids=["its cell was not reached", "it was refused", "a PDF", "an online text", "Markdown"],
)
def test_an_answer_that_went_astray_waits_for_the_teacher(how):
    assert [answer.points for answer in blank_ridge(**how)[:2]] == [None, None]


WORK = Work([OPEN, MEAN, STANDARDISE], ["Zoë"], [PNG], {"a.py": b"\xff"}, ["a.pdf"])
RESULT = Result("", "warmup", "s1", {"mean": Answer("correct", "", 1)}, cell_errors={2: "Error"})


def test_a_stored_run_comes_back_whole_and_is_not_run_again(tmp_path):
    store = Store(tmp_path)
    key = store.key(WORK)
    store.save(key, RESULT, {"scatter": PNG})
    store = Store(tmp_path)
    (outcome,) = grade_works([lambda: WORK], store, Setup())
    assert (outcome.result, outcome.key, outcome.reused) == (RESULT, key, True)
    assert store.figure(key, "scatter").read_bytes() == PNG
    assert store.released() == {}


def test_any_change_to_the_work_or_the_packages_gives_a_new_key(tmp_path, monkeypatch):
    changes = [{"code": []}, {"prose": []}, {"pictures": []}, {"documents": []}]
    changes += [{"files": {"a.py": b""}}, {"files": {"b.py": b"\xff"}}, {}]
    keys = [Store(tmp_path).key(replace(WORK, **change)) for change in changes]
    (tmp_path / "statsmodels-0.14.dist-info").mkdir()
    monkeypatch.setattr(site, "getusersitepackages", lambda: tmp_path)
    keys.append(Store(tmp_path).key(WORK))
    monkeypatch.setattr(storing, "PACKAGE", ROOT / "course_utils" / "grading")
    assert len({*keys, Store(tmp_path).key(WORK)}) == len(changes) + 2


# As version 0.1.0 stored a right `standardise` that printed.
FORMAT_1 = """{"problem": "", "homework": "warmup", "student": "s1", "answers": {
"mean": {"status": "correct", "message": "", "points": 1.0, "text": ""},
"standardise": {"status": "not yet right", "message":
"This one is for you to write: use NumPy, not course_utils.", "points": 0.0, "text": ""},
"scatter": {"status": "missing", "message": "No cell hands it in.", "points": 0, "text": ""},
"description": {"status": "handed in", "message": "", "points": null, "text": "It rises."}},
"errors": [], "flags": ["missing: scatter"]}"""


@pytest.fixture
def released(tmp_path):
    (tmp_path / "runs").mkdir()
    for name, text in {"seed": "7", "written.json": "{}", "abc.json": FORMAT_1}.items():
        (tmp_path / "runs" / name).write_text(text)
    return tmp_path


def test_a_run_in_format_1_opens_whole_but_for_its_false_zero(released):
    store = Store(released)
    (result,) = store.released().values()
    assert result == store.load("abc") and store.seed == 7
    assert [answer.points for answer in result.answers.values()] == [1, None, 0, None]
    assert result.answers["description"].text == "It rises."
    assert result.flags[0] == "missing: scatter" and "standardise" in result.flags[1]


@pytest.mark.slow
def test_the_false_zero_is_recomputed_when_the_notebook_is_at_hand(released):
    printing = STANDARDISE.replace("x: ", "x: print(x.shape) or ")
    (outcome,) = graded([[OPEN, MEAN, printing]], released)
    assert outcome.result.answers["standardise"].points == 4 and not outcome.reused
    assert (released / "runs/abc.json").read_text() == FORMAT_1
