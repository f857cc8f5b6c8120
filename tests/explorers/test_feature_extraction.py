import numpy as np
import pytest
from scipy.stats import f_oneway
from sklearn.decomposition import PCA, KernelPCA

import course_utils as cu
from course_utils.datasets.feature_extraction import ribbons, rings

pytestmark = pytest.mark.slow  # each test draws a figure


def separation(scores, y):
    return f_oneway(scores[y == 0], scores[y == 1]).statistic / (len(y) - 2)


@pytest.mark.parametrize("basis", ["Fourier", "Haar", "PCA"])
def test_the_curve_drawn_is_a_held_out_spectrum_as_rebuilt(basis):
    explorer = cu.explorers.feature_extraction.rebuilt_spectrum()
    explorer.controls["basis"].value = basis
    X = cu.load_gasoline()[0].to_numpy()
    new, training = X[::6], np.delete(X, np.s_[::6], axis=0)
    mean = training.mean(axis=0)
    for size in (1, 25, 401):
        explorer.controls["size"].value = size
        if basis == "PCA":
            peer = PCA(min(size, 49), svd_solver="full").fit(training)
            rebuilt = peer.inverse_transform(peer.transform(new))
        else:
            rebuilt = getattr(cu, f"{basis.lower()}_features")(training, size).reconstruct(new)
        lost = np.sum((rebuilt - new) ** 2) / np.sum((new - mean) ** 2)
        assert np.allclose(explorer.artists["rebuilt"].get_ydata(), rebuilt[0] - mean)
        assert explorer.artists["lost"].get_ydata()[0] == pytest.approx(lost)
    assert ("only 49 directions" in explorer.report) == (basis == "PCA")


def test_each_angle_reports_the_variance_and_separation_of_its_projection():
    explorer = cu.explorers.feature_extraction.projection_angle()
    X, y = ribbons(400)
    for angle in (0, 30, 119, 179):
        explorer.controls["angle"].value = angle
        w = explorer.artists["direction"].get_xydata()[1] / 6
        assert np.degrees(np.arctan2(w[1], w[0])) == pytest.approx(angle)
        scores = X @ w
        assert (
            f"{scores.var():.2f} and the separation {separation(scores, y):.2f}" in explorer.report
        )
        for k in (0, 1):
            centres, counts = explorer.artists[f"class {k}"].get_data()
            wanted = (scores[y == k].mean() - scores.mean()) / scores.std()
            assert np.average(centres, weights=counts) == pytest.approx(wanted, abs=0.03)


@pytest.mark.parametrize("width", [0.1, 1, 10])
def test_the_clouds_drawn_are_scikit_learns_kernel_components(width):
    explorer = cu.explorers.feature_extraction.kernel_width()
    explorer.controls["width"].value = width
    X, y = rings(300)
    peer = KernelPCA(2, kernel="rbf", gamma=0.5 / width**2, eigen_solver="dense").fit_transform(X)
    for k in (0, 1):
        wanted = np.abs(peer[y == k]) / np.abs(peer).max(axis=0)
        assert np.allclose(np.abs(explorer.artists[f"class {k}"].get_xydata()), wanted, atol=1e-6)
    assert f"is {separation(peer[:, 0], y):.2f} along the first" in explorer.report
