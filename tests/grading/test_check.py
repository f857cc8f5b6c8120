"""The fresh-kernel score, from `course check` and from a cell of the homework."""

import os
import re

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

import course_utils as cu
from tests.grading.classes import course, running_options
from tests.grading.kernels import MEAN, OPEN, STANDARDISE, saved

pytestmark = pytest.mark.slow


def run_all(cells, folder, **variables):
    """What the last cell prints."""
    notebook = new_notebook(cells=list(map(new_code_cell, cells)))
    client = NotebookClient(notebook, resources={"metadata": {"path": folder}})
    client.execute(env=os.environ | variables)
    return "".join(output.text for output in notebook.cells[-1].outputs)


def test_a_cell_gives_the_score_without_bubblewrap_and_names_the_helper_files(tmp_path):
    cells = [OPEN, f"import mine\n{MEAN}", STANDARDISE, "hw.check()"]
    (tmp_path / "mine.py").touch()
    (tmp_path / "Zoë's.ipynb").write_bytes(saved(*cells))
    said = run_all(cells, tmp_path, PATH=str(tmp_path))
    assert "Zoë's.ipynb, id s1" in said and "Automatic score: 5 of 5." in said
    assert said.endswith("writes them: mine.py.\n") and "NOT SAVED" not in said


def test_unsaved_changes_are_named_and_earn_nothing(tmp_path):
    (tmp_path / "hw.ipynb").write_bytes(saved(OPEN, MEAN))
    said = run_all([OPEN, MEAN, STANDARDISE, "hw.check()"], tmp_path)
    score, _, unsaved = said.partition("NOT SAVED")
    assert "Automatic score: 1 of 5." in score
    assert re.findall(r"^  (.*)", unsaved, re.MULTILINE) == [STANDARDISE]


def test_after_save_as_the_new_file_is_checked_and_a_deleted_cell_is_missed(tmp_path):
    """The kernel still has the old name, and a variable that the saved file never sets."""
    scratch, answer = "y = hw.data['y']", "hw.answer('mean', y.mean())"
    (tmp_path / "old.ipynb").write_bytes(saved(OPEN, MEAN))
    (tmp_path / "blank.ipynb").write_bytes(saved(OPEN.replace("s1", "your id"), STANDARDISE))
    (tmp_path / "new.ipynb").write_bytes(saved(OPEN, answer, STANDARDISE))
    save = "import pathlib, time; time.sleep(0.1); pathlib.Path('new.ipynb').touch()"
    cells = [OPEN, MEAN, scratch, answer, STANDARDISE, save, "hw.check()"]
    said = run_all(cells, tmp_path, JPY_SESSION_NAME=str(tmp_path / "old.ipynb"))
    assert "new.ipynb, id s1" in said and "Automatic score: 4 of 5." in said
    assert "NameError" in said and "NOT SAVED" not in said


def test_a_named_file_is_checked_with_the_teachers_own_homework(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "week1.py").write_text("from course_utils.exercises.assignments.warmup import *")
    (tmp_path / "hw.ipynb").write_bytes(saved(OPEN.replace("warmup", "week1.py"), MEAN))
    hw = cu.homework("week1.py", student="s1")
    hw.check()
    assert "No saved notebook" in capsys.readouterr().out
    hw.check("hw.ipynb")
    said = capsys.readouterr().out
    assert "Automatic score: 1 of 5." in said and "Hand in these" not in said
    with pytest.raises(ValueError, match="no file"):
        hw.check("other.ipynb")


def test_the_command_repeats_itself_and_uses_the_notebooks_inputs(tmp_path):
    """The function is wrong, and says what it was given."""
    telling = "def f(x): raise ValueError(f'given {x[0]} and {np.random.default_rng().random()}')"
    (tmp_path / "hw.ipynb").write_bytes(saved(OPEN, f"{telling}\nhw.answer('standardise', f)"))
    first, second = (course("check", tmp_path / "hw.ipynb", *running_options()) for _ in "12")
    seen = []
    cu.homework("warmup", student="s1").answer("standardise", lambda x: seen.append(x[0]))
    assert first == second and f"given {seen[0]} and 0." in first
