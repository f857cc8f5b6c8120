"""Explorers of lesson 6."""

import numpy as np

from ..linear import elastic_net_path, lq_threshold, ridge_scale, soft_threshold
from ..plots.orthonormal_comparison import draw_origin, draw_rule_axes
from ..plots.shapes import elastic_net_ball, lq_ball
from ..plots.style import GREY, INDIGO, INK, PALE, PALETTE, colour
from .controls import slider, steps
from .engine import Explorer, styled

__all__ = ["two_compromises", "group_paths"]


@styled
def two_compromises() -> Explorer:
    """The power q and l2_ratio against the two unit balls, and their rules for one coefficient."""
    explorer = Explorer(
        "The unit balls of the L_q penalty and the elastic net, and their rules for one "
        "coefficient. At q = 1.2 and α = 0.2 the balls nearly coincide.",
        {
            "q": slider("power q", 1.0, 2.0, 1.2, 0.05),
            "l2_ratio": slider("l2_ratio α", 0.0, 1.0, 0.2, 0.05),
        },
    )
    left, right = explorer.axes
    lam, a, small = 2.0, np.linspace(-2, 2, 401), 0.3
    draw_origin(left, 1.15)
    left.set(xlabel="$b_1$", ylabel="$b_2$", title="The balls can nearly coincide")
    draw_rule_axes(right, 2)
    right.set(ylim=(-1.1, 1.1), aspect="auto", title="The rules differ near zero (λ = 2)")
    for name, label, style in [
        ("net", "elastic net", {"color": colour("elastic net"), "lw": 3}),
        ("lq", "$L_q$", {"color": INDIGO, "lw": 1.4}),
    ]:
        explorer.line(f"{name} ball", left, **style)
        explorer.line(f"{name} rule", right, label=label, **style)
    right.axvline(small, color=GREY, lw=0.8, ls="--")
    right.text(small + 0.06, -1, f"a = {small}", color=GREY, fontsize=9)
    right.legend(loc="upper left")

    def update(q: float, l2_ratio: float) -> str:
        points = np.r_[a, small]
        lq = lq_threshold(points, lam, q)
        net = ridge_scale(soft_threshold(points, lam * (1 - l2_ratio) / 2), lam * l2_ratio)
        explorer.artists["lq ball"].set_data(*lq_ball(q))
        explorer.artists["net ball"].set_data(*elastic_net_ball(l2_ratio))
        explorer.artists["lq rule"].set_data(a, lq[:-1])
        explorer.artists["net rule"].set_data(a, net[:-1])
        return (
            f"q = {q:.2f}, α = {l2_ratio:.2f}. At a = {small}, the power gives {lq[-1]:z.2g} "
            f"and the elastic net {round(net[-1], 12):z.2g}."
        )

    return explorer.start(update)


def _greenhouse(rho: float, n: int = 50) -> tuple[np.ndarray, np.ndarray]:
    """Four inputs with correlation rho and coefficient 1, and six useless ones."""
    rng = np.random.default_rng(0)
    X = rng.standard_normal((n, 10))
    X[:, :4] = np.sqrt(rho) * rng.standard_normal((n, 1)) + np.sqrt(1 - rho) * X[:, :4]
    return X, X[:, :4].sum(axis=1) + 2 * rng.standard_normal(n)


@styled
def group_paths() -> Explorer:
    """l2_ratio and the correlation within a group against the paths of its coefficients."""
    explorer = Explorer(
        "Coefficient paths of four correlated inputs and six useless ones. The lasso shares the "
        "effect unevenly, while the elastic net moves the four together.",
        {
            "l2_ratio": steps("l2_ratio α", [0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 0.8, 1], 0.2),
            "rho": steps("correlation ρ", [0, 0.5, 0.8, 0.9, 0.95, 0.98, 0.99, 0.999, 1], 0.98),
        },
        sharey=True,
    )
    lams, marked = 75 * np.logspace(1.2, -1.2, 49), 24
    titles = {
        "lasso": "The lasso picks favourites",
        "net": "The elastic net keeps a group together",
    }
    for ax, (name, title) in zip(explorer.axes, titles.items(), strict=True):
        ax.axhline(1, color=INK, lw=0.8, ls="--", label="truth for the group")
        ax.axvline(lams[marked], color=PALE, lw=0.8)
        ax.text(lams[marked + 1], 4.5, f"λ = {lams[marked]:.0f}", color=GREY, fontsize=9)
        for j in range(10):
            style = {"color": PALETTE[j], "zorder": 3} if j < 4 else {"color": PALE, "lw": 1}
            explorer.line(f"{name} {j}", ax, label="useless inputs" if j == 4 else None, **style)
        ax.set(xscale="log", xlim=lams[[0, -1]], ylim=(-0.8, 4.8), xlabel="penalty λ", title=title)
    explorer.axes[0].set_ylabel("coefficient")
    explorer.axes[1].legend(loc="upper left")

    def update(l2_ratio: float, rho: float) -> str:
        X, y = _greenhouse(rho)
        groups = []
        for name, ratio in [("lasso", 0), ("net", l2_ratio)]:
            coef = elastic_net_path(X, y, l2_ratio=ratio, lams=lams).coef
            for j in range(10):
                explorer.artists[f"{name} {j}"].set_data(lams, coef[:, j])
            groups.append(coef[marked, :4])
        lasso, net = (", ".join(f"{b:z.2f}" for b in group) for group in groups)
        return (
            f"α = {l2_ratio:g}, ρ = {rho:g}. At λ = {lams[marked]:.0f} the lasso gives {lasso}, "
            f"and the elastic net {net}: {np.ptp(groups[1]):.1f} apart."
        )

    return explorer.start(update)
