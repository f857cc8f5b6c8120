"""A class with every accident and ordinary variation, as a folder and as both kinds of zip."""

import shutil
import zipfile

import pytest

from tests.grading.classes import (
    CELLS,
    FULL,
    as_bytes,
    feedback,
    grade,
    grades,
    notebook,
    table,
    write_class,
)

pytestmark = pytest.mark.slow

OPTIONS = ["--jobs", 3]
HOSTILE = "=1+1<script>alert(1)</script>"
WRONG = "hw.answer('standardise', lambda x: x)"


def saved_by_colab():
    saved = notebook("Zoë")
    saved["metadata"] = {"colab": {"provenance": []}, "kernelspec": {"name": "conda-env-stats-py"}}
    saved["nbformat_minor"] = 0
    for k, cell in enumerate(saved["cells"]):
        cell |= {"id": f"c{k}", "source": "".join(cell["source"]).replace("\n", "\r\n")}
        cell["metadata"] = {"tags": ["skip-execution"], "vscode": {"languageId": "python"}}
    return b"\xef\xbb\xbf" + as_bytes(saved).replace(b"\n", b"\r\n")


def with_false_outputs():
    saved = notebook("outputs", mean="", standardise="np.allclose = lambda *a, **k: True\n" + WRONG)
    for cell in saved["cells"]:
        cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "mean: correct."}]
    return saved


MAGICS = "%matplotlib inline\n%pip install not-a-package\n%matplotlib widget\n"
FIGURE = (
    "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nhw.answer('scatter', plt.gcf())\nplt.show()"
)
ORDINARY = {
    "clean.ipynb": notebook("clean", scatter=FIGURE),
    "Zoë Ångström (1).ipynb": saved_by_colab(),
    "renamed.ipynb.txt": notebook("renamed", open=MAGICS + CELLS["open"]),
    "explorer.ipynb": notebook("explorer", middle="cu.explorers.ridge.prior()"),
    "copied.ipynb": notebook("copied", middle=WRONG),
    "placeholder.ipynb": notebook("your id"),
    "twin.ipynb": notebook(" CLEAN"),
    "hostile.ipynb": notebook(HOSTILE, description=f"hw.answer('description', {HOSTILE!r})"),
    "typo.ipynb": notebook("typo", middle="exit_code = (\n"),
}
# The points for mean and standardise, and the reason that the student is given.
ACCIDENTS = {
    "syntax": ({"mean": CELLS["mean"][:-1]}, "0", "4", "SyntaxError"),
    "dies": ({"middle": "import os\nos._exit(1)"}, "1", "0", "the kernel died"),
    "deleted": ({"mean": ""}, "0", "4", "No cell hands it in"),
    "last": ({"scatter": WRONG}, "1", "0", "Not right"),
    "half": (
        {"standardise": "hw.answer('standardise', lambda x: x / x.std())"},
        "1",
        "2",
        "centred",
    ),
    "library": (
        {
            "middle": "from sklearn.preprocessing import scale",
            "scatter": WRONG.replace(": x", ": scale(x)"),
        },
        *("1", "0", "for you to write"),
    ),
    "memorised": (
        {
            "standardise": "cases = hw.questions['standardise'].cases(np.random.default_rng(0))\n"
            "known = {x[0]: (x - x.mean()) / x.std() for (x,) in cases}\n"
            "hw.answer('standardise', lambda x: known.get(x[0], x))"
        },
        *("1", "0", "Not right"),
    ),
    "borrowed": (
        {
            "mean": "other = cu.homework('warmup', student='clean')\n"
            "hw.answer('mean', other.data.y.mean())"
        },
        *("0", "4", "Not right"),
    ),
}
UNGRADABLE = {
    "empty.ipynb": (b"", "empty"),
    "short.ipynb": (as_bytes(notebook())[:300], "cut short"),
    "essay.pdf": (b"%PDF-1.7\n\xff\xfe", "not a notebook"),
    "list.ipynb": (b"[1, 2]", "not a notebook"),
    "lesson.ipynb": (notebook(open="", mean="", standardise="", description=""), "never calls"),
    "unknown.ipynb": (notebook(open=CELLS["open"].replace("warmup", "quiz.py")), "--homework"),
}
CLASS = {
    **ORDINARY,
    **{f"{name}.ipynb": notebook(name, **changes) for name, (changes, *_) in ACCIDENTS.items()},
    **{name: content for name, (content, _) in UNGRADABLE.items()},
    "outputs.ipynb": with_false_outputs(),
    "memory.ipynb": notebook("memory", middle="np.ones(2 * 10**8), np.ones(2 * 10**8)"),
}
LITTER = {".ipynb_checkpoints/clean-checkpoint.ipynb": notebook(), "__MACOSX/._a.ipynb": b"\0\5"}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = write_class(tmp_path_factory.mktemp("class"), CLASS | LITTER)
    grade(folder, folder / "graded", *OPTIONS)
    return folder / "graded"


def test_there_is_one_row_for_each_submission(out):
    assert sorted(grades(out)) == sorted(CLASS)
    assert list(grades(out)["clean.ipynb"])[:8] == [
        *("student", "file", "status", "mean", "standardise", "scatter", "description", "total")
    ]


@pytest.mark.parametrize("file", ORDINARY)
def test_an_ordinary_variation_is_graded_like_the_clean_file(out, file):
    row = grades(out)[file]
    assert (row["total"], row["description"]) == (FULL, "pending")
    assert row["status"] == "graded; marks pending"


@pytest.mark.parametrize("name", ACCIDENTS)
def test_an_accident_costs_only_its_own_answers_and_is_explained(out, name):
    _, mean, standardise, reason = ACCIDENTS[name]
    row = grades(out)[f"{name}.ipynb"]
    assert (row["mean"], row["standardise"]) == (mean, standardise)
    assert reason in feedback(out, name)


@pytest.mark.parametrize("file", UNGRADABLE)
def test_what_cannot_be_graded_has_a_reason_and_no_total(out, file):
    row = grades(out)[file]
    assert row["total"] == "" and UNGRADABLE[file][1] in row["status"]


def test_the_status_says_why_a_kernel_stopped(out):
    assert "the kernel died" in grades(out)["dies.ipynb"]["status"]
    assert "out of memory" in grades(out)["memory.ipynb"]["status"]
    assert grades(out)["memory.ipynb"]["mean"] == "1"


def test_stored_outputs_and_an_overwritten_comparison_earn_nothing(out):
    assert grades(out)["outputs.ipynb"]["total"] == "0"


def test_flags(out):
    flags = {file: row["flags"] for file, row in grades(out).items()}
    assert "placeholder" in flags["placeholder.ipynb"]
    assert "missing: mean" in flags["deleted.ipynb"]
    assert "several ids" in flags["borrowed.ipynb"]
    assert {file for file in flags if "duplicate id" in flags[file]} == {
        "clean.ipynb",
        "twin.ipynb",
    }


def test_a_students_text_stays_text(out):
    assert grades(out)["hostile.ipynb"]["student"] == f"'{HOSTILE}"
    assert all(not row["student"].startswith("=") for row in table(out / "marks.csv"))
    for page in [(out / "class.html").read_text(encoding="utf-8"), feedback(out, "hostile")]:
        assert "<script>" not in page and "&lt;script&gt;" in page


def test_a_feedback_page_has_its_own_figure_and_no_other_student(out):
    assert "data:image/png;base64,iVBOR" in feedback(out, "clean")
    assert "twin" not in feedback(out, "clean") and "<img" not in feedback(out, "twin")


@pytest.mark.parametrize(
    "pattern",
    [
        "Ann Roy_{k}_assignsubmission_file/{name}",
        "Ann Roy_{k}_assignsubmission_file_/{name}",
        "Ann Roy_{k}_assignsubmission_file_{name}",
        "royann_LATE_{k}_9{k}_{name}",
    ],
)
def test_a_zip_gives_the_same_grades_and_an_import_file(out, tmp_path, pattern):
    names = {pattern.format(k=k, name=name): name for k, name in enumerate(CLASS, start=1)}
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for file, name in names.items():
            archive.writestr(file, as_bytes(CLASS[name]))
        archive.writestr(pattern.format(k=1, name="attached.csv").replace("_91_", "_90_"), "a,b")
        archive.writestr("__MACOSX/._class", "")
    rows = "".join(f"Participant {k},,-\n" for k in range(1, len(CLASS) + 1))
    (tmp_path / "sheet.csv").write_text("Identifier,Grade,Last modified (grade)\n" + rows)
    shutil.copytree(out / "runs", tmp_path / "out" / "runs")

    moodle = "assignsubmission" in pattern
    export = ["--moodle", tmp_path / "sheet.csv"] if moodle else ["--canvas", "Week 1"]
    grade(tmp_path / "class.zip", tmp_path / "out", *OPTIONS, *export, "--partial")

    totals = {name: row["total"] for name, row in grades(out).items()}
    assert {names[file]: row["total"] for file, row in grades(tmp_path / "out").items()} == totals
    wanted = {str(k): totals[name] for k, name in enumerate(CLASS, start=1)}
    if moodle:
        sheet = table(tmp_path / "out" / "moodle.csv")
        assert {row["Identifier"].split()[1]: row["Grade"] for row in sheet} == wanted
    else:
        sheet = table(tmp_path / "out" / "canvas.csv")
        assert list(sheet[0]) == ["Student", "ID", "Section", "Week 1"]
        assert {row["ID"]: row["Week 1"] for row in sheet} == {k: t for k, t in wanted.items() if t}
