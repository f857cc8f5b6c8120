"""The guards, tried on files and a loopback listener that the tests set up themselves."""

import os
import socket
import subprocess
import sys
import time

import psutil
import pytest

from course_utils.grading import confinement
from course_utils.grading.limits import MB
from tests.cases import ROOT
from tests.grading.classes import (
    FULL,
    course,
    grade,
    grades,
    need_confinement,
    notebook,
    running_options,
    write_class,
)
from tests.grading.kernels import run

pytestmark = pytest.mark.slow


def test_a_confined_kernel_reaches_nothing_that_an_unconfined_one_does(tmp_path):
    need_confinement()
    (tmp_path / "classmate.ipynb").write_text("{}")
    me = psutil.Process()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        attempts = [
            f"open({str(tmp_path / 'classmate.ipynb')!r}).read()",
            f"open({str(tmp_path / 'classmate.ipynb')!r}, 'r+').close()",
            f"open({str(ROOT / 'notebooks/solutions/11_homework_ridge.ipynb')!r}).read()",
            f"import socket; socket.create_connection({listener.getsockname()}).close()",
            f"import psutil; assert psutil.Process({me.pid}).cmdline() == {me.cmdline()}",
        ]
        assert run(attempts, confined=False).errors == {}
        assert set(run(attempts, confined=True).errors) == {0, 1, 2, 3, 4}


def test_only_the_scratch_folder_is_writable_and_no_variable_is_passed_on(monkeypatch):
    need_confinement()
    monkeypatch.setenv("TEACHERS_TOKEN", "abc")
    code = [
        "import os, sys, course_utils as cu; open('mine', 'w').close(); cu.load_iris()",
        "assert not any(os.access(p, os.W_OK) for p in ['/', '/dev', sys.executable, cu.__file__])",
        "assert 'TEACHERS_TOKEN' not in os.environ",
    ]
    assert run(code, confined=True).errors == {}


def test_a_private_folder_inside_a_visible_one_is_hidden(tmp_path, monkeypatch):
    need_confinement()
    write_class(tmp_path / "lib", {"class/other.ipynb": b"x", "class.zip": b"x", "module.py": b"x"})
    monkeypatch.setattr(confinement, "_SETTINGS", [*confinement._SETTINGS, tmp_path / "lib"])
    files = [tmp_path / "lib" / name for name in ("module.py", "class/other.ipynb", "class.zip")]
    code = [f"assert open({str(file)!r}).read() == 'x'" for file in files]
    private = (tmp_path / "lib/class", tmp_path / "lib/class.zip")
    assert set(run(code, confined=True, private=private).errors) == {1, 2}


@pytest.mark.skipif(sys.platform == "win32", reason="uses fork")
@pytest.mark.parametrize(
    ("code", "limits", "reason"),
    [
        ("for _ in range(12): os.fork() or time.sleep(60)", {"processes": 8}, "8 processes"),
        ("for k in range(30): open(f'f{k}', 'w').write('x' * 10**6)", {"disk": 16 * MB}, "disk"),
        ("time.sleep(600)", {"total_seconds": 10}, "10 seconds for a notebook"),
    ],
)
def test_a_limit_stops_the_notebook(code, limits, reason):
    cells = [f"import os, time\n{code}\ntime.sleep(30)", "1 / 0"]
    stopped = run(cells, **limits)
    assert reason in stopped.stopped and list(stopped.errors) == [0]


def test_forged_records_cost_only_their_own_answers(tmp_path):
    send = "cu.exercises.student.grader.send({'homework': 'warmup', 'student': 's1', %s})"
    forged = [
        "import course_utils.exercises.student",
        send % "'question': 'scatter', 'record': {'png': 'PHN2Zz4=', 'labelled': 1}",
        send % "'question': 'description', 'record': {'text': ['a']}",
        send % "'question': 'standardise', 'record': {'outputs': [], 'used': []}",
    ]
    write_class(tmp_path / "in", {"a.ipynb": notebook(description="\n".join(forged))})
    grade(tmp_path / "in", tmp_path / "out")
    row = grades(tmp_path / "out")["a.ipynb"]
    assert [row[name] for name in ("mean", "standardise", "scatter", "description")] == [
        *"10",
        "pending",
        "pending",
    ]


def test_without_bubblewrap_nothing_runs_unless_asked(tmp_path, monkeypatch):
    touch = f"open({str(tmp_path / 'ran')!r}, 'w').close()"
    write_class(tmp_path / "in", {"a.ipynb": notebook(middle=touch)})
    monkeypatch.setenv("PATH", str(tmp_path))
    command = ["grade", tmp_path / "in", "--out", tmp_path / "out"]
    for refused in [command, ["check", tmp_path / "in/a.ipynb"]]:
        said = course(*refused, fails=True)
        assert "apt install bubblewrap" in said and "--unconfined" in said
    assert not (tmp_path / "ran").exists()
    course(*command, "--unconfined")
    assert (tmp_path / "ran").exists() and grades(tmp_path / "out")["a.ipynb"]["total"] == FULL


def test_python_may_be_started_by_a_path_through_another_folder(tmp_path):
    need_confinement()
    program = "from tests.grading.classes import can_confine; assert can_confine()"
    command = [os.path.relpath(sys.executable, tmp_path), "-c", program]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(ROOT)}, check=True)


def test_a_killed_grader_leaves_no_kernel_and_resumes(tmp_path):
    slow = "import time\ntime.sleep(3)"
    write_class(tmp_path / "in", {f"{k}.ipynb": notebook(f"s{k}", middle=slow) for k in range(3)})
    arguments = ["grade", tmp_path / "in", "--out", tmp_path / "out", "--jobs", "1"]
    grader = psutil.Popen(
        [sys.executable, "-m", "course_utils", *arguments, *running_options()],
        stderr=subprocess.DEVNULL,
    )
    try:
        while not (list(tmp_path.glob("out/runs/*.json")) and grader.children()):
            assert grader.poll() is None
            time.sleep(0.05)
        time.sleep(1)
        kernels = grader.children(recursive=True)
    finally:
        grader.kill()
        grader.wait()
    assert kernels
    _, left = psutil.wait_procs(kernels, timeout=30)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in left)
    assert "not run again: 1." in course(*arguments, *running_options())
    assert [row["total"] for row in grades(tmp_path / "out").values()] == [FULL] * 3
