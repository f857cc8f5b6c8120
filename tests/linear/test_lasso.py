import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import hadamard
from scipy.optimize import linprog
from threadpoolctl import threadpool_info, threadpool_limits

import course_utils as cu
from course_utils.linear.lasso import Knots
from tests.cases import base, mixed, reference, wide
from tests.linear.designs import KINDS, design, violation


def lasso(X, y, lam):
    return cu.lasso_path(X, y, standardize=False).at(lam=lam)


def objective(fit):
    return fit.rss + fit.lam * fit.coef.abs().sum()


def unit_norm_diabetes():
    X, y = cu.load_diabetes()
    return (X - X.mean()) / np.linalg.norm(X - X.mean(), axis=0), y


@pytest.mark.parametrize(
    ("file", "key", "load"),
    [
        ("prostate_lasso", "as_given", cu.load_prostate),
        ("prostate_lasso", "rescaled_to_unit_norm", cu.load_prostate),
        ("diabetes_lasso", "as_given", unit_norm_diabetes),
    ],
)
def test_knots_and_events_are_those_of_r_lars(file, key, load):
    (X, y), expected, rescaled = load(), reference(file)[key], key != "as_given"
    path = cu.lasso_path(X, y, standardize=rescaled)
    found = {"lambda": path.lam / (np.sqrt(len(y)) if rescaled else 1), "s": path.s}
    found |= {"rss": path.rss, "coef": path.coef, "intercept": path.intercept}
    for name, values in found.items():
        assert_allclose(values, [knot[name] for knot in expected["knots"]], rtol=1e-8, atol=1e-10)
    signs = path.events["event"].map({"enters": "+", "leaves": "-"})
    assert list(signs + path.events["variable"]) == expected["events"]


@pytest.mark.parametrize(
    ("key", "standardize"), [("standard", False), ("lars_default", True), ("book_recipe", True)]
)
def test_the_lasso_column_of_table_3_3(key, standardize):
    expected = reference("prostate_table_3_3")["columns"]["lasso"][key]
    fit = cu.lasso_path(*cu.load_prostate(), standardize=standardize).at(s=expected["tuning"]["s"])
    X, y = cu.load_prostate("test")
    assert_allclose(fit.coef, expected["coef"], atol=1e-10)
    assert np.mean((y - fit.predict(X)) ** 2) == pytest.approx(expected["test_mse"], rel=1e-8)


def test_tied_variables_enter_at_one_knot():
    H = hadamard(8)[:, 1:4]
    assert_allclose(lasso(H, H @ [1, 1, 1], 1.6).coef, 0.9)
    assert_allclose(cu.lasso_path(H, H @ [1, 1, 1]).lam, [16, 0])


def test_ties_in_discrete_data():
    rng = np.random.default_rng(1)
    fit = lasso(rng.integers(0, 2, (8, 4)), rng.integers(0, 4, 8), 0.16)
    assert_allclose(fit.coef, [0.016, 0.706, -0.74533, 0.07867], atol=1e-5)


def test_of_duplicate_columns_the_first_is_used():
    normal = np.random.default_rng(1).standard_normal
    A = normal((30, 5))
    fit = lasso(np.c_[A, A[:, :3]], A @ [3, -2, 1, 0, 0] + normal(30), 0.6)
    assert objective(fit) == pytest.approx(27.94758, abs=1e-5)
    assert not fit.coef[5:].any()


def test_tiny_units():
    X, y = base()
    assert_allclose(lasso(X, y * 1e-8, 2e-7).coef * 1e8, [2.78964, -1.79522, 0.92726, 0, 0], 1e-5)


def test_correlated_columns_are_solved_exactly_to_the_end():
    assert lasso(*mixed(8), 0).rss == pytest.approx(36.43937, abs=1e-5)
    assert objective(lasso(*mixed(1), 8)) == pytest.approx(63.98973, abs=1e-5)


def test_a_wide_path_ends_at_the_exact_fit_of_least_l1_norm():
    X, y = wide()
    path, Z = cu.lasso_path(X, y, standardize=False), X - X.mean(axis=0)
    least = linprog(np.ones(100), A_eq=np.c_[Z, -Z], b_eq=y - y.mean()).fun
    assert path.rss[-1] < 1e-20 and path.size.max() == 19
    assert np.abs(path.coef[-1]).sum() == pytest.approx(least)


@pytest.mark.parametrize("standardize", [True, False])
def test_unequal_units_and_large_offsets_still_end_at_least_squares(standardize):
    X, y = base()
    for inputs in (X * [1e-6, 1, 1, 1, 1], X + 1e9, np.c_[X, X[:, 0] + X[:, 1]] + 1e9):
        path = cu.lasso_path(inputs, y, standardize=standardize)
        assert 1 - path.rss[-1] / path.rss[0] == pytest.approx(0.93017, abs=1e-5)
        assert path.size[-1] == 5


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_the_optimality_conditions_hold_at_and_between_the_knots(kind):
    for seed in range(60):
        (X, y), standardize = design(kind, seed), seed % 2 == 0
        path = cu.lasso_path(X, y, standardize=standardize)
        assert np.all(np.diff(path.lam) < 0) and path.lam[-1] == 0 and path.size[0] == 0
        steps = path.with_lams(np.r_[path.lam, (path.lam[1:] + path.lam[:-1]) / 2])
        assert violation(steps, X, y, standardize=standardize) < 1e-8, seed


def near_copies(seed):
    """Each column has a twin that differs in about its eighth digit."""
    rng = np.random.default_rng(seed)
    n, p = rng.integers(3, 30), rng.integers(1, 40)
    X = rng.standard_normal((n, p))
    y = X[:, 0] + rng.standard_normal(n)
    return np.c_[X, X + 10.0 ** -rng.integers(3, 15) * rng.standard_normal((n, p))], y


@pytest.mark.parametrize("seed", [2802, 3788])
def test_near_copies_cost_only_the_digits_that_huge_coefficients_must_and_say_so(seed):
    X, y = near_copies(seed)
    with pytest.warns(UserWarning, match="nearly combinations of others"):
        path = cu.lasso_path(X, y, standardize=False)
    assert violation(path, X, y, standardize=False) < 1e-6 and path.rss[-1] < 1e-10
    assert violation(path.for_tuning(), X, y, standardize=False) < 1e-8


@pytest.mark.parametrize("method", [cu.lasso_path, cu.elastic_net_path])
def test_a_dependence_that_a_large_offset_blurs_is_reported(method):
    X, y = base()
    X = np.c_[X, X[:, 0] + X[:, 1]] + 1e12
    with pytest.warns(UserWarning, match="rounding in X"):
        path = method(X, y)
    assert np.abs(path.coef).max() < 4  # the rounding errors are not fitted


def test_the_optimality_conditions_hold_on_the_spectra():
    X, y = cu.load_gasoline()
    assert violation(cu.lasso_path(X, y), X, y) < 1e-10


def test_row_order_column_order_shifts_and_units_change_nothing():
    (X, y), rng = mixed(3), np.random.default_rng(0)
    rows, columns, units = rng.permutation(40), rng.permutation(8), 10.0 ** rng.integers(-8, 8, 8)
    path, other = cu.lasso_path(X, y), cu.lasso_path((X[rows][:, columns] + 7) * units, y[rows] - 3)
    assert_allclose(other.lam, path.lam, rtol=1e-7)
    assert_allclose(other.coef * units, path.coef[:, columns], rtol=1e-7)


def test_a_path_stopped_at_given_penalties_can_still_be_read_anywhere():
    X, y = cu.load_prostate()
    whole, short = cu.lasso_path(X, y), cu.lasso_path(X, y, lams=[50, 500])
    assert short.lam.tolist() == [500, 50] and short.size.tolist() == [0, 2]
    assert_allclose(short.at(lam=1).coef, whole.at(lam=1).coef)
    assert_allclose(short.at(s=short.s[1]).coef, whole.at(lam=50).coef)


def test_constant_columns_and_targets_give_zeros():
    X, y = base()
    assert not cu.lasso_path(np.c_[X, np.full(100, 0.1)], y).coef[:, 5].any()
    for path in (cu.lasso_path(X, np.full(100, 0.1)), cu.lasso_path(np.ones((100, 2)), y)):
        assert len(path) == 1 and path.at(s=0.5).selected == [] and path.events.empty


def test_a_huge_path_is_refused_unless_penalties_are_given(monkeypatch):
    monkeypatch.setattr("course_utils.linear.lasso.MOST_WORK", 100)
    with pytest.raises(ValueError, match="Give lams"):
        cu.lasso_path(*base())
    assert cu.lasso_path(*base(), lams=20).size.tolist() == [3]


def test_the_solver_uses_one_thread_and_restores_the_setting(monkeypatch):
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    def watched(*arguments, **options):
        assert threads() <= {1}
        return Knots(*arguments, **options)

    monkeypatch.setattr("course_utils.linear.lasso.Knots", watched)
    with threadpool_limits(2):
        before = threads()
        cu.cross_validate(cu.lasso_path, *base(), folds=2)
        assert threads() == before
