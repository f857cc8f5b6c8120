import numpy as np
import pytest
from numpy.testing import assert_allclose

import course_utils as cu
from tests.cases import base, mixed, reference, wide
from tests.linear.designs import KINDS, design, violation


@pytest.mark.parametrize("expected", reference("prostate_elastic_net")["fits"])
def test_fits_are_those_of_glmnet(expected):
    X, y = cu.load_prostate()
    fit = cu.elastic_net_path(X, y, expected["alpha"], expected["lambda"], standardize=False)[0]
    assert_allclose(fit.coef, expected["coef"], rtol=1e-8)
    assert fit.intercept == pytest.approx(expected["intercept"], rel=1e-8)


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("l2_ratio", [1e-6, 0.3, 0.99])
def test_the_optimality_conditions_hold_along_the_default_path(kind, l2_ratio):
    for seed in range(8):
        (X, y), standardize = design(kind, seed), seed % 2 == 0
        path = cu.elastic_net_path(X, y, l2_ratio, standardize=standardize)
        steps = path.with_lams(path.lam[path.lam > 0]) if kind == "near copies" else path
        assert violation(steps, X, y, l2_ratio, standardize) < 1e-8, seed


@pytest.mark.parametrize("data", [mixed(1), wide()])
def test_the_two_ends_are_the_lasso_and_ridge(data):
    lams = [40, 8, 1e-3, 0]
    for l2_ratio, method in [(0, cu.lasso_path), (1, cu.ridge_path)]:
        ours, other = cu.elastic_net_path(*data, l2_ratio, lams), method(*data, lams)
        assert_allclose(ours.coef, other.coef, atol=1e-8)
        assert_allclose(ours.df, other.df, atol=1e-6)


@pytest.mark.parametrize("lam", [20, 1, 1e-5])
def test_it_is_the_lasso_on_augmented_rows(lam):
    X, y = wide()
    Z, rows = X - X.mean(axis=0), np.sqrt(0.4 * lam / 2) * np.eye(50)
    augmented = np.r_[Z, rows, -rows], np.r_[y - y.mean(), np.zeros(100)]
    fit = cu.elastic_net_path(X, y, 0.4, lam, standardize=False)[0]
    assert_allclose(fit.coef, cu.lasso_path(*augmented, 0.6 * lam, False).coef[0], atol=1e-7)


def test_copies_share_their_weight_and_more_than_n_variables_can_enter():
    X, y = base()
    coef = cu.elastic_net_path(np.c_[X, X[:, 0], np.ones(100)], y).coef
    assert_allclose(coef[:, 0], coef[:, 5], atol=1e-9)
    assert coef[-1, 0] > 1 and not coef[:, 6].any()
    assert cu.elastic_net_path(*wide()).size.max() > 20


def test_df_is_the_sum_of_each_fitted_value_s_slope_in_its_own_y():
    X, y = wide()

    def fitted(target):
        return cu.elastic_net_path(X, target, 0.5, 6)[0].predict(X)

    slopes = [(fitted(y + 1e-6 * nudge) - fitted(y)) @ nudge / 1e-6 for nudge in np.eye(20)]
    assert cu.elastic_net_path(X, y, 0.5, 6).df[0] == pytest.approx(sum(slopes) - 1, abs=1e-5)


@pytest.mark.parametrize("unit", [1e-8, 1, 1e8])
@pytest.mark.parametrize("l2_ratio", [0, 0.5, 0.999])
def test_the_default_path_runs_from_nothing_to_nearly_least_squares(unit, l2_ratio):
    X, y = base()
    path = cu.elastic_net_path(X, y * unit, l2_ratio)
    assert len(path) == 100 and path.size[0] == 0 < path.size[1]
    assert path.rss[-2] == pytest.approx(cu.least_squares(X, y * unit).rss, rel=1e-3, abs=0)


def test_a_fit_can_be_asked_for_by_its_shrinkage_factor():
    X, y = base()
    path = cu.elastic_net_path(X, y, standardize=False)
    budget = 0.4 * cu.least_squares(X, y).coef.abs().sum()
    assert path.at(s=0.4).coef.abs().sum() == pytest.approx(budget)


def test_a_fit_that_rounding_would_spoil_is_refused():
    X, y = design("plain", 0)
    X = np.c_[X, X[:, 0] + X[:, 1]] + 1e12
    with pytest.raises(ValueError, match="Use larger lams"):
        cu.elastic_net_path(X, y, lams=1e-9)


def test_a_ratio_outside_zero_to_one_is_refused():
    with pytest.raises(ValueError, match="l2_ratio must be a number from 0 to 1"):
        cu.elastic_net_path(*base(), 1.5)


@pytest.mark.parametrize("data", [cu.load_prostate(), wide()], ids=["tall", "wide"])
def test_a_df_on_the_path_is_found_exactly_whatever_the_grid(data):
    path = cu.elastic_net_path(*data, lams=[5])
    assert path.at(df=path.df[0]).df == pytest.approx(path.df[0], abs=1e-9)
    assert path.at(df=0).selected == []
    assert path.at(df=path.at(lam=0).df).lam == 0


@pytest.mark.slow
def test_a_df_that_the_path_jumps_over_gives_the_fit_before_the_jump():
    path = cu.elastic_net_path(*cu.load_prostate())
    fit = path.at(df=0.3)  # the first variable brings 67 / (67 + 117.8) = 0.36 at once
    assert fit.df == 0 and fit.lam == pytest.approx(path.lam[0])
    for df in np.arange(0.5, 8, 0.5):
        fit = path.at(df=df)
        assert fit.df - 1e-9 <= df < path.at(lam=fit.lam * (1 - 1e-6)).df


@pytest.mark.parametrize(("l2_ratio", "method"), [(0, cu.lasso_path), (1, cu.ridge_path)])
@pytest.mark.parametrize("df", [0, 3, 8])
def test_at_df_agrees_with_the_lasso_and_ridge_at_the_two_ends(l2_ratio, method, df):
    X, y = cu.load_prostate()
    ours = cu.elastic_net_path(X, y, l2_ratio).at(df=df)
    assert_allclose(ours.coef, method(X, y).at(df=df).coef, atol=1e-8)
