import re

import numpy as np
import pytest
from scipy import integrate, stats

import course_utils as cu

pytestmark = pytest.mark.slow  # each test draws a figure


@pytest.mark.parametrize("p", [1, 20, 200])
def test_the_winners_interval_covers_as_theory_says(p):
    explorer = cu.explorers.after_selection.winners_curse()
    explorer.controls["p"].value = p
    same, split = (int(share) / 100 for share in re.findall(r"(\d+)% cover", explorer.report))
    assert same == pytest.approx(0.95**p, abs=0.035) and split == pytest.approx(0.95, abs=0.02)
    for name, se in [("same rows", 1), ("split", np.sqrt(2))]:
        ends = np.array(explorer.artists[name].get_segments())[:, :, 0]
        assert np.allclose(np.diff(ends), 2 * 1.96 * se)
        is_red = explorer.artists[name].get_colors()[:, 0] > 0.5
        assert np.array_equal(is_red, ends.prod(axis=1) > 0)


def test_search_df_is_the_expected_largest_chi_squared_and_the_lassos_is_its_size():
    explorer = cu.explorers.after_selection.search_df()
    subset, lasso = explorer.artists["best subset"], explorer.artists["lasso"]
    largest = integrate.quad(lambda x: 1 - stats.chi2.cdf(x, 1) ** 20, 0, 60)[0]
    assert subset.get_ydata()[1] == pytest.approx(largest, abs=0.2)
    assert np.allclose(lasso.get_ydata(), np.arange(21), atol=0.25)
    explorer.controls["effect"].value = 8
    assert subset.get_ydata()[5] == pytest.approx(5, abs=0.2)
    assert np.allclose(lasso.get_ydata(), np.arange(21), atol=0.25)


def test_the_frequencies_drawn_add_up_to_the_size_and_are_coloured_by_the_threshold():
    explorer = cu.explorers.after_selection.stability_paths()
    explorer.controls["size"].value, explorer.controls["threshold"].value = 30, 0.55
    real, low, kept = (explorer.artists[k].get_ydata() for k in ("real", "noise", "noise, kept"))
    assert sum(map(np.sum, (real, low, kept))) == pytest.approx(30)
    assert low.max() < 0.55 <= kept.min() and f"{len(kept)} of 95" in explorer.report
    assert explorer.report.endswith(f"{30**2 / (0.1 * 100):.2f}.")
