"""`course mark` on a class of 400, in Chromium. Run `python benchmarks/marking.py`.

The solved ridge homework is graded once. Each student gets a stored copy of that run, with their
own id and essay, so that no more kernels are needed.
"""

import statistics
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from timing import duration

from course_utils.commands.export import Exports
from course_utils.commands.grade import grade
from course_utils.grading.batch import Setup, grade_works
from course_utils.grading.folder import Folder
from course_utils.grading.spreadsheets import table_text
from course_utils.grading.store import Store
from course_utils.grading.work import read_work
from course_utils.locations import NOTEBOOKS

sys.path.insert(0, str(NOTEBOOKS.parent))
from tests.browser import chromium  # noqa: E402
from tests.grading.marking import marking  # noqa: E402

SOLUTION = (NOTEBOOKS / "solutions" / "11_homework_ridge.ipynb").read_bytes()
# From the key for full marks, through saving, until the next answer and its figure are drawn.
FULL_AND_NEXT = """async () => {
  const old = document.querySelector("main"), start = performance.now();
  for (const key of "fn") old.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  while (old.isConnected) await new Promise((resolve) => setTimeout(resolve));
  await document.querySelector(".work img").decode();
  await new Promise(requestAnimationFrame);
  return (performance.now() - start) / 1000;
}"""


def make_class(folder: Path, count: int) -> Path:
    store, rows = Store(folder / "graded"), []
    (solved,) = grade_works([lambda: read_work(SOLUTION)], store, Setup())
    figures = {"figure": store.figure(solved.key, "figure").read_bytes()}
    essay = solved.result.answers["explanation"]
    for k in range(1, count + 1):
        content = SOLUTION.replace(b"model-solution", b"s%d" % k)
        path = folder / "in" / f"Student {k}_{k}_assignsubmission_file" / "hw.ipynb"
        path.parent.mkdir(parents=True)
        path.write_bytes(content)
        answers = solved.result.answers | {"explanation": replace(essay, text=f"{essay.text} {k}")}
        work = read_work(content)
        result = replace(solved.result, student=f"s{k}", answers=answers)
        store.save(store.key(work), result, figures)
        rows.append([f"Participant {k}", f"Student {k}", "", "100", "-", ""])
    header = "Identifier,Full name,Grade,Maximum grade,Last modified (grade),Feedback comments"
    (folder / "sheet.csv").write_bytes(table_text(header.split(","), rows).encode())
    grade(folder / "in", folder / "graded", Setup(), Exports(moodle=folder / "sheet.csv"))
    with Folder(folder / "graded").change() as draft:  # half of the marking is done
        for key in draft.rows:
            marks = {"figure": "8", "figure rubric": "4 + 2 + 2 + 0"}
            marks["figure comment"] = "Let each title say what its panel shows."
            draft.write(key, marks, seen={})
    return folder / "graded"


def measure(graded: Path, answers: int = 40) -> None:
    with chromium() as browser:
        page = browser.new_page()
        time.sleep(3)  # the browser finishes starting
        start = time.perf_counter()
        with marking(graded) as (address, _):
            page.goto(address)
            assert page.inner_text("#shown") == "400 of 400"
            opening = time.perf_counter() - start
            page.goto(f"{address}mark/explanation/")
            times = []
            for k in range(answers):
                time.sleep(0.2 + k % 5 * 0.25)  # some fall while the reports are being written
                times.append(page.evaluate(FULL_AND_NEXT))
    print("| with 400 students | time | target |\n| --- | --- | --- |")
    print(f"| from the command to the class page | {duration(opening)} | 2 s |")
    for name, seconds in [("median", statistics.median(times)), ("slowest", max(times))]:
        print(f"| saving and showing the next answer, {name} | {duration(seconds)} | 100 ms |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        measure(make_class(Path(name), 400))
