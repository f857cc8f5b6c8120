import numpy as np
import pytest
from numpy.testing import assert_allclose

import course_utils as cu
from tests.cases import base, mixed, reference, wide


@pytest.mark.parametrize(("X", "y"), [base(), mixed(8), wide()], ids=["tall", "mixed", "wide"])
@pytest.mark.parametrize("standardize", [True, False])
def test_the_posterior_is_the_prior_conditioned_on_y(X, y, standardize):
    X = X * np.linspace(0.5, 4, X.shape[1]) + 10
    sigma, tau, Z = 1.5, 0.4, X - X.mean(axis=0)
    prior = np.diag(tau**2 / X.var(axis=0) ** standardize)
    gain = prior @ Z.T @ np.linalg.inv(Z @ prior @ Z.T + sigma**2 * np.eye(len(y)))
    found = cu.ridge_posterior(X, y, sigma=sigma, tau=tau, standardize=standardize)
    assert_allclose(found.mean, gain @ (y - y.mean()), atol=1e-9)
    assert_allclose(found.covariance, prior - gain @ Z @ prior, atol=1e-10)
    assert_allclose(found.sd**2, np.diag(prior - gain @ Z @ prior), atol=1e-10)


def test_the_mean_is_the_ridge_fit_of_r():
    row = reference("prostate_ridge")["as_given"][4]
    found = cu.ridge_posterior(*cu.load_prostate(), sigma=2, tau=0.2, standardize=False)
    assert found.lam == pytest.approx(row["lambda"])
    assert_allclose(found.mean, row["coef"], rtol=1e-8)


def test_a_flat_prior_gives_the_standard_errors_of_r():
    R = reference("prostate_least_squares")
    found = cu.ridge_posterior(*cu.load_prostate(), sigma=R["sigma"], tau=1e6)
    assert_allclose(np.sqrt(np.diag(found.covariance)), R["table_3_2"]["se"][1:], rtol=1e-8)


def test_a_constant_column_keeps_its_prior():
    X, y = base()
    found = cu.ridge_posterior(np.c_[X, np.ones(100)], y, sigma=1, tau=3)
    assert found.mean["x5"] == 0
    assert_allclose(found.covariance["x5"], [0, 0, 0, 0, 0, 9], atol=1e-12)


def test_draws_have_the_posteriors_mean_and_covariance_in_any_units():
    X, y = cu.load_prostate()
    found = cu.ridge_posterior(X * 10.0 ** np.arange(-12, 12, 3), y, sigma=0.7, tau=0.5)
    draws, sd = found.sample(40_000), np.sqrt(np.diag(found.covariance))
    assert draws.columns.equals(X.columns)
    assert_allclose((draws.mean() - found.mean) / sd, 0, atol=0.02)
    assert_allclose((draws.cov() - found.covariance) / np.outer(sd, sd), 0, atol=0.03)


def test_with_more_columns_than_rows_and_no_noise_every_draw_fits_the_data():
    X, y = wide()
    draws = cu.ridge_posterior(X, y, sigma=1e-9, tau=1).sample(50).to_numpy()
    assert_allclose(draws @ (X - X.mean(axis=0)).T - (y - y.mean()), 0, atol=1e-4)
    assert draws.std(axis=0).min() > 0.3


def test_draws_repeat_with_their_seed():
    found = cu.ridge_posterior(*base(), sigma=1, tau=1)
    assert found.sample(3).equals(found.sample(3))
    assert not found.sample(3).equals(found.sample(3, seed=1))
    with pytest.raises(ValueError, match="size must be"):
        found.sample(2.5)


@pytest.mark.parametrize("name", ["sigma", "tau"])
@pytest.mark.parametrize("value", [0, -1, np.nan, np.inf, "1"])
def test_widths_must_be_positive_numbers(name, value):
    with pytest.raises(ValueError, match=f"{name} must be"):
        cu.ridge_posterior(*base(), **{"sigma": 1, "tau": 1, name: value})
