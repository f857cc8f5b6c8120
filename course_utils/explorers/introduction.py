"""Explorers of lesson 1."""

import numpy as np

from ..arrays import Floats
from ..datasets.regression import simulate_linear
from ..plots.shapes import ellipse
from ..plots.style import BLUE, GREY, INK, ORANGE, PALE
from .controls import slider, steps
from .engine import Explorer, styled

__all__ = ["bias_and_variance", "correlated_inputs"]


def _expected_errors(coef: Floats, n: int, sigma: float) -> tuple[Floats, Floats, Floats]:
    """Bias², variance and training error of least squares on the first k = 1, ..., p inputs.

    These are exact averages over training sets, for independent standard normal inputs.
    """
    k = np.arange(1, len(coef) + 1)
    bias2 = np.sum(coef**2) - np.cumsum(coef**2)
    unexplained = sigma**2 + bias2  # to the fit, the inputs left out are more noise
    variance = unexplained * ((1 + 1 / n) * (n - 2) / (n - k - 2) - 1)
    return bias2, variance, unexplained * (n - k - 1) / n


def _slopes(X: Floats, y: Floats) -> Floats:
    """Least squares with an intercept, for a stack of samples at once."""
    Xt = (X - X.mean(axis=1, keepdims=True)).mT
    return np.linalg.solve(Xt @ Xt.mT, Xt @ y[..., None])[..., 0]


@styled
def bias_and_variance() -> Explorer:
    """Model size, rows and noise against bias, variance and test error."""
    sizes = [30, 40, 60, 100, 200, 400]
    explorer = Explorer(
        "Coefficients fitted to 20 training sets, and the test error split into noise, squared "
        "bias and variance. As inputs are added the bias falls and the variance takes over.",
        {
            "k": slider("inputs used k", 1, 20, 14),
            "n": steps("rows n", sizes, 40),
            "sigma": slider("noise σ", 0.5, 3.0, 2.0, 0.25),
        },
    )
    left, right = explorer.axes
    j, repeats, top = np.arange(1, 21), 20, 20
    coef = 3 / j
    drawn = simulate_linear(repeats * max(sizes), coef)
    X = drawn.X.reshape(repeats, -1, len(j))
    noise = (drawn.y - drawn.X @ coef).reshape(repeats, -1)

    left.axhline(0, color=PALE, lw=0.8)
    left.bar(j, coef, color=ORANGE, alpha=0.55, label="truth")
    dots = explorer.line("estimates", left, ".", color=BLUE, alpha=0.45, mew=0, label="20 fits")
    left.set(xlim=(0.3, 20.7), ylim=(-2.5, 5), xticks=[1, 5, 10, 15, 20], xlabel="input $j$")
    left.set(ylabel="coefficient", title="An input is either left out or estimated noisily")
    left.legend(loc="upper right", frameon=True)

    bands = [
        explorer.moving(name, right.fill([1], [0], color=tint, alpha=alpha, lw=0, label=name)[0])
        for name, tint, alpha in [
            ("noise", PALE, 0.5),
            ("bias²", ORANGE, 0.55),
            ("variance", BLUE, 0.4),
        ]
    ]
    test = explorer.line("test", right, color=INK, label="test error")
    training = explorer.line("training", right, color=GREY, ls="--", label="training error")
    cursor = explorer.moving("cursor", right.axvline(1, ymax=0.8, color=INK, lw=0.8))
    marker = explorer.line("chosen", right, "o", color=INK, ms=6, clip_on=False)
    least = explorer.line("best", right, "o", mfc="none", mec=INK, ms=11, label="best size")
    right.set(xlim=(0.6, 20.4), ylim=(0, top), xticks=[1, 5, 10, 15, 20], xlabel="inputs used $k$")
    right.set(ylabel="mean squared error", title="Test error is noise + bias² + variance")
    right.set_yticks([0, 5, 10, 15, 20])
    right.legend(ncols=2, loc="upper left", columnspacing=1)

    def update(k: int, n: int, sigma: float) -> str:
        estimates = np.zeros((repeats, len(j)))
        estimates[:, :k] = _slopes(X[:, :n, :k], X[:, :n] @ coef + sigma * noise[:, :n])
        dots.set_data(np.tile(j, repeats), estimates.ravel())

        bias2, variance, training_error = _expected_errors(coef, n, sigma)
        levels = np.cumsum([0 * j, np.full(len(j), sigma**2), bias2, variance], axis=0)
        for band, low, high in zip(bands, levels[:-1], levels[1:], strict=True):
            band.set_xy(np.column_stack([np.r_[j, j[::-1]], np.r_[high, low[::-1]]]))
        error = levels[-1]
        test.set_data(j, error)
        training.set_data(j, training_error)
        cursor.set_xdata([k, k])
        best, is_off_scale = j[error.argmin()], error[k - 1] > top
        marker.set_data([k], [min(error[k - 1], top)])
        marker.set_marker("^" if is_off_scale else "o")
        least.set_data([best], [error.min()])
        return (
            f"k = {k}, n = {n}, σ = {sigma:g}. "
            f"Noise {sigma**2:.2f} + bias² {bias2[k - 1]:.2f} + variance {variance[k - 1]:.2f} "
            f"= test error {error[k - 1]:.2f}{', off the scale' if is_off_scale else ''}. "
            f"The best size is k = {best}."
        )

    return explorer.start(update)


@styled
def correlated_inputs() -> Explorer:
    """The correlation of two inputs against the cloud of their estimated coefficients."""
    explorer = Explorer(
        "Two inputs, and the cloud of their least squares coefficients in 300 samples. "
        "While the inputs are uncorrelated, the cloud is small and round.",
        {"rho": slider("correlation ρ", -0.98, 0.98, 0.0, 0.02)},
    )
    left, right = explorer.axes
    n, repeats, coef, sigma = 30, 300, np.ones(2), 1.5

    inputs = explorer.line("inputs", left, ".", color=GREY, mew=0, alpha=0.6)
    outline = explorer.line("outline", left, color=GREY, lw=0.8)
    left.set(xlim=(-4, 4), ylim=(-3.2, 3.2), aspect="equal", xlabel="$x_1$", ylabel="$x_2$")
    left.set_title("The inputs, in ten of the samples")

    right.axhline(0, color=PALE, lw=0.8)
    right.axvline(0, color=PALE, lw=0.8)
    cloud = explorer.line("estimates", right, ".", color=BLUE, alpha=0.45, mew=0, label="estimates")
    star = right.plot(*coef, "*", color=ORANGE, mec=INK, mew=0.6, ms=12, label="truth")[0]
    explorer.moving("truth", star)  # so that it is drawn over the cloud
    right.set(xlim=(-4.5, 6.5), ylim=(-3.4, 5.4), aspect="equal", xlabel="$b_1$", ylabel="$b_2$")
    right.set_title("The estimates, one from each sample")
    right.legend(loc="center right", frameon=True)

    def update(rho: float) -> str:
        drawn = simulate_linear(repeats * n, coef, rho=rho, noise_sd=sigma)
        estimates = _slopes(drawn.X.reshape(repeats, n, 2), drawn.y.reshape(repeats, n))
        inputs.set_data(*drawn.X[: 10 * n].T)
        outline.set_data(*ellipse([0, 0], drawn.covariance, radius=2))
        cloud.set_data(*estimates.T)
        b1, b2 = estimates.T
        return (
            f"ρ = {rho:z.2f}. "
            f"Standard deviation of b₁: {b1.std():.2f}; of b₁ + b₂: {(b1 + b2).std():.2f}. "
            f"A sign is wrong in {(estimates < 0).any(axis=1).mean():.0%} of the samples."
        )

    return explorer.start(update)
