import numpy as np
import pytest

import course_utils as cu
from tests.explorers.moves import moved

pytestmark = pytest.mark.slow  # each test draws a figure

COEF = 3 / np.arange(1, 21)


def thickness(band, k):
    corners = band.get_xy()
    return np.ptp(corners[corners[:, 0] == k, 1])


@pytest.mark.parametrize(("k", "n", "sigma"), [(1, 30, 0.5), (7, 40, 2.0), (20, 60, 3.0)])
def test_the_bands_and_curves_are_what_repeated_fits_measure(k, n, sigma):
    drawn = moved(cu.explorers.introduction.bias_and_variance(), k=k, n=n, sigma=sigma).artists
    fits, training = np.zeros((2000, 21)), []
    for seed, b in enumerate(fits):
        sample = cu.simulate_linear(n, COEF, noise_sd=sigma, seed=seed)
        b[: k + 1], rss, *_ = np.linalg.lstsq(np.c_[np.ones(n), sample.X[:, :k]], sample.y)
        training.append(rss[0] / n)
    bias2 = np.sum((fits.mean(axis=0)[1:] - COEF) ** 2)
    test = sample.test_error(fits[:, 1:], fits[:, 0]).mean()

    assert thickness(drawn["noise"], k) == pytest.approx(sigma**2)
    assert thickness(drawn["bias²"], k) == pytest.approx(bias2, abs=0.01)
    assert thickness(drawn["variance"], k) == pytest.approx(fits.var(axis=0).sum(), rel=0.06)
    assert drawn["chosen"].get_ydata()[0] == pytest.approx(test, rel=0.015)
    assert drawn["training"].get_ydata()[k - 1] == pytest.approx(np.mean(training), rel=0.02)


def test_the_estimates_gather_at_the_truth_and_are_zero_beyond_k():
    explorer = moved(cu.explorers.introduction.bias_and_variance(), k=12, n=400, sigma=0.5)
    estimates = explorer.artists["estimates"].get_ydata().reshape(-1, 20)
    assert np.allclose(estimates[:, :12].mean(axis=0), COEF[:12], atol=0.03)
    assert not estimates[:, 12:].any()


@pytest.mark.parametrize(("n", "sigma", "best"), [(40, 2.0, 7), (400, 2.0, 20), (40, 3.0, 5)])
def test_the_best_sizes_are_those_that_the_lesson_quotes(n, sigma, best):
    explorer = moved(cu.explorers.introduction.bias_and_variance(), n=n, sigma=sigma)
    assert explorer.report.endswith(f"k = {best}.")
    assert explorer.artists["best"].get_xdata() == [best]


def test_an_error_above_the_axes_is_marked_at_their_top_and_reported():
    explorer = moved(cu.explorers.introduction.bias_and_variance(), k=20, n=30, sigma=3.0)
    assert explorer.artists["chosen"].get_ydata() == [explorer.axes[1].get_ylim()[1]]
    assert "off the scale" in explorer.report


@pytest.mark.parametrize("rho", [-0.98, 0.0, 0.98])
def test_the_cloud_has_the_covariance_of_least_squares(rho):
    explorer = moved(cu.explorers.introduction.correlated_inputs(), rho=rho)
    cloud = explorer.artists["estimates"].get_xydata()
    theory = 1.5**2 * np.linalg.inv([[1, rho], [rho, 1]]) / (30 - 4)  # inverse Wishart mean
    assert np.allclose(np.cov(cloud.T), theory, atol=0.25 * theory[0, 0])
    assert np.allclose(cloud.mean(axis=0), 1, atol=3 * np.sqrt(theory[0, 0] / len(cloud)))
