import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import mutual_info_score, roc_auc_score

import course_utils as cu
from course_utils.datasets.univariate_criteria import harvest

pytestmark = pytest.mark.slow  # each test draws a figure

lesson = cu.explorers.univariate_criteria


def moved(explorer, **values):
    for name, value in values.items():
        explorer.controls[name].value = value
    return explorer.artists


def test_the_information_marked_is_that_of_the_points_in_the_grid_drawn():
    explorer = lesson.binning()
    for bins, n in [(2, 3000), (10, 300), (25, 100)]:
        drawn = moved(explorer, bins=bins, n=n)
        for name in ("real", "useless"):
            x, y = drawn[f"{name} cloud"].get_data()
            lines = np.array(drawn[f"{name} grid"].get_segments())[:, 0]
            cells = np.digitize(x, lines[bins - 1 :, 0]), np.digitize(y, lines[: bins - 1, 1])
            marked = drawn[f"{name} estimate"].get_ydata()[0]
            assert (len(x), marked) == (n, pytest.approx(mutual_info_score(*cells)))
        assert np.abs(drawn["useless corrected"].get_ydata()).max() < 0.15
    assert marked > 0.9 * drawn["real estimate"].get_ydata()[0]


def test_the_bars_are_the_sums_of_squares_of_the_points_drawn():
    explorer = lesson.sums_of_squares()
    for second, third, sd in [(-2, 2, 1.5), (0, 0, 0.8), (2, 0.5, 0.2)]:
        drawn = moved(explorer, second=second, third=third, sd=sd)
        x = drawn["points"].get_ydata().reshape(3, -1)
        between, within, _, total = (bar[1, 1] for bar in drawn["bars"].get_segments())
        assert np.allclose(x.mean(axis=1), [0, second, third])
        assert np.allclose([within, total], [12 * x.var(axis=1).sum(), 36 * x.var()])
        assert between + within == pytest.approx(total)
        assert f"F = {abs(stats.f_oneway(*x).statistic):.1f}," in explorer.report


@pytest.mark.parametrize("positive", ["virginica", "versicolor"])
def test_the_roc_curve_has_the_area_of_scikit_learn_and_the_point_its_rates(positive):
    X, species = cu.load_iris()
    x, truth, explorer = X["sepal_length"][50:], species[50:] == positive, lesson.roc()
    for threshold in (4.85, 6.25, 7.95):
        drawn = moved(explorer, threshold=threshold, positive=positive)
        assert np.allclose(drawn["point"].get_xydata(), (x > threshold).groupby(truth).mean())
    false, true = drawn["curve"].get_data()
    assert np.trapezoid(true, false) == pytest.approx(roc_auc_score(truth, x))


def bars(explorer, name, noise_sd):
    drawn = moved(explorer, name=name, noise_sd=noise_sd)
    return np.array([bar[1, 0] for bar in drawn["bars"].get_segments()])


def test_the_criteria_drawn_are_those_of_the_cloud_drawn():
    explorer = lesson.all_criteria()
    found = bars(explorer, "falling line", 1.0)
    x, y = explorer.artists["cloud"].get_data()
    wanted = [-test(x, y)[0] for test in (stats.pearsonr, stats.spearmanr, stats.kendalltau)]
    assert np.allclose(found[:4], [*wanted, 1 - 2 * roc_auc_score(y > np.median(y), x)])
    a, b = ((stats.rankdata(v) - 0.5) * 6 // 200 for v in (x, y))
    explained = pd.Series(y).groupby(a).transform("mean").var(ddof=0) / y.var()
    cramer = stats.contingency.association(pd.crosstab(a, b))
    assert np.allclose(
        found[[4, 7, 8]], [explained, cramer**2, mutual_info_score(a, b) / np.log(6)]
    )


@pytest.mark.parametrize(
    ("name", "seen"),
    [
        ("parabola", "----+++++"),
        ("wave", "----+-+++"),
        ("ring", "-------++"),
        ("outlier", "+--------"),
    ],
)
def test_each_shape_is_seen_by_the_criteria_that_the_lesson_names(name, seen):
    found = bars(lesson.all_criteria(), name, 0.2)
    assert "".join("+" if value > 0.14 else "-" for value in found) == seen


@pytest.mark.parametrize("seed", range(1, 4))
def test_the_opening_puzzle_holds_for_other_seeds(seed):
    X, y = harvest(seed)
    assert "warmth" not in cu.rank_features(X, y, "pearson").index[:20]
    assert set(cu.rank_features(X, y, "mutual_info").index[:2]) == {"rain", "warmth"}
