"""Trouble on the teacher's computer is retried or left ungraded, and is never stored."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import psutil
import pytest

from course_utils.grading import watchdog
from course_utils.grading.store import Store
from tests.cases import ROOT
from tests.grading.classes import need_confinement
from tests.grading.kernels import MEAN, OPEN, RIGHT, STANDARDISE, graded, points, run

pytestmark = pytest.mark.slow

# Grades one notebook in a process of its own, and prints the result.
GRADER = """
import dataclasses, json, pathlib, sys
from tests.grading.kernels import graded
cells, out, seconds = json.loads(sys.argv[1]), pathlib.Path(sys.argv[2]), float(sys.argv[3])
result = graded([cells], out, confined=False, cell_seconds=seconds)[0].result
print(json.dumps(dataclasses.asdict(result)))
"""


def grader(cells, out, seconds=60, within=()):
    command = [*within, sys.executable, "-c", GRADER, json.dumps(cells), str(out), str(seconds)]
    return psutil.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)


def result_of(process):
    result = json.loads(process.communicate()[0])
    return result, {name: one["points"] for name, one in result["answers"].items() if name in RIGHT}


def announce(folder):
    """A line by which a cell says that it has begun, and in which process."""
    return f"import os\nos.mkdir({str(folder)!r} + f'/{{os.getpid()}}.pid')"


def announced(folder):
    deadline = time.monotonic() + 300
    while not (found := list(folder.glob("*.pid"))):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return psutil.Process(int(found[0].stem))


@contextmanager
def meanwhile(action):
    thread = threading.Thread(target=action)
    thread.start()
    yield
    thread.join()


@pytest.mark.parametrize(
    "then", ["", "os.remove('../../ballast')"], ids=["stays full", "full for a moment"]
)
def test_a_full_temporary_disk_leaves_the_notebook_ungraded_until_the_next_run(tmp_path, then):
    need_confinement()  # bubblewrap also makes the small disk
    (tmp_path / "small").mkdir()
    small = ["bwrap", "--dev-bind", "/", "/", "--size", str(2**22), "--tmpfs", tmp_path / "small"]
    small += ["--setenv", "TMPDIR", tmp_path / "small"]
    fill = (  # as another program would, outside the notebook's scratch folder
        "import contextlib, os\n"
        "if 'small' in os.getcwd():\n"
        "    with contextlib.suppress(OSError): open('../../ballast', 'wb', 0).write(bytes(2**23))"
    )
    essay = f"try: hw.answer('description', 'word ' * 3000)\nfinally: {then or 'pass'}"
    essay = essay.replace("finally: os", "finally: 'small' in os.getcwd() and os")
    cells = [OPEN, MEAN, f"{fill}\n{essay}", STANDARDISE]
    result, _ = result_of(grader(cells, tmp_path / "out", within=small))
    assert result["trouble"] and not result["answers"] and "is full" in result["problem"]
    assert not list(tmp_path.glob("out/runs/*.json"))
    assert result_of(grader(cells, tmp_path / "out"))[1] == RIGHT


@pytest.mark.skipif(not psutil.LINUX, reason="uses /dev/full")
def test_a_full_disk_that_only_a_students_function_meets_is_trouble_too():
    with pytest.raises(watchdog.Trouble, match="full"):
        run([OPEN, "hw.answer('standardise', lambda x: open('/dev/full', 'wb', 0).write(b'x'))"])


@pytest.mark.parametrize("who", ["everything", "the kernel"])
def test_a_suspension_past_the_time_limit_costs_nothing(tmp_path, who):
    work = f"{announce(tmp_path)}\nimport time\nfor _ in range(10): time.sleep(0.1)\n{STANDARDISE}"
    process = grader([OPEN, MEAN, work], tmp_path / "out", seconds=4)
    kernel = announced(tmp_path)
    kernel.suspend()
    if who == "everything":
        process.suspend()
        time.sleep(6)
        kernel.resume()
        process.resume()
    assert result_of(process)[1] == RIGHT


@pytest.mark.skipif(not psutil.LINUX, reason="pins processes to a core")
def test_waiting_for_a_busy_processor_is_not_the_notebooks_time(tmp_path):
    """The cell computes for one second, and shares its core with seven others."""
    core = min(os.sched_getaffinity(0))
    work = (
        f"{announce(tmp_path)}\nimport time\nos.sched_setaffinity(0, [{core}])\n"
        f"start = time.process_time()\nwhile time.process_time() < start + 1: pass\n{STANDARDISE}"
    )
    process = grader([OPEN, MEAN, work], tmp_path / "out", seconds=4)
    announced(tmp_path)
    busy = f"import os\nos.sched_setaffinity(0, [{core}])\nwhile True: pass"
    others = [
        subprocess.Popen([sys.executable, "-S", "-c", busy], start_new_session=True)
        for _ in range(7)
    ]
    time.sleep(5)
    for other in others:
        other.kill()
        other.wait()
    assert result_of(process)[1] == RIGHT


def test_a_loop_that_computes_without_end_is_the_notebooks_own(tmp_path):
    cells = [OPEN, f"while True: pass\n{MEAN}", STANDARDISE]
    (outcome,) = graded([cells], tmp_path, cell_seconds=4)
    assert points(outcome.result) == RIGHT | {"mean": 0} and outcome.key


def test_a_kernel_that_something_else_killed_is_started_again(tmp_path):
    first_time = f"import glob, time\nif len(glob.glob({str(tmp_path / '*.pid')!r})) == 1"
    cells = [OPEN, MEAN, f"{announce(tmp_path)}\n{first_time}: time.sleep(50)\n{STANDARDISE}"]
    with meanwhile(lambda: announced(tmp_path).kill()):
        (outcome,) = graded([cells], tmp_path / "out", confined=False)
    assert points(outcome.result) == RIGHT


def test_a_kernel_killed_for_want_of_memory_each_time_stays_ungraded(tmp_path, monkeypatch):
    monkeypatch.setattr(watchdog, "_out_of_memory_kills", time.monotonic)  # a count that rises
    (outcome,) = graded([[OPEN, MEAN, "import os\nos.kill(os.getpid(), 9)"]], tmp_path)
    assert outcome.result.trouble and "the computer ran out of memory" in outcome.result.problem
    assert not outcome.key and not list(tmp_path.glob("runs/*.json"))


def test_a_result_that_cannot_be_saved_is_not_given(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Store, "save", full)
    (outcome,) = graded([["pass"]], tmp_path)
    assert outcome.result.trouble and "No space left" in outcome.result.problem
