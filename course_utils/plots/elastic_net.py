"""Figures of lesson 6."""

import numpy as np
from matplotlib.axes import Axes

from ..arrays import Floats
from ..linear import Path
from ..linear.tuning import CrossValidation
from .labels import label_ends
from .orthonormal_comparison import draw_origin
from .shapes import elastic_net_ball, lq_ball
from .style import GREY, INDIGO, INK, ORANGE, SKY, axes_or_new, colour, panels

_BLENDS = [ORANGE, colour("elastic net"), SKY]


def two_balls(q: float, l2_ratio: float) -> None:
    """The unit balls of the L_q penalty and the elastic net, and their slopes over the top."""
    left, middle, right = panels(3, height=3.4, width_ratios=[1, 1, 1.2])
    pink = colour("elastic net")
    _draw_ball(left, lq_ball(q), INDIGO, f"$L_q$, q = {q:g}")
    _draw_ball(middle, elastic_net_ball(l2_ratio), pink, f"Elastic net, α = {l2_ratio:g}")
    # Along an outline the slope is minus the ratio of the penalty's slopes in b1 and in b2.
    x, y = _top(lq_ball(q))
    right.plot(x, -np.sign(x) * np.abs(x / y) ** (q - 1), color=INDIGO, label="$L_q$")
    x, y = _top(elastic_net_ball(l2_ratio))
    rise = 2 * l2_ratio * np.abs([x, y]) + 1 - l2_ratio
    slope = np.where(x == 0, np.nan, -np.sign(x) * rise[0] / rise[1])
    right.plot(x, slope, color=pink, label="elastic net")
    right.legend(loc="upper right", handlelength=1, borderaxespad=0)
    draw_origin(right)
    right.set(xlim=(-0.25, 0.25), xlabel="$b_1$", ylabel="slope of the outline")
    right.set_title("Only one slope jumps")
    left.figure.suptitle("The balls look alike, but only the elastic net has corners")


def _draw_ball(ax: Axes, outline: Floats, tint: str, title: str) -> None:
    draw_origin(ax, 1.15)
    ax.fill(*outline, facecolor=(tint, 0.25), edgecolor=tint)
    ax.set(xlabel="$b_1$", ylabel="$b_2$", title=title, xticks=[-1, 0, 1], yticks=[-1, 0, 1])


def _top(outline: Floats) -> Floats:
    return outline[:, outline[1] > 0.5]


def _blend_colours(ratios: list[float]) -> list[str]:
    """The lasso and ridge keep their colours; the blends between them take the others in turn."""
    ends, blends = {0.0: colour("lasso"), 1.0: colour("ridge")}, iter(_BLENDS * len(ratios))
    return [ends.get(ratio) or next(blends) for ratio in ratios]


def model_sizes(paths: dict[float, Path]) -> None:
    """The number of variables along the path of each l2_ratio, against the number of rows."""
    ax = axes_or_new(None)
    for (ratio, path), tint in zip(paths.items(), _blend_colours(list(paths)), strict=True):
        ax.semilogx(path.lam, path.size, color=tint, label=f"α = {ratio:g}")
    limit = path.problem.n - 1
    ax.axhline(limit, color=GREY, lw=1, ls="--")
    ax.annotate(f"n − 1 = {limit}", (0.2, limit + 4), xycoords=ax.get_yaxis_transform())
    ax.xaxis.set_inverted(True)
    ax.margins(x=0)
    ax.set(xlabel="penalty λ", ylabel="number of variables", ylim=(0, None))
    ax.set_title("The lasso stops at n − 1 variables; the elastic net does not")
    label_ends(ax)


def tuning_curves(cvs: dict[float, CrossValidation]) -> None:
    """The CV error against the penalty for each l2_ratio, with the least of each marked."""
    ax = axes_or_new(None)
    for (ratio, cv), tint in zip(cvs.items(), _blend_colours(list(cvs)), strict=True):
        lams = np.asarray(cv.path.lam)
        ax.semilogx(lams, cv.mean, color=tint, label=f"α = {ratio:g}")
        ax.plot(lams[cv.best_step], cv.mean.min(), "o", color=tint, mec=INK, mew=0.6, zorder=3)
    winner = min(cvs.values(), key=lambda cv: cv.mean.min())
    least, se = winner.mean.min(), winner.se[winner.best_step]
    ax.axhline(least + se, color=GREY, lw=0.8, ls="--", label="least error + one standard error")
    ax.xaxis.set_inverted(True)
    ax.margins(x=0)
    ax.set(xlabel="penalty λ", ylabel="CV mean squared error", ylim=(0, 4 * least))
    ax.set_title("The curves depend on α, but their least errors hardly do")
    ax.legend(loc="lower center", ncols=3)


def selections(wavelengths: Floats, chosen: dict[str, Floats]) -> None:
    """For each method, a row for each resample with a mark at every wavelength that it kept."""
    axes = panels(1, rows=len(chosen), sharex=True, height=4.6)
    for ax, (name, kept) in zip(axes, chosen.items(), strict=True):
        resample, column = np.nonzero(kept)
        ax.plot(wavelengths[column], resample + 1, "s", ms=1.9, mew=0, color=colour(name))
        ax.set(ylabel="resample", title=name.capitalize(), xlim=wavelengths[[0, -1]])
    axes[-1].set_xlabel("wavelength (nm)")
    axes[0].figure.suptitle("The lasso hops about within bands that the elastic net keeps whole")
