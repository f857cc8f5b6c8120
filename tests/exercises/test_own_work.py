"""Handing the job to a library earns nothing. Showing something on the way is no such thing."""

import sys
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.preprocessing import scale

import course_utils as cu
from course_utils.grading.kernel import Sink

QUESTION = cu.exercises.load_assignment("warmup").questions[1]
PATH = cu.ridge_path([[-1], [1], [3]], [-3, 3, 4], lams=[1, 2])
MODEL = Ridge()


def verdict(function):
    return QUESTION.judge(QUESTION.collect(function, 0, None), 0, None)


def warn():
    with warnings.catch_warnings():
        warnings.simplefilter("always")
        warnings.showwarning = lambda message, *_: sys.stderr.write(str(message))
        np.log(0.0)


def import_a_library():
    sys.modules.pop("sklearn.dummy", None)
    import sklearn.dummy  # noqa: F401


def draw():
    cu.plots.panels(1)
    plt.plot([1, 2], color=cu.plots.colour("ridge"))
    plt.close("all")


def draw_a_path():
    PATH.plot()
    plt.close("all")


@pytest.mark.parametrize(
    "aside",
    [lambda: print(1), lambda: print(PATH, MODEL), warn, import_a_library, draw, draw_a_path],
)
def test_showing_or_loading_something_is_not_use(aside, monkeypatch):
    for stream in ("stdout", "stderr"):
        monkeypatch.setattr(sys, stream, Sink(10**6))

    def standardise(x):
        aside()
        return (x - x.mean()) / x.std()

    assert verdict(standardise).status == "correct"


def plot(x):
    return scale(x)


@pytest.mark.parametrize(
    "function",
    [
        scale,
        plot,
        QUESTION.solution,
        lambda x: print(x) or scale(x),
        lambda x: pd.DataFrame(x).apply(scale),
        lambda x: cu.ridge_scale(x - x.mean(), x.std() - 1),
    ],
)
def test_handing_over_earns_nothing_by_any_route(function):
    found = verdict(function)
    assert found.credit == 0 and "for you to write" in found.message
