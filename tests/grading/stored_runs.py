"""Stored runs in place of kernels, for notebooks that `classes.notebook` makes."""

import ast
import re
from contextlib import suppress

from course_utils.commands import grade
from course_utils.grading.batch import grade_works
from course_utils.grading.results import Answer, Result
from course_utils.grading.store import Store
from course_utils.grading.work import Unreadable
from tests.grading.classes import CELLS


def result_of(work):
    code = "\n".join(work.code)
    if not (opened := re.search(r"homework\('(\w+)', student=(.+)\)", code)):
        return Result("no homework was opened")
    missing = Answer("missing", "No cell hands it in.", 0)
    answers = {
        name: Answer("correct", "", points) if CELLS[name] in code else missing
        for name, points in [("mean", 1), ("standardise", 4)]
    }
    text = re.search(r"answer\('description', (.+)\)", code)
    written = Answer("handed in", "", None, ast.literal_eval(text[1])) if text else missing
    answers |= {"scatter": missing, "description": written}
    flags = [f"opened {name}" for name in work.files]
    return Result("", opened[1], ast.literal_eval(opened[2]), answers, flags=flags)


def store_first(works, store, setup, private):
    for read in works:
        with suppress(Unreadable):
            work = read()
            if not store.load(store.key(work)):
                store.save(store.key(work), result_of(work), {})
    return grade_works(works, store, setup, private)


def use_stored_runs(monkeypatch):
    monkeypatch.setattr(grade, "grade_works", store_first)
    monkeypatch.setattr(Store, "_setting", "")  # spares a fingerprint of the package on each run
