"""Running a notebook's cells as the grader does, without a class around them."""

import asyncio
import functools
import json
import tempfile
from pathlib import Path

from course_utils.grading.batch import Setup, grade_works
from course_utils.grading.confinement import Room
from course_utils.grading.limits import Limits
from course_utils.grading.running import run_work
from course_utils.grading.store import Store
from course_utils.grading.work import Work
from tests.grading.classes import can_confine

OPEN = "import numpy as np\nimport course_utils as cu\nhw = cu.homework('warmup', student='s1')"
MEAN = "hw.answer('mean', hw.data['y'].mean())"
STANDARDISE = "hw.answer('standardise', lambda x: (x - x.mean()) / x.std())"
RIGHT = {"mean": 1, "standardise": 4}


@functools.cache
def _template(confined):
    folder = tempfile.TemporaryDirectory(prefix="course-")
    Room(Path(folder.name), confined).prepare([])
    return folder


def run(code, *, confined=None, private=(), **limits):
    confined = can_confine() if confined is None else confined
    room = Room(Path(_template(confined).name), confined, private)
    return asyncio.run(run_work(Work(code), room, Limits(**limits), seed=0))


def graded(works, out, *, confined=None, jobs=None, **limits):
    """An outcome for each Work, or list of code cells."""
    setup = Setup(Limits(**limits), can_confine() if confined is None else confined, jobs)
    works = [work if isinstance(work, Work) else Work(work) for work in works]
    return grade_works([lambda w=w: w for w in works], Store(out, setup.limits), setup)


def points(result):
    """Those of the warm-up's automatic questions."""
    return {name: result.answers[name].points for name in RIGHT}


def saved(*cells):
    """The file of a notebook. A string is a code cell, and a dict holds any cell's fields."""
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [blank | (cell if isinstance(cell, dict) else {"source": cell}) for cell in cells]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).encode()
