import numpy as np
import pytest
from scipy.optimize import brentq
from sklearn.linear_model import Lasso, Ridge

import course_utils as cu

pytestmark = pytest.mark.slow  # each test draws a figure


def moved(name, **values):
    explorer = getattr(cu.explorers.orthonormal_comparison, name)()
    for control, value in values.items():
        explorer.controls[control].value = value
    return explorer


def assert_minimises(line, lam, q):
    """No point of a grid does better than the estimates drawn."""
    a, b = line.get_xydata()[::10].T
    a, b = a[np.isfinite(b), None], b[np.isfinite(b), None]

    def criterion(b):
        return (a - b) ** 2 + lam * np.where(b == 0, 0, np.abs(b) ** q)

    assert len(a) and np.all(criterion(b) <= criterion(a * np.linspace(0, 1, 501)) + 1e-12)


@pytest.mark.parametrize(("lam", "a"), [(0, -6), (4, 1.9), (4, 2.1), (10, 6)])
def test_each_rule_and_marker_minimises_its_own_criterion(lam, a):
    explorer = moved("rules", lam=lam, a=a)
    for name, q in [("ridge", 2), ("lasso", 1), ("best subset", 0)]:
        assert explorer.artists[f"{name} estimate"].get_xdata() == [a]
        assert_minimises(explorer.artists[f"{name} estimate"], lam, q)
        assert_minimises(explorer.artists[f"{name} rule"], lam, q)
        broken = np.isnan(explorer.artists[f"{name} rule"].get_ydata()).any()
        assert broken == (name == "best subset" and lam > 0)


@pytest.mark.parametrize(
    ("budget", "rho", "a"), [(0.1, -0.9, (-3, 2)), (2, 0.5, (1, 2.5)), (3, 0.9, (3, -2.8))]
)
def test_the_points_of_contact_are_the_penalised_fits_that_spend_the_budget(budget, rho, a):
    explorer = moved("point_of_contact", budget=budget, rho=rho, a1=a[0], a2=a[1])
    Z = np.linalg.cholesky([[1, rho], [rho, 1]]).T
    for name, model, q in [("lasso", Lasso(tol=1e-10), 1), ("ridge", Ridge(), 2)]:

        def coef(alpha, model=model):
            return model.set_params(alpha=alpha, fit_intercept=False).fit(Z, Z @ a).coef_

        alpha = brentq(lambda alpha, q=q: np.linalg.norm(coef(alpha), q) - budget, 1e-4, 1e3)
        assert np.allclose(explorer.artists[f"{name} fit"].get_xydata(), coef(alpha), atol=3e-3)


@pytest.mark.parametrize("rho", [-0.9, 0, 0.9])
def test_the_lasso_reaches_its_corner_at_the_same_budget_for_every_correlation(rho):
    explorer = moved("point_of_contact", rho=rho, budget=1.6)
    assert "Lasso: b = (0.05, 1.55)" in explorer.report
    explorer.controls["budget"].value = 1.5
    assert explorer.artists["lasso fit"].get_xydata().tolist() == [[0, 1.5]]


@pytest.mark.parametrize(
    ("q", "words"),
    [
        (0, "with a jump. Zero for |a| up to 1.41"),
        (0.5, "with a jump. Zero for |a| up to 1.50"),
        (1 + 2e-16, "no jump. Zero for |a| up to 1.00"),
        (4, "Only a = 0"),
    ],
)
def test_the_lq_rule_minimises_its_criterion_and_its_threshold_is_reported(q, words):
    explorer = moved("lq_penalty", q=q)
    assert_minimises(explorer.artists["rule"], 2, q)
    assert words in explorer.report
