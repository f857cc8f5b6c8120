import numpy as np
import pytest
from matplotlib.lines import Line2D
from sklearn.linear_model import lars_path

import course_utils as cu

pytestmark = pytest.mark.slow  # each test draws a figure


@pytest.mark.parametrize("s", [0.0, 0.36, 1.0])
def test_profiles_mark_the_lasso_fit_with_that_share_of_the_budget(s):
    explorer = cu.explorers.lasso.profiles()
    explorer.controls["s"].value = s
    X, y = (part.to_numpy() for part in cu.load_prostate())
    knots = lars_path((X - X.mean(axis=0)) / X.std(axis=0), y - y.mean(), method="lasso")[2]
    norms = np.abs(knots).sum(axis=0)
    expected = [np.interp(s * norms[-1], norms, b) for b in knots] / X.std(axis=0)
    assert np.allclose(explorer.artists["coefficients"].get_offsets()[:, 1], expected)
    assert np.allclose([bar[1, 0] for bar in explorer.artists["bars"].get_segments()], expected)


def descent(**values):
    explorer = cu.explorers.lasso.descent()
    for name, value in values.items():
        explorer.controls[name].value = value
    lines = {name: line for name, line in explorer.artists.items() if isinstance(line, Line2D)}
    return {name: line.get_xydata() for name, line in lines.items()}


@pytest.mark.parametrize(("rho", "lam"), [(-0.95, 0), (0.7, 40), (0.95, 200)])
def test_the_trail_the_gaps_and_the_contours_belong_to_one_criterion(rho, lam):
    def criterion(b):
        u, v = (b - [0.5, 2]).T
        return 50 * (u**2 + 2 * rho * u * v + v**2) + lam * np.abs(b).sum(axis=1)

    drawn = descent(updates=30, rho=rho, lam=lam)
    least, trail = criterion(drawn["solution"])[0], drawn["trail"]
    grid = np.linspace(-2, 3, 501)
    assert least <= criterion(np.stack(np.meshgrid(grid, grid), -1).reshape(-1, 2)).min() + 1e-9
    for step in range(1, 31):
        line = np.tile(trail[step - 1], (len(grid), 1))
        line[:, (step - 1) % 2] = grid
        assert np.allclose(trail[step], line[criterion(line).argmin()], atol=0.006)
    assert np.allclose(drawn["gaps"][:, 1], np.maximum(criterion(trail) - least, 1e-6))
    for contour in drawn["contours"].reshape(6, -1, 2):
        assert np.ptp(criterion(contour[:-1])) < 0.4


def test_what_the_lesson_says_of_the_descent():
    uncorrelated = descent(updates=2, rho=0.0)
    assert np.allclose(uncorrelated["trail"][-1], uncorrelated["solution"][0])
    first = descent(updates=30, rho=0.7, lam=100)["trail"][:, 0]
    assert first[1] > 0 == first[-1]
