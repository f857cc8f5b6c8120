"""`course grade` beside `nbgrader autograde`, on the same answers to the ridge homework.

Run `python benchmarks/grading.py`, or with `--scale` for 40 and 400 submissions without the peer.
nbgrader gets the solution's cells, and checks each automatic answer in a test cell of its own.
"""

import csv
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import psutil
from timing import compare, duration, heading

from course_utils.locations import NOTEBOOKS

SOLUTION = NOTEBOOKS / "solutions" / "11_homework_ridge.ipynb"
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])  # for its kernel


def solved(student: str) -> nbformat.NotebookNode:
    text = SOLUTION.read_text(encoding="utf-8").replace("model-solution", student)
    return nbformat.reads(text, as_version=4)


def timed(command: list[str], folder: Path) -> tuple[float, int]:
    """The seconds that a command takes, and the most memory that its own process uses."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [sys.executable, "-m", *command],
        cwd=folder,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "PATH": PATH},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.05)
    assert process.returncode == 0, command
    return time.perf_counter() - start, peak


def ours(count: int, folder: Path) -> tuple[float, int, float]:
    """Seconds, peak memory, and the seconds for a second run with nothing changed."""
    (folder / f"in{count}").mkdir()
    for k in range(count):
        nbformat.write(solved(f"s{k}"), folder / f"in{count}" / f"s{k}.ipynb")
    command = ["course_utils", "grade", f"in{count}", "--out", f"out{count}"]
    seconds, peak = timed(command, folder)
    with open(folder / f"out{count}" / "grades.csv", encoding="utf-8-sig") as table:
        (total,) = {row["total"] for row in csv.DictReader(table)}
    assert float(total) > 0
    return seconds, peak, timed(command, folder)[0]


def for_nbgrader(student: str) -> nbformat.NotebookNode:
    notebook = solved(student)
    notebook.cells = [c for c in notebook.cells if not c.source.endswith("hw.check()")]
    for k, cell in enumerate(c for c in notebook.cells if c.cell_type == "code"):
        role = {"grade": False, "solution": True, "locked": False}
        if re.fullmatch(r"(#.*\n)*hw\.answer\(.*\)", cell.source):
            check = '\nassert verdict.status in ("correct", "handed in")'
            cell.source = cell.source.replace("hw.answer(", "verdict = hw.answer(") + check
            role = {"grade": True, "solution": False, "locked": True, "points": 1}
        cell.metadata["nbgrader"] = {
            **role,
            "grade_id": f"c{k}",
            "schema_version": 3,
            "task": False,
        }
    return notebook


def nbgrader(count: int, folder: Path) -> float:
    settings = "c = get_config()\nc.ClearSolutions.enabled = False\n"
    (folder / "nbgrader_config.py").write_text(settings + "c.CourseDirectory.course_id = 'c'\n")
    places = {"source": "teacher", **{f"submitted/s{k}": f"s{k}" for k in range(count)}}
    for place, student in places.items():
        (folder / place / "hw").mkdir(parents=True)
        nbformat.write(for_nbgrader(student), folder / place / "hw" / "hw.ipynb")
    timed(["nbgrader", "generate_assignment", "hw"], folder)
    seconds = timed(["nbgrader", "autograde", "hw"], folder)[0]
    timed(["nbgrader", "export"], folder)
    with open(folder / "grades.csv") as table:
        rows = list(csv.DictReader(table))
    assert len(rows) == count and all(row["score"] == row["max_score"] != "0.0" for row in rows)
    return seconds


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as name:
        subprocess.run(
            [sys.executable, "-m", "compileall", "-q", NOTEBOOKS.parent / "course_utils"]
        )
        if "--scale" in sys.argv:
            print("| submissions | time | for each | grader's memory | run again |")
            print("| --- | --- | --- | --- | --- |")
            for count in (40, 400):
                seconds, peak, again = ours(count, Path(name))
                cells = [duration(seconds), duration(seconds / count), f"{peak / 2**20:.0f} MB"]
                print(f"| {count} | {' | '.join(cells)} | {duration(again)} |", flush=True)
        else:
            heading()
            peer = {"nbgrader autograde": nbgrader(40, Path(name))}
            compare("grading 40 submissions", ours(40, Path(name))[0], peer, 3)
