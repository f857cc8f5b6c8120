"""Submissions for the warm-up homework, and the grader as a teacher calls it."""

import csv
import functools
import io
import json
import tempfile
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from course_utils.cli import main
from course_utils.grading.confinement import Room, Unavailable

CELLS = {
    "open": "import numpy as np\nimport course_utils as cu\nhw = cu.homework('warmup', student=ID)",
    "mean": "hw.answer('mean', hw.data['y'].mean())",
    "middle": "",
    "standardise": "hw.answer('standardise', lambda x: (x - x.mean()) / x.std())",
    "scatter": "",
    "description": "hw.answer('description', 'It rises.')",
}
FULL = "5"  # the automatic points


@functools.cache
def can_confine():
    with tempfile.TemporaryDirectory() as folder:
        try:
            Room(Path(folder), confined=True).prepare([])
        except Unavailable:
            return False
    return True


def need_confinement():
    if not can_confine():
        pytest.skip("confinement needs a working bubblewrap")


def notebook(student="s1", **changes):
    sources = [cell.replace("=ID", f"={student!r}") for cell in (CELLS | changes).values()]
    empty = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [{**empty, "source": source.splitlines(keepends=True)} for source in sources]
    return {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}


def as_bytes(content):
    if isinstance(content, bytes):
        return content
    return json.dumps(content, indent=1, ensure_ascii=False).encode()


def write_class(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def running_options():
    return [] if can_confine() else ["--unconfined"]


def course(*arguments, fails=False):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result.output


def grade(source, out, *options, fails=False):
    return course("grade", source, "--out", out, *running_options(), *options, fails=fails)


def table(path, **dialect):
    with open(path, encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream, **dialect))


def grades(out):
    return {row["file"]: row for row in table(out / "grades.csv")}


def by_name(out):
    return {row["name"] or row["student"] or row["file"]: row for row in table(out / "grades.csv")}


def write_table(path, rows, encoding="utf-8", **dialect):
    with open(path, "w", encoding=encoding, newline="") as stream:
        writer = csv.DictWriter(stream, dict.fromkeys(k for row in rows for k in row), **dialect)
        writer.writeheader()
        writer.writerows(rows)


def mark(out, changes, **saved):
    """Edit marks.csv as in a spreadsheet, and sort it. `changes` has the cells for each file."""
    rows = table(out / "marks.csv")
    assert set(changes) <= {row["file"].lstrip("'") for row in rows}
    rows = [row | changes.get(row["file"].lstrip("'"), {}) for row in rows]
    write_table(out / "marks.csv", rows[::-1], **saved)


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, one in files.items():
            archive.writestr(name, as_bytes(one))
    return content.getvalue()


def says(text):
    """The cell that hands in a description."""
    return f"hw.answer('description', {text!r})"


def feedback(out, stem):
    (page,) = (out / "feedback").glob(f"{stem}-??????.html")
    return page.read_text(encoding="utf-8")
