"""The routes that only large data take give the same answers, in little memory."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.cross_decomposition import PLSRegression
from sklearn.linear_model import ElasticNet

import course_utils as cu
from course_utils.linear.descent import simultaneous_descent
from course_utils.linear.problem import Problem


def noisy(n, p, seed=0):
    normal = np.random.default_rng(seed).standard_normal
    X = normal((n, p))
    return X, X[:, :3] @ [3, -2, 1] + normal(n)


def peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


@pytest.mark.parametrize("method", [cu.ridge_path, lambda X, y: cu.coordinate_descent(X, y, 1)])
def test_printing_a_path_takes_memory_of_the_order_of_the_data(method):
    X, y = noisy(100_000, 5)
    assert peak_bytes(lambda: repr(method(X, y))) < 5 * X.nbytes


def test_a_posterior_of_many_columns_needs_no_covariance_matrix():
    X, y = noisy(20, 20_000)

    def use():
        found = cu.ridge_posterior(X, y, sigma=1, tau=2)
        assert "sd" in repr(found) and found.sample(5).shape == (5, 20_000)
        with pytest.raises(ValueError, match=r"Use \.sd"):
            found.covariance  # noqa: B018

    assert peak_bytes(use) < 10 * X.nbytes


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("l2_ratio", [0, 0.4])
def test_simultaneous_descent_agrees_with_scikit_learn(l2_ratio, standardize):
    X, y = noisy(300, 20)
    X = np.c_[X * np.geomspace(0.1, 10, 20), np.ones(300)]
    problem, lams = Problem.prepare(X, y, standardize=standardize), np.array([1e4, 300, 20, 0.1])
    for lam, b in zip(lams, simultaneous_descent(problem, lams, l2_ratio), strict=True):
        peer = ElasticNet(**cu.to_sklearn(lam, 300, l2_ratio), tol=1e-14).fit(problem.Z, y)
        assert_allclose(b, peer.coef_, atol=1e-6)
        assert np.array_equal(b != 0, peer.coef_ != 0)


@pytest.mark.parametrize("method", [cu.lasso_path, cu.elastic_net_path, cu.relaxed_lasso_path])
@pytest.mark.parametrize("twin", [0, 0.6, 0.999, 1])
def test_one_correlated_pair_among_many_columns_does_not_spoil_the_folds(method, twin):
    X, y = noisy(400, 24)
    X[:, 9] = twin * X[:, 0] + np.sqrt(1 - twin**2) * X[:, 9]
    quick = cu.cross_validate(method, X, y, folds=3)
    plain = cu.cross_validate(lambda X, y: method(X, y), X, y, folds=3)
    assert_allclose(quick.errors, plain.errors, rtol=1e-6)


@pytest.mark.parametrize("method", [cu.pls_path, cu.pcr_path])
@pytest.mark.parametrize("kind", ["plain", "wide", "units", "offset", "rank 2", "constant y"])
def test_a_few_components_are_the_first_of_the_whole_path(method, kind):
    X, y = noisy(*((80, 200) if kind == "wide" else (200, 80)))
    if kind == "units":
        X[:, 2:] *= 1e-8
    elif kind in ("offset", "rank 2"):
        X = (X[:, :2] @ X[:2] if kind == "rank 2" else X) + 1e9
    elif kind == "constant y":
        y = np.ones(200)
    few, whole = method(X, y, max_size=4), method(X, y).coef[:5]
    assert len(few) == (3 if kind == "rank 2" else 5)
    assert_allclose(few.coef, whole, atol=1e-6 * np.abs(whole).max())


def test_a_few_pls_directions_are_those_of_scikit_learn():
    X, y = noisy(200, 80)
    peer = PLSRegression(3, scale=False).fit(X, y)
    assert_allclose(cu.pls_path(X, y, 3).coef[3], peer.coef_[0])


@pytest.mark.parametrize("seed", range(12))
def test_backward_selection_of_overlapping_dummies_agrees_with_refitting(seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.integers(0, 4, (90, 5)), columns=list("abcde"))
    table.loc[table["a"] == 3, ["b", "c"]] = 4  # no garage, so no type or finish of garage
    table = table.assign(f=table["d"] // 2, g=(table["e"] == 0) + 2 * (table["a"] == 3))
    X = pd.get_dummies(table.astype("category"), dtype=float).assign(h=1.0 * (table["b"] == 4))
    X = X.iloc[:, rng.permutation(X.shape[1])]
    y, groups = X @ rng.standard_normal(X.shape[1]) + rng.standard_normal(90), [c[0] for c in X]

    def rss(subset):
        A = np.c_[np.ones(90), X.loc[:, np.isin(groups, list(subset))]]
        return np.sum((y - A @ np.linalg.lstsq(A, y)[0]) ** 2)

    path = cu.backward_stepwise(X, y, groups=groups, force=["c"] if seed % 2 else None)
    assert path.rss[-1] == pytest.approx(rss(set(groups)))
    assert np.all(np.diff(path.df) > 0)
    for larger, smaller_rss in zip(path.subsets[1:], path.rss, strict=False):
        free = set(larger) - set(path.subsets[0])
        assert smaller_rss == pytest.approx(min(rss(set(larger) - {v}) for v in free))
