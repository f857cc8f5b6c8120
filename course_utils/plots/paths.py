"""Coefficient profiles and cross-validation curves, for any path."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ..core import check_choice
from ..linear import Path
from ..linear.tuning import CrossValidation
from .labels import as_text, label_ends
from .style import GREY, INK, PALE, axes_or_new, colour, colours

_AXIS_LABELS = {
    "df": "degrees of freedom df",
    "lam": "penalty λ",
    "s": "shrinkage factor s",
    "size": "number of variables k",
    "step": "step",
}
_MOST_NAMED = 10


def plot_path(
    path: Path, against: str | None = None, *, ax: Axes | None = None, title: str | None = None
) -> Axes:
    """Draw each coefficient along the path, in the units of X. The ten largest are named."""
    ax = axes_or_new(ax)
    x, shown = _horizontal_axis(ax, path, against)
    reach = np.abs(path.beta).max(axis=0)
    by_reach = np.argsort(-reach, kind="stable")
    named, rest = np.sort(by_reach[:_MOST_NAMED]), by_reach[_MOST_NAMED:]
    ax.axhline(0, color=GREY, lw=0.6)
    if reach[rest].any():
        ax.plot(x, path.coef[shown][:, rest[reach[rest] > 0]], color=PALE, lw=0.8)
    lines = [
        ax.plot(x, path.coef[shown, j], color=tint, label=as_text(path.names[j]))[0]
        for j, tint in zip(named, colours(path.names[j] for j in named), strict=True)
    ]
    ax.set(ylabel="coefficient", title=title or f"Coefficients along the {path.method} path")
    label_ends(ax, lines)
    return ax


def plot_cross_validation(
    cv: CrossValidation,
    against: str | None = None,
    *,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """Draw the CV error with a band of one standard error, and mark the two usual choices."""
    ax = axes_or_new(ax)
    x, shown = _horizontal_axis(ax, cv.path, against)
    mean, se, tint = cv.mean[shown], cv.se[shown], colour(cv.path.method)
    ax.fill_between(x, mean - se, mean + se, color=tint, alpha=0.15, lw=0)
    ax.plot(x, mean, color=tint, marker="." if len(x) < 35 else "")
    ax.axhline(cv.mean[cv.best_step] + cv.se[cv.best_step], color=GREY, lw=0.8, ls="--")
    for step, marker, name in [
        (cv.best_step, "o", "least CV error"),
        (cv.one_se_step, "D", "simplest within one standard error"),
    ]:
        position = x[min(step, len(x) - 1)]
        ax.plot(position, cv.mean[step], marker, color=INK, mfc="white", mew=1.5, label=name)
    ax.legend(loc="best")
    ax.set(ylabel="CV mean squared error", title=title or f"Cross-validation: {cv.path.method}")
    return ax


def _horizontal_axis(ax: Axes, path: Path, against: str | None) -> tuple[np.ndarray, np.ndarray]:
    """Label the axis, simple models on the left. Return the positions and which steps have one."""
    against = check_choice("against", against or path.against, _AXIS_LABELS)
    x = np.arange(len(path)) if against == "step" else getattr(path, against, None)
    if x is None:
        raise ValueError(f"A {path.method} path has no {against}. Plot it against 'df' or 'step'.")
    shown = x > 0 if against == "lam" else np.ones(len(x), dtype=bool)
    if not shown.any():
        raise ValueError("The only penalty is 0, which a log scale cannot show. Use 'df'.")
    if against == "lam":
        ax.set_xscale("log")
        ax.xaxis.set_inverted(True)
    elif np.all(x == np.round(x)) and against != "s":
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set_xlabel(_AXIS_LABELS[against])
    ax.margins(x=0.01)
    return x[shown], shown
