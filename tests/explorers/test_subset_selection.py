from itertools import combinations

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

import course_utils as cu
from tests.cases import reference

pytestmark = pytest.mark.slow  # each test draws a figure


def residual(X, y, subset):
    if not subset:
        return y - y.mean()
    return y - LinearRegression().fit(X[list(subset)], y).predict(X[list(subset)])


def bars(explorer, method):
    return [segment[1, 0] for segment in explorer.artists[f"{method} bars"].get_segments()]


@pytest.fixture(scope="module")
def cloud():
    return cu.explorers.subset_selection.cloud()


@pytest.fixture(scope="module")
def steps():
    return cu.explorers.subset_selection.steps()


@pytest.mark.parametrize("k", [0, 2, 5, 8])
def test_the_cloud_marks_every_subset_of_the_size_and_lists_the_leaders(cloud, k):
    cloud.controls["k"].value = k
    X, y = cu.load_prostate()
    ranked = sorted((np.sum(residual(X, y, s) ** 2), s) for s in combinations(X.columns, k))
    assert cloud.artists["same size"].get_ydata() == pytest.approx([rss for rss, _ in ranked])
    assert cloud.artists["best"].get_xydata()[0] == pytest.approx([k, ranked[0][0]])
    squares = np.asarray(cloud.artists["members"].get_offsets(), dtype=int)
    for rank, (rss, subset) in enumerate(ranked[:5], start=1):
        assert tuple(X.columns[squares[squares[:, 1] == rank, 0]]) == subset
        assert cloud.artists[f"rss {rank}"].get_text() == f"{rss:.1f}"


@pytest.mark.parametrize("step", [0, 4, 10, 16])
def test_the_stepwise_bars_are_those_of_the_subsets_that_leaps_finds(steps, step):
    steps.controls["step"].value = step
    X, y = cu.load_diabetes()
    subsets = [row["subset"] for row in reference("diabetes_subsets")["forward"]["by_size"]]
    now, after = subsets[min(step, 10)], subsets[min(step + 1, 10)]
    r = residual(X, y, now)
    assert bars(steps, "forward stepwise") == pytest.approx(X.corrwith(r).tolist(), abs=1e-9)
    assert X.columns[steps.artists["forward stepwise in"].get_ydata()].tolist() == now
    arrows = steps.artists["forward stepwise next"].get_ydata()
    assert {X.columns[j] for j in arrows} == set(after) - set(now)
    assert steps.artists["forward stepwise fit"].get_ydata() == pytest.approx(
        [1 - r.var() / y.var()]
    )


@pytest.mark.parametrize("step", [0, 2, 9, 16])
def test_the_stagewise_arrow_is_at_the_longest_bar(steps, step):
    steps.controls["step"].value = step
    X, y = cu.load_diabetes()
    r = y - y.mean()
    for _ in range(step):
        r = residual(X, r, [X.corrwith(r).abs().idxmax()])
    assert bars(steps, "forward stagewise") == pytest.approx(X.corrwith(r).tolist(), abs=1e-9)
    (arrow,) = steps.artists["forward stagewise next"].get_ydata()
    assert X.columns[arrow] == X.corrwith(r).abs().idxmax()
