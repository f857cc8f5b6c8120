"""What a student sees while working on a homework."""

import numpy as np
import pytest
from matplotlib.figure import Figure

import course_utils as cu


@pytest.fixture
def hw():
    return cu.homework("warmup", student="Zoë 7")


def test_the_id_decides_the_data_whatever_its_case_and_spacing(hw):
    assert hw.data.equals(cu.homework("warmup", student=" zoe\u0308  7").data)
    assert not hw.data.equals(cu.homework("warmup", student="Zoë 8").data)
    assert "Replace" in repr(cu.homework("warmup", student="your id"))


def test_the_last_answer_counts_and_a_known_slip_earns_its_share(hw):
    hw.answer("standardise", lambda x: (x - x.mean()) / x.std())
    assert "Points: 2 of 4" in hw.answer("standardise", lambda x: x / x.std()).message
    hw.answer("mean", [hw.data["y"].mean()])
    assert list(hw.score().loc["automatic total"]) == ["", "3", "5"]


def test_editing_the_data_does_not_change_the_right_answer(hw):
    hw.data["y"] = 0.0
    assert hw.answer("mean", 0).status == "not yet right"


def test_blank_answers_are_not_attempted(hw):
    blanks = [None, lambda x: None, Figure().subplots(), "\nWrite your answer here.\n"]
    for name, blank in zip(hw.questions, blanks, strict=True):
        assert hw.answer(name, blank).status == "not attempted yet"


@pytest.mark.slow
def test_a_figure_may_be_handed_in_by_any_of_its_parts(hw):
    figure = Figure()
    axes = figure.subplots(2, 2)
    lines = axes[1, 1].plot([1, 2])
    for part in [figure, axes, axes[0, 0], lines, (figure, axes)]:
        verdict = hw.answer("scatter", part)
        assert verdict.status == "handed in" and "no label" in verdict.message


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("mean", np.mean, "not a function"),
        ("mean", object(), "not a number"),
        ("mean", [1, 2], "a single number"),
        ("standardise", 3, "the function itself"),
        ("standardise", lambda x: 1 / 0, "ZeroDivisionError"),
        ("scatter", "plot.png", "pass the Figure"),
        ("description", 3, "string"),
    ],
)
def test_the_wrong_kind_of_answer_gets_advice(hw, name, answer, advice):
    assert advice in hw.answer(name, answer).message


@pytest.mark.parametrize(
    ("name", "student", "cause"),
    [
        ("rige", "a", "ridge"),
        ("none.py", "a", "no file"),
        ("warmup", " ", "Give your id"),
        ("warmup", None, "Give your id"),
    ],
)
def test_a_wrong_name_or_id_is_refused(name, student, cause):
    with pytest.raises(ValueError, match=cause):
        cu.homework(name, student=student)
