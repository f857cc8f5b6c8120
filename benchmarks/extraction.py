"""Feature extraction beside scikit-learn, PyWavelets and SciPy: fit, then transform the rows.

Run `python benchmarks/extraction.py`. A peer is timed only if its answer agrees with ours.
"""

import warnings
from functools import partial

import numpy as np
import pywt
from scipy.fft import rfft
from sklearn.cluster import FeatureAgglomeration
from sklearn.decomposition import PCA, FastICA, KernelPCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import scale
from timing import best_time, compare, heading

import course_utils as cu

rng = np.random.default_rng(0)


def race(work, ours, peers, *, target=2, tolerance=1e-6):
    """Time the peers whose features equal ours up to sign, and name any that do not."""
    wanted, times = np.abs(ours()), {}
    for name, peer in peers.items():
        gap = np.abs(np.abs(peer()) - wanted).max() / wanted.max()
        if gap < tolerance:
            times[name] = best_time(peer, repeats=5, budget=1)
        else:
            work += f" ({name} is off by {gap:.0e})"
    assert times, f"No peer agrees: {work}"
    compare(work, best_time(ours, repeats=5, budget=1), times, target)


def correlated(n, p):
    """Twenty common factors of falling size, and noise."""
    factors = rng.standard_normal((n, 20)) * np.linspace(1, 0.2, 20)
    return factors @ rng.standard_normal((20, p)) + rng.standard_normal((n, p))


def principal_components(n, p, size):
    X, solvers = correlated(n, p), ["full"]
    solvers += ["covariance_eigh"] if p <= n else []
    solvers += ["arpack", "randomized"] if size < min(n, p) - 1 else []
    peers = {
        f"PCA, {solver}": partial(PCA(size, svd_solver=solver, random_state=0).fit_transform, X)
        for solver in solvers
    }
    race(f"PCA, {n:,} x {p:,}, {size} kept", lambda: cu.pca(X, size).transform(X), peers)


def discriminants(n, p):
    y = np.arange(n) % 5
    X = correlated(n, p) + rng.standard_normal((5, p))[y]

    def peer(solver):
        return scale(LinearDiscriminantAnalysis(solver=solver).fit_transform(X, y))

    peers = {f"LinearDiscriminantAnalysis, {s}": partial(peer, s) for s in ("svd", "eigen")}
    race(f"LDA, {n:,} x {p:,}, 5 classes", lambda: scale(cu.lda(X, y).transform(X)), peers)


def kernel_components(n):
    X = correlated(n, 10)

    def peer(solver):
        model = KernelPCA(5, kernel="rbf", gamma=1 / 200, eigen_solver=solver, random_state=0)
        return model.fit_transform(X)

    peers = {f"KernelPCA, {s}": partial(peer, s) for s in ("dense", "arpack", "randomized")}
    race(f"kernel PCA, {n:,} x 10", lambda: cu.kernel_pca(X, 5, width=10).transform(X), peers)


def pursuit(n, p):
    sources = np.column_stack([rng.choice([-1, 1], n), rng.standard_normal((n, p - 1))])
    X = sources @ (np.eye(p) + 0.1 * rng.standard_normal((p, p)))

    def peer():
        # FastICA must find all p directions, and cannot settle on those of normal noise.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            S = FastICA(algorithm="deflation", random_state=0).fit_transform(X)
        return S[:, [np.log(np.cosh(S)).mean(axis=0).argmax()]]

    race(
        f"projection pursuit, {n:,} x {p}, the best direction",
        lambda: cu.projection_pursuit(X).transform(X),
        {"FastICA, all directions": peer},
        tolerance=0.05,
    )


def clusters(n, p):
    X = 2 * rng.standard_normal((n, 20))[:, np.arange(p) % 20] + rng.standard_normal((n, p))

    def peer(**options):
        model = FeatureAgglomeration(20, **options)
        centroids = model.fit_transform(scale(X))
        return centroids[:, model.labels_[:20]]

    peers = {
        "FeatureAgglomeration, average": partial(peer, metric="correlation", linkage="average"),
        "FeatureAgglomeration, Ward": peer,
    }
    race(f"clusters, {n:,} x {p:,}", lambda: cu.cluster_variables(X, 20).transform(X), peers)


def spectra(n, p):
    X = rng.standard_normal((n, p)).cumsum(axis=1)

    def most_varying(coefficients):
        return coefficients[:, np.argsort(-coefficients.var(axis=0))[:20]]

    def wavelets():
        return most_varying(np.hstack(pywt.wavedec(X, "haar")))

    def waves():
        coefficients = rfft(X, norm="ortho")
        coefficients[:, 1:-1] *= np.sqrt(2)
        return most_varying(coefficients.view(float))

    work = f"{n:,} x {p:,}, 20 kept"
    race(f"Haar, {work}", lambda: cu.haar_features(X, 20).transform(X), {"pywt.wavedec": wavelets})
    # Both sides spend their time in the same FFT, so there is no target.
    peers = {"scipy.fft.rfft": waves}
    race(f"Fourier, {work}", lambda: cu.fourier_features(X, 20).transform(X), peers, target=None)


if __name__ == "__main__":
    heading()
    tall = [(300, 31, 31), (20_000, 100, 100), (200_000, 20, 3), (2_000, 1_000, 10)]
    for shape in [*tall, (100, 20_000, 99)]:
        principal_components(*shape)
    discriminants(300, 31)
    discriminants(20_000, 100)
    kernel_components(300)
    kernel_components(2_000)
    pursuit(5_000, 10)
    clusters(500, 2_000)
    spectra(2_000, 1_024)
