"""What holds for each exercise of each lesson."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import course_utils as cu
from course_utils.exercises.lesson import LESSONS, Exercises, solution_source
from tests.exercises import solutions

each_lesson = pytest.mark.parametrize("lesson", LESSONS)


def run(source):
    namespace = {"np": np, "pd": pd, "cu": cu}
    exec(source, namespace)
    return namespace


@each_lesson
def test_the_solution_as_shown_passes(lesson):
    exercises = cu.exercises.for_lesson(lesson)
    for name, question in exercises.questions.items():
        assert exercises.check(name, run(solution_source(question))[name]).status == "correct", name


@each_lesson
def test_the_notebook_has_a_stub_for_each_question_and_none_is_attempted(lesson):
    exercises = cu.exercises.for_lesson(lesson)
    cells = solutions.cells(lesson)
    stubs = run("\n".join(c.source for c in cells if "exercise" in c.metadata.get("tags", [])))
    for name in exercises.questions:
        assert exercises.check(name, stubs[name]).status == "not attempted yet", name
        assert any(f'exercises.check("{name}", {name})' in cell.source for cell in cells)


@pytest.mark.slow
@each_lesson
def test_each_typical_mistake_gets_its_own_message(lesson):
    for name, question in cu.exercises.for_lesson(lesson).questions.items():
        exercises = Exercises([replace(question, own_work=False)])
        assert question.hints and question.mistakes, name
        for mistake in question.mistakes:
            assert exercises.check(name, mistake.example).message == mistake.message


@pytest.mark.slow
@each_lesson
@pytest.mark.parametrize("nonsense", ["text", -123.456, [[1, 2], [3]], float("nan"), {"a": 1}, []])
def test_nonsense_is_refused_with_a_message(lesson, nonsense):
    exercises = cu.exercises.for_lesson(lesson)
    for name in exercises.questions:
        verdict = exercises.check(name, lambda *_: nonsense)
        assert verdict.status == "not yet right" and verdict.message, name
