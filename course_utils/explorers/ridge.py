"""Explorers of lesson 3."""

import numpy as np

from ..datasets import load_prostate
from ..linear import ridge_path
from ..plots.curtain import Curtain
from ..plots.shapes import ellipse
from ..plots.style import BLUE, GREEN, GREY, INK, ORANGE, PALE, RED, colours
from .controls import log_slider, slider
from .engine import Explorer, styled

__all__ = ["prior", "principal_axes", "profiles"]


@styled
def prior() -> Explorer:
    """One coefficient: the prior's width against the prior, the likelihood and the posterior."""
    explorer = Explorer(
        "Prior, likelihood and posterior of one coefficient. "
        "A narrower prior pulls the posterior from the least squares estimate toward zero.",
        {"tau": log_slider("prior width τ", -1, 1, 2)},
        width_ratios=[3, 2],
    )
    left, right = explorer.axes
    sigma, squares, estimate = 2.0, 16.0, 2.0  # noise sd, sum of z^2, least squares
    b = np.linspace(-2.5, 4, 400)

    def bell(centre: float, sd: float) -> np.ndarray:
        return np.exp(-0.5 * ((b - centre) / sd) ** 2)

    def posterior_mean(tau: np.ndarray | float) -> np.ndarray | float:
        return estimate * squares / (squares + sigma**2 / tau**2)

    left.fill_between(b, bell(estimate, sigma / np.sqrt(squares)), color=PALE, label="likelihood")
    prior_curve = explorer.line("prior", left, color=ORANGE, ls="--", label="prior")
    posterior_curve = explorer.line("posterior", left, color=BLUE, lw=2.4, label="posterior")
    left.set(xlim=(-2.5, 4), ylim=(0, 1.22), xlabel="coefficient $b$", yticks=[0, 0.5, 1])
    left.set(ylabel="height, relative to the peak", title="The posterior is a compromise")
    left.legend(ncols=3, loc="upper center")

    taus = np.logspace(-1, 1, 100)
    right.semilogx(taus, posterior_mean(taus), color=BLUE)
    right.axhline(estimate, color=INK, lw=1, ls="--")
    right.text(0.1, estimate + 0.07, "least squares", fontsize=9)
    right.set(ylim=(0, 2.3), xlabel="prior width τ", ylabel="posterior mean = ridge estimate")
    right.set_xticks([0.1, 0.2, 0.5, 1, 2, 5, 10], ["0.1", "0.2", "0.5", "1", "2", "5", "10"])
    right.set_title("A wide prior leaves the data alone")
    curtain = Curtain(right, explorer.moving, "left", top=0.86)
    marker = explorer.line("mean", right, "o", color=BLUE, ms=9, zorder=3)

    def update(tau: float) -> str:
        lam, mean = sigma**2 / tau**2, float(posterior_mean(tau))
        sd = sigma / np.sqrt(squares + lam)
        prior_curve.set_data(b, bell(0, tau))
        posterior_curve.set_data(b, bell(mean, sd))
        marker.set_data([tau], [mean])
        curtain.open_to(tau, last=tau == 0.1)
        return f"τ = {tau:g}. So λ = σ²/τ² = {lam:.3g}. Posterior mean {mean:.2f}, sd {sd:.2f}."

    return explorer.start(update)


@styled
def principal_axes() -> Explorer:
    """Correlation and penalty against the principal axes, and how much of each is kept."""
    explorer = Explorer(
        "Two inputs with their principal axes, and the share of least squares that ridge keeps "
        "along each. At a correlation of 0.8 it keeps more of the sum than of the difference.",
        {
            "rho": slider("correlation ρ", -0.95, 0.95, 0.8, 0.05),
            "lam": log_slider("penalty λ", -1, 4, 30),
        },
    )
    left, right = explorer.axes
    n, lams = 100, np.logspace(-1, 4, 120)
    noise = np.random.default_rng(0).standard_normal((n, 2))
    scores = np.linalg.qr(noise - noise.mean(axis=0))[0]  # so the sample correlation is exactly ρ
    directions = np.array([[1, 1], [-1, 1]]) / np.sqrt(2)  # the same for every ρ

    cloud = explorer.line("cloud", left, ".", color=GREY, alpha=0.5, mew=0, ms=7)
    outline = explorer.line("outline", left, color=GREY, lw=0.8)
    parts = []
    for name, tint, dashes, size in [("sum", GREEN, "-", 11), ("difference", RED, "--", 7)]:
        parts.append(
            (
                explorer.line(f"{name} axis", left, color=tint, lw=1.2),
                explorer.line(f"{name} kept", left, color=tint, lw=5, solid_capstyle="butt"),
                explorer.line(
                    f"{name} curve", right, dashes, color=tint, label=f"along the {name}"
                ),
                explorer.line(f"{name} factor", right, "o", color=tint, ms=size),
            )
        )
    left.set(xlim=(-4, 4), ylim=(-3.2, 3.2), aspect="equal", xlabel="$z_1$", ylabel="$z_2$")
    left.set_title("The thick part of each axis is the share kept")
    right.set(xscale="log", xlim=(0.08, 1.2e4), ylim=(-0.03, 1.2), xlabel="penalty λ")
    right.set(ylabel="$d_j^2\\,/\\,(d_j^2 + λ)$", title="Both shares fall as the penalty grows")
    right.set_yticks([0, 0.25, 0.5, 0.75, 1])
    right.legend(ncols=2, loc="upper center")

    def update(rho: float, lam: float) -> str:
        squares = n * np.array([1 + rho, 1 - rho])
        kept = squares / (squares + lam)
        cloud.set_data(*((scores * np.sqrt(squares)) @ directions).T)
        outline.set_data(*ellipse([0, 0], [[1, rho], [rho, 1]], radius=2))
        for j, (axis, thick, curve, marker) in enumerate(parts):
            ends = np.outer(directions[j], [-2, 2]) * np.sqrt(squares[j] / n)
            axis.set_data(*ends)
            thick.set_data(*ends * kept[j])
            curve.set_data(lams, squares[j] / (squares[j] + lams))
            marker.set_data([lam], [kept[j]])
        return (
            f"ρ = {rho:z.2f}, λ = {lam:g}. "
            f"Along the sum, d² = {squares[0]:.0f} and {kept[0]:.0%} is kept. Along the "
            f"difference, d² = {squares[1]:.0f} and {kept[1]:.0%} is kept. df = {kept.sum():.2f}."
        )

    return explorer.start(update)


@styled
def profiles() -> Explorer:
    """The prostate coefficients along the ridge path, and the shrinkage of each direction."""
    explorer = Explorer(
        "Ridge coefficients of the prostate data against the degrees of freedom, uncovered from "
        "least squares down, and the share kept of each principal direction.",
        {"df": slider("df", 0.1, 8.0, 7.0, 0.1)},
        width_ratios=[3, 2],
    )
    left, right = explorer.axes
    path = ridge_path(*load_prostate())
    path.plot("df", standardize=False, ax=left, title="Where do the coefficients go as df falls?")
    curtain = Curtain(left, explorer.moving, "left")
    cursor = explorer.moving("cursor", left.axvline(0, color=INK, lw=1, zorder=2.4))
    dots = explorer.moving(
        "coefficients", left.scatter(*np.zeros((2, 8)), c=colours(path.names), zorder=3)
    )
    directions = np.arange(1, 9)
    right.bar(directions, 1, color="#EEEEEE")
    bars = explorer.moving("kept", right.vlines(directions, 0, 1, color=BLUE, lw=18))
    right.set(xticks=directions, xlabel="principal direction $j$", ylim=(0, 1.05))
    right.set(ylabel="share kept", title="The shares add up to df")

    def update(df: float) -> str:
        lam = path.lam_for_df(df)
        step = path.with_lams(lam)
        kept = path.d**2 / (path.d**2 + lam)
        curtain.open_to(df, last=df < 0.15)
        cursor.set_xdata([df, df])
        dots.set_offsets(np.column_stack([np.full(8, df), step.coef[0]]))
        bars.set_segments([[(j, 0), (j, share)] for j, share in zip(directions, kept, strict=True)])
        return (
            f"df = {df:.1f}. So λ = {lam:z.1f}. Training RSS {step.rss[0]:.1f}. "
            f"The coefficient of lcp is {step[0].coef['lcp']:z.3f}."
        )

    return explorer.start(update)
