"""Coefficient profiles and cross-validation curves, for any path."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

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
    path: Path,
    against: str | None = None,
    *,
    standardize: bool = True,
    ax: Axes | None = None,
    title: str | None = None,
) -> Axes:
    """Draw each coefficient along the path, and name the ten largest.

    They are for one standard deviation of each input or, with standardize=False, in the units of X.
    """
    ax, against = axes_or_new(ax), _against(path, against)
    if against == "lam":
        path = _between_knots(path)
    x, shown = _horizontal_axis(ax, path, against)
    coef, names = path.coef[shown], path.names
    coef = coef * path.problem.x_sd if standardize else coef
    if coef.ndim == 3:  # a line for each class and variable
        classes = path.classes  # type: ignore[attr-defined]
        names = [f"{name}: {label}" for label in classes for name in names]
        coef = coef.reshape(len(x), -1)
    reach = np.abs(coef).max(axis=0)
    by_reach = np.argsort(-reach, kind="stable")[: max(np.count_nonzero(reach), 1)]
    named, rest = np.sort(by_reach[:_MOST_NAMED]), by_reach[_MOST_NAMED:]
    ax.axhline(0, color=GREY, lw=0.6)
    if len(rest):
        ax.plot(x, coef[:, rest], color=PALE, lw=0.8)
    lines = [
        ax.plot(x, coef[:, j], color=tint, label=as_text(_shortened(names[j])))[0]
        for j, tint in zip(named, colours(names[j] for j in named), strict=True)
    ]
    ax.set_ylabel("standardised coefficient" if standardize else "coefficient")
    if against == "lam":
        halfway = np.abs(coef[np.abs(np.log(x) - np.log(x[[0, -1]]).mean()).argmin()]).max()
        if 0 < 30 * halfway < reach.max():  # the end of the path would flatten all before it
            ax.set_yscale("symlog", linthresh=10 ** np.floor(np.log10(halfway)))
            ax.yaxis.set_major_formatter("{x:g}")
    ax.set_title(title or f"Coefficients along the {path.method} path")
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
    x, shown = _horizontal_axis(ax, cv.path, _against(cv.path, against))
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
    if mean.max() > 10 * mean.min() > 1e-9 * mean.max():  # or the least error could not be seen
        ax.set_yscale("log")
        ax.set_ylim(bottom=max((mean - se).min(), mean.min() / 2) / 1.2)
        ax.yaxis.set_major_locator(
            LogLocator(subs=[1, 2, 5] if np.ptp(np.log10(mean)) < 3 else [1])
        )
        ax.yaxis.set_minor_formatter(NullFormatter())
        ax.yaxis.set_major_formatter("{x:g}")
    ax.legend(loc="best")
    ax.set_ylabel(f"CV {cv.error_name}")
    ax.set_title(title or f"Cross-validation: {cv.path.method}")
    return ax


def _against(path: Path, given: str | None) -> str:
    penalised = path.against != "step" and path.lam is not None and np.any(path.lam > 0)
    return check_choice("against", given or ("lam" if penalised else path.against), _AXIS_LABELS)


def _between_knots(path: Path) -> Path:
    """The lasso's straight pieces are curves on a log scale, and the last one has no end."""
    grid = path.for_tuning()
    if grid is path or grid.lam is None or path.lam is None:
        return path
    return path.with_lams(np.union1d(grid.lam, path.lam[path.lam >= grid.lam[grid.lam > 0].min()]))


def _shortened(name: str) -> str:
    return name if len(name) <= 32 else f"{name[:15]}…{name[-16:]}"


def _horizontal_axis(ax: Axes, path: Path, against: str) -> tuple[np.ndarray, np.ndarray]:
    """Label the axis, simple models on the left. Return the positions and which steps have one."""
    x = np.arange(len(path)) if against == "step" else getattr(path, against, None)
    if x is None:
        raise ValueError(f"A {path.method} path has no {against}. Plot it against 'df' or 'step'.")
    shown = x > 0 if against == "lam" else np.ones(len(x), dtype=bool)
    if not shown.any():
        raise ValueError("The only penalty is 0, which a log scale cannot show. Use 'df'.")
    if against == "lam":
        ax.set_xscale("log")
        ax.xaxis.set_inverted(True)
        _sizes_above(ax, x[shown], (path.size if path.selects else path.df)[shown], path.selects)
    elif np.all(x == np.round(x)) and against != "s":
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set_xlabel(_AXIS_LABELS[against])
    ax.margins(x=0.01)
    return x[shown], shown


def _sizes_above(ax: Axes, lams: np.ndarray, sizes: np.ndarray, selects: bool) -> None:
    """Write the size of the model at evenly spread penalties along the top."""
    places = np.geomspace(lams.max(), lams.min(), 9)
    steps = np.unique(np.abs(np.log(lams / places[:, None])).argmin(axis=1))
    top = ax.secondary_xaxis("top")
    top.set_xticks(lams[steps], [f"{round(size, 1):g}" for size in sizes[steps]])
    top.minorticks_off()
    top.set_xlabel("number of variables" if selects else "degrees of freedom", fontsize=9)
    top.tick_params(labelsize=9)
