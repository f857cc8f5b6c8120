import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import course_utils as cu
from course_utils.datasets.classes_and_counts import screening
from tests.explorers.moves import moved

pytestmark = pytest.mark.slow  # each test draws a figure

explorers = cu.explorers.classes_and_counts


def petals(without, positive):
    flowers, species = cu.load_iris()
    rows = species != without
    return flowers["petal_length"][rows].to_numpy(), (species[rows] == positive).to_numpy(float)


def least(criterion, size):
    options = {"xtol": 1e-10, "ftol": 1e-14}
    return minimize(criterion, np.full(size, 0.1), method="Powell", options=options).x


@pytest.mark.parametrize("lam", [10, 0.1, 0.0001])
def test_both_curves_minimise_the_penalised_deviance(lam):
    drawn = moved(explorers.separation(), lam=lam).artists
    pairs = {"gap": ("virginica", "versicolor"), "overlap": ("setosa", "virginica")}
    for name, pair in pairs.items():
        x, y = petals(*pair)
        z, sign = (x - x.mean()) / x.std(), 1 - 2 * y

        def criterion(b, z=z, sign=sign):
            return 2 * np.logaddexp(0, sign * (b[0] + b[1] * z)).sum() / lam + abs(b[1])

        b0, b1 = least(criterion, 2)
        lengths, curve = drawn[name].get_data()
        assert drawn[f"{name} slope"].get_ydata()[0] == pytest.approx(b1 / x.std(), abs=0.03)
        assert np.allclose(curve, expit(b0 + b1 * (lengths - x.mean()) / x.std()), atol=0.01)


def test_each_line_is_the_weighted_fit_to_the_dots_and_the_last_is_the_logistic_regression():
    explorer, (x, y) = explorers.newton(), petals("setosa", "virginica")
    for step in range(10):
        drawn = moved(explorer, step=step).artists
        eta = np.interp(x, *drawn["now"].get_data())
        w, u = expit(eta) * expit(-eta), drawn["working"].get_offsets()[:, 1]
        assert np.allclose(w * (u - eta), y - expit(eta))
        lengths, line = drawn["next"].get_data()
        assert np.allclose(line, np.polyval(np.polyfit(x, u, 1, w=np.sqrt(w)), lengths))
    theirs = LogisticRegression(C=np.inf, tol=1e-10).fit(x[:, None], y)
    assert np.allclose(eta, theirs.decision_function(x[:, None]), atol=1e-3)


@pytest.mark.parametrize("weight", [1, 30])
def test_the_calibration_and_the_roc_curve_are_those_of_scikit_learns_weighted_fit(weight):
    drawn = moved(explorers.rare_class(), weight=weight).artists
    model = LogisticRegression(C=np.inf, tol=1e-10, class_weight={1: weight}).fit(*screening(2000))
    X, y = screening(50_000, seed=1)
    risk = model.predict_proba(X)[:, 1]
    groups = pd.DataFrame({"risk": risk, "ill": y}).groupby(pd.qcut(risk, 8, labels=False)).mean()
    assert np.allclose(drawn["calibration"].get_xydata()[::-1], groups, atol=3e-4)
    healthy, ill = drawn["roc"].get_data()
    assert np.trapezoid(ill, healthy) == pytest.approx(roc_auc_score(y, risk), abs=1e-3)


@pytest.mark.parametrize("method", ["lasso", "group lasso"])
@pytest.mark.parametrize("level", ["A", "B"])
def test_the_ships_rates_minimise_the_criterion_that_the_lesson_states(method, level):
    ships, y = cu.load_ships()
    types = pd.get_dummies(ships["type"], dtype=float).drop(columns=level).to_numpy()
    years = pd.get_dummies(ships[["built", "sailed"]], drop_first=True, dtype=float)
    A, t = np.c_[types, years, np.ones(34)], ships["months"].to_numpy() / 1000

    def criterion(b):
        by_column = np.hypot(b[:4], 1e-6) @ types.std(axis=0)  # |b|, smoothed for the optimiser
        penalty = by_column if method == "lasso" else np.sqrt(4) * np.std(types @ b[:4])
        return 2 * np.sum(t * np.exp(A @ b) - y.to_numpy() * (A @ b)) + 20 * penalty

    b = minimize(criterion, np.full(9, 0.1), method="BFGS", jac="3-point").x
    alike = (ships["built"] == "1965-69") & (ships["sailed"] == "1975-79")
    drawn = moved(explorers.reference(), level=level, lam=20).artists[method].get_ydata()
    assert np.allclose(drawn, np.exp(A[alike] @ b), atol=0.01)
