import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import roc_auc_score

import course_utils as cu
from course_utils.datasets.redundancy_pitfalls import two_gaussians, xor
from tests.explorers.moves import moved

pytestmark = pytest.mark.slow  # each test draws a figure

explorers = cu.explorers.redundancy_pitfalls


def percent_wrong(X, y):
    return 100 * (1 - LinearDiscriminantAnalysis().fit(X, y).score(X, y))


@pytest.mark.parametrize("angle", [0, 45, 72])
def test_the_rotated_margins_and_errors_are_those_of_rotated_data(angle):
    drawn = moved(explorers.rotation(), angle=angle).artists
    X, y = two_gaussians(100_000, [1.5, 1.5], seed=1)
    turned = (X @ [1, 1j]) * np.exp(-1j * np.radians(angle))
    for j, (margin, values) in enumerate([("top", turned.real), ("side", turned.imag)]):
        error = percent_wrong(values[:, None], y)
        assert drawn["errors"].get_ydata()[j] == pytest.approx(error, abs=0.6)
        for c in (0, 1):
            corners, mean = drawn[f"{margin} {c}"].get_xy()[1:65], values[y == c].mean()
            centres = corners[:, j].reshape(-1, 2).mean(axis=1)
            assert_allclose(corners[::2, 1 - j], norm.pdf(centres, mean), atol=0.04)
            assert drawn[f"class {c}"].get_xydata()[:, j].mean() == pytest.approx(mean, abs=0.2)


@pytest.mark.parametrize(("rho", "second"), [(0.9, 1.5), (-0.5, 1.5), (0.5, 0.75), (0.95, 0.0)])
def test_the_drawn_boundary_makes_the_drawn_error_and_a_fitted_one_does_no_better(rho, second):
    drawn = moved(explorers.correlation(), rho=rho, second=second).artists
    X, y = two_gaussians(100_000, [1.5, second], rho=rho, seed=1)
    error, (dx, dy) = drawn["chosen"].get_ydata()[0], drawn["boundary"].get_xydata()[1]
    assert 100 * np.mean((X @ [dy, -dx] > 0) != y) == pytest.approx(error, abs=0.4)
    assert percent_wrong(X, y) == pytest.approx(error, abs=0.4)
    assert np.interp(rho, *drawn["both"].get_data()) == pytest.approx(error)
    alone = drawn["second alone"].get_ydata()[0]
    assert alone == pytest.approx(percent_wrong(X[:, [1]], y), abs=0.6)


def test_the_errors_are_those_that_the_lesson_quotes():
    assert "u alone: 22.7 %" in explorers.rotation().report
    assert "u alone: 14.4 %" in moved(explorers.rotation(), angle=45).report
    redundant = moved(explorers.correlation(), rho=0.5, second=0.75)
    assert redundant.report.endswith("22.7 %; with x₂ alone: 35.4 %; both: 22.7 %.")
    assert moved(explorers.correlation(), rho=-0.95, second=0.0).report.endswith("both: 0.8 %.")


@pytest.mark.parametrize(("noise", "found"), [(10, True), (200, False)])
def test_the_scores_are_those_of_the_drawn_rows_and_noise_hides_a_close_xor(noise, found):
    explorer = moved(explorers.xor_in_noise(), separation=2.0, noise=noise)
    X, y = xor(200, 2, noise=noise)
    assert_allclose(explorer.artists["class 1"].get_xydata(), X[y == 1, :2])
    auc = np.array([roc_auc_score(y, column) for column in X.T])
    relief = cu.relieff(X, y)["score"][[f"x{j}" for j in range(noise + 2)]]
    for name, expected in [("AUC", np.maximum(auc, 1 - auc)), ("ReliefF", relief)]:
        dots = [explorer.artists[f"{name} {part}"].get_ydata() for part in ("pair", "noise")]
        assert_allclose(np.concatenate(dots), expected)
    assert explorer.report.endswith("by ReliefF 1 and 2.") == found
