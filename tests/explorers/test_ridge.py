import numpy as np
import pytest
from sklearn.linear_model import Ridge

import course_utils as cu

pytestmark = pytest.mark.slow  # each test draws a figure


@pytest.mark.parametrize("df", [0.1, 4.0, 8.0])
def test_profiles_mark_the_ridge_fit_whose_shares_add_up_to_df(df):
    explorer = cu.explorers.ridge.profiles()
    explorer.controls["df"].value = df
    X, y = cu.load_prostate()
    sd = X.std(ddof=0)
    model = Ridge(alpha=cu.ridge_path(X, y).lam_for_df(df)).fit(X / sd, y)
    assert np.allclose(explorer.artists["coefficients"].get_offsets()[:, 1], model.coef_ / sd)
    assert sum(bar[1, 1] for bar in explorer.artists["kept"].get_segments()) == pytest.approx(df)


@pytest.mark.parametrize("tau", [0.1, 1, 10])
def test_the_posterior_drawn_is_prior_times_likelihood(tau):
    explorer = cu.explorers.ridge.prior()
    explorer.controls["tau"].value = tau
    b, prior = explorer.artists["prior"].get_data()
    product = prior * np.exp(-0.5 * ((b - 2) / 0.5) ** 2)
    assert np.allclose(
        explorer.artists["posterior"].get_ydata(), product / product.max(), atol=0.01
    )
    assert explorer.artists["mean"].get_ydata()[0] == pytest.approx(b[product.argmax()], abs=0.01)


@pytest.mark.parametrize(("rho", "lam"), [(-0.95, 0.1), (0.0, 30), (0.95, 1e4)])
def test_the_shares_drawn_are_those_of_ridge_on_the_cloud_drawn(rho, lam):
    explorer = cu.explorers.ridge.principal_axes()
    explorer.controls["rho"].value, explorer.controls["lam"].value = rho, lam
    Z = explorer.artists["cloud"].get_xydata()
    assert np.corrcoef(Z.T)[0, 1] == pytest.approx(rho)
    for name, truth in [("sum", [1, 1]), ("difference", [1, -1])]:
        kept = Ridge(alpha=lam).fit(Z, Z @ truth).coef_[0]
        assert explorer.artists[f"{name} factor"].get_ydata()[0] == pytest.approx(kept)
