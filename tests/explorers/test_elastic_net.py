import numpy as np
import pytest
from sklearn.linear_model import ElasticNet

import course_utils as cu
from course_utils.explorers.elastic_net import _greenhouse

pytestmark = pytest.mark.slow  # each test draws a figure


@pytest.mark.parametrize(("q", "l2_ratio"), [(1, 0), (1.2, 0.2), (2, 1)])
def test_each_ball_and_rule_belongs_to_its_penalty(q, l2_ratio):
    explorer = cu.explorers.elastic_net.two_compromises()
    explorer.controls["q"].value, explorer.controls["l2_ratio"].value = q, l2_ratio
    penalties = {
        "lq": lambda b: np.abs(b) ** q,
        "net": lambda b: l2_ratio * b**2 + (1 - l2_ratio) * np.abs(b),
    }
    grid = np.linspace(-2, 2, 2001)[:, None]
    for name, penalty in penalties.items():
        assert np.allclose(penalty(explorer.artists[f"{name} ball"].get_xydata()).sum(axis=1), 1)
        z, b = explorer.artists[f"{name} rule"].get_data()
        best = np.argmin((z - grid) ** 2 + 2 * penalty(grid), axis=0)
        assert np.allclose(b, grid[best, 0], atol=2e-3)


def test_a_small_z_is_zero_up_to_l2_ratio_07_but_not_for_any_q_above_1():
    explorer = cu.explorers.elastic_net.two_compromises()
    explorer.controls["q"].value, explorer.controls["l2_ratio"].value = 1.05, 14 * 0.05
    assert explorer.report.endswith("gives 1.3e-11 and the elastic net 0.")
    explorer.controls["l2_ratio"].value = 0.75
    assert explorer.report.endswith("the elastic net 0.02.")


@pytest.mark.parametrize(("l2_ratio", "rho"), [(0, 0), (0.2, 0.98), (0.8, 0.9)])
def test_the_paths_drawn_are_those_of_scikit_learn(l2_ratio, rho):
    explorer = cu.explorers.elastic_net.group_paths()
    explorer.controls["l2_ratio"].value, explorer.controls["rho"].value = l2_ratio, rho
    X, y = _greenhouse(rho)
    sd = X.std(axis=0)
    for name, ratio in [("lasso", 0), ("net", l2_ratio)]:
        drawn = np.array([explorer.artists[f"{name} {j}"].get_ydata() for j in range(10)])
        lams = explorer.artists[f"{name} 0"].get_xdata()
        for lam, coef in zip(lams[::12], drawn.T[::12], strict=True):
            model = ElasticNet(**cu.to_sklearn(lam, len(y), ratio), tol=1e-12, max_iter=100_000)
            assert np.allclose(coef, model.fit(X / sd, y).coef_ / sd, atol=1e-6)


def test_a_little_ridge_keeps_near_copies_and_makes_exact_copies_equal():
    explorer = cu.explorers.elastic_net.group_paths()

    def group(name):
        return np.array([explorer.artists[f"{name} {j}"].get_ydata()[24] for j in range(4)])

    for l2_ratio, rho, spread in [(0.2, 0.98, 0.3), (0.05, 0.98, 1.0), (0.05, 0.999, 0.3)]:
        explorer.controls["l2_ratio"].value, explorer.controls["rho"].value = l2_ratio, rho
        assert np.ptp(group("net")) == pytest.approx(spread, abs=0.05)
    assert np.count_nonzero(group("lasso")) <= 2
    explorer.controls["rho"].value = 1
    assert np.ptp(group("net")) < 1e-9 < group("net")[0]
