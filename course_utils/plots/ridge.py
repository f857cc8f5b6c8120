"""Figures of lesson 3."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..arrays import Floats
from ..linear import ridge_path
from ..linear.ridge import RidgePath
from ..linear.tuning import CrossValidation
from .shapes import ellipse
from .style import BLUE, GREEN, GREY, INK, ORANGE, PALE, RED, axes_or_new, panels


def estimate_clouds(truth: Floats, least_squares: Floats, ridge: Floats) -> None:
    """The two coefficients as estimated from many samples, without and with a penalty."""
    axes = panels(2, sharex=True, sharey=True)
    titles = ["Least squares scatters along a valley", "Ridge gathers near the truth"]
    for ax, cloud, tint, title in zip(
        axes, [least_squares, ridge], [INK, BLUE], titles, strict=True
    ):
        ax.axhline(0, color=PALE, lw=0.8)
        ax.axvline(0, color=PALE, lw=0.8)
        ax.scatter(*cloud.T, s=9, color=tint, alpha=0.35, lw=0)
        ax.plot(*truth, "*", color=ORANGE, mec=INK, mew=0.6, ms=12, label="truth")
        ax.set(xlabel="$b_1$", ylabel="$b_2$", title=title)
    axes[1].legend()


def budget_circles(Z: Floats, y: Floats, lams: list[float]) -> None:
    """For two inputs: each ridge fit is where an RSS contour touches a circle."""
    ax = axes_or_new(None)
    path = ridge_path(Z, y, lams=np.r_[np.logspace(4, -3, 200), 0], standardize=False)
    best, spread = path.coef[-1], np.linalg.inv(np.cov(Z.T, bias=True) * len(Z))
    for fit in path.with_lams(lams):
        b = fit.coef.to_numpy()
        ax.fill(*ellipse([0, 0], np.eye(2), float(np.linalg.norm(b))), color=BLUE, alpha=0.13)
        ax.plot(*ellipse(best, spread, np.sqrt(fit.rss - path.rss[-1])), color=GREY, lw=1)
        ax.plot(*b, "o", color=BLUE, zorder=3)
        label = f"λ = {fit.lam:g}"
        ax.annotate(label, tuple(b), (-15, 11), textcoords="offset points", ha="right", color=BLUE)
    ax.plot(*path.coef.T, color=BLUE, lw=1.2)
    ax.plot(*best, "o", color=INK)
    ax.annotate("least\nsquares", best, (3, -25), textcoords="offset points", fontsize=9)
    ax.axhline(0, color=PALE, lw=0.8, zorder=0)
    ax.axvline(0, color=PALE, lw=0.8, zorder=0)
    reach = np.linalg.norm(best)
    ax.set(xlim=(-0.6 * reach, 1.7 * reach), ylim=(min(best[1], 0) - 0.4 * reach, 0.8 * reach))
    ax.set(xlabel="$b_1$", ylabel="$b_2$", aspect="equal")
    ax.set_title("Ridge is where an RSS contour touches the budget circle")


def posterior_draws(draws: Floats, weight: Floats, estimates: pd.DataFrame) -> None:
    """A weighted histogram of the draws of each coefficient, with both estimates marked."""
    axes = panels(len(estimates), sharey=True, height=3.2)
    for ax, values, (name, row) in zip(axes, draws.T, estimates.iterrows(), strict=True):
        bins = row["ridge"] + np.linspace(-0.4, 0.4, 22)
        ax.hist(values, bins, weights=weight, density=True, color=BLUE, alpha=0.3)
        ax.axvline(row["ridge"], color=BLUE, label="ridge")
        ax.axvline(row["least squares"], color=INK, ls="--", label="least squares")
        ax.set_xlabel(f"coefficient of {name}")
    axes[0].set_ylabel("posterior density")
    axes[0].legend(loc="upper left")
    axes[0].figure.suptitle("The posterior is centred on the ridge estimate")


def principal_directions(Z: Floats, ax: Axes | None = None) -> None:
    """Two centred inputs with their principal directions, each two standard deviations long."""
    ax = axes_or_new(ax)
    _, d, Vt = np.linalg.svd(Z, full_matrices=False)
    ax.scatter(Z[:, 0], Z[:, 1], s=12, color=GREY, alpha=0.5, lw=0)
    for j, tint in enumerate([GREEN, RED]):
        tip = Vt[j] * np.sign(Vt[j, 1]) * 2 * d[j] / np.sqrt(len(Z))
        arrow = {"arrowstyle": "-|>", "color": tint, "lw": 2, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", tip, (0, 0), arrowprops=arrow)
        label = f"$v_{j + 1}$: variance {d[j] ** 2 / len(Z):.2f}"
        side = "right" if tip[0] < 0 else "left"
        ax.text(
            tip[0] + np.sign(tip[0]) * 0.3, tip[1] - 0.45 * (j == 0), label, color=tint, ha=side
        )
    ax.set(xlim=(-4.5, 4.5), ylim=(-3, 3), aspect="equal", xlabel="$z_1$", ylabel="$z_2$")
    ax.set_title("The data reach far along $v_1$ and hardly along $v_2$")


def error_estimates(path: RidgePath, cv: CrossValidation) -> None:
    """Leave-one-out, GCV and the training error beside K-fold cross-validation."""
    left, right = panels(2, sharey=True)
    left.plot(path.df, path.loo, color=BLUE, label="leave-one-out")
    left.plot(path.df, path.gcv, color=ORANGE, ls="--", label="GCV")
    left.plot(path.df, path.rss / path.problem.n, color=GREY, label="training error")
    left.set(xlabel="degrees of freedom df", ylabel="mean squared error")
    left.set_title("Only the training error keeps falling")
    left.legend()
    cv.plot("df", ax=right, title="The dip is shallow beside its standard error")
