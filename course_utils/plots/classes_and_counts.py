"""Figures of the lesson on classes and counts."""

import numpy as np
from matplotlib.axes import Axes

from ..arrays import Data
from ..linear import Path
from ..linear.tuning import CrossValidation
from .labels import label_ends
from .style import BLUE, GREY, INK, RED, axes_or_new, colours, panels


def price_of_a_row() -> None:
    """What one row adds to the deviance and to the count of errors."""
    ax = axes_or_new(None)
    given = np.linspace(0.005, 1, 400)
    ax.plot(given, -2 * np.log(given), color=RED)
    ax.plot([0, 0.5, 0.5, 1], [1, 1, 0, 0], color=BLUE)
    ax.text(0.12, 4.6, "deviance", color=RED)
    ax.text(0.12, 1.2, "count of errors", color=BLUE)
    ax.set(xlim=(0, 1), ylim=(-0.1, 9), ylabel="price")
    ax.set_xlabel("probability that the model gave to the true class")
    ax.set_title("The deviance has no ceiling for a confident mistake")


def two_scores(by_deviance: CrossValidation, by_errors: CrossValidation) -> None:
    """One path on the same folds, scored by the deviance and by the error rate."""
    left, right = panels()
    by_deviance.plot("lam", ax=left, title="The deviance finds useful variables")
    by_errors.plot("lam", ax=right, title="The error rate hardly tells the models apart")
    left.set_ylabel("CV deviance per row")
    right.set_ylabel("CV error rate")
    for ax, cv in [(left, by_deviance), (right, by_errors)]:
        ax.set_ylim(0.78 * cv.mean[0], 1.14 * cv.mean[0])  # alike, relative to the empty model
        ax.minorticks_off()


def entering(lasso: Path, grouped: Path, variables: Data) -> None:
    """Two paths of the same dummies, each in the colour of the variable that it belongs to."""
    distinct = list(dict.fromkeys(variables))
    tint = dict(zip(distinct, colours(distinct), strict=True))
    left, right = panels(sharex=True, sharey=True)
    _draw_path(left, lasso, [tint[variable] for variable in variables])
    _draw_path(right, grouped, [tint[variable] for variable in variables])
    left.set(ylabel="coefficient (log rate ratio)", title="The lasso admits dummies one by one")
    right.set_title("The group lasso admits whole variables")
    left.xaxis.set_inverted(True)
    label_ends(right)


def _draw_path(ax: Axes, path: Path, tints: list[str]) -> None:
    ax.axhline(0, color=GREY, lw=0.6)
    for name, b, tint in zip(path.names, path.coef.T, tints, strict=True):
        ax.semilogx(path.lam, b, color=tint, label=name)
        last_zero = np.asarray(path.lam)[max(int(np.argmax(b != 0)) - 1, 0)]
        ax.plot(last_zero, 0, "o", color=tint, mec=INK, mew=0.6, ms=6, zorder=3)
    ax.margins(x=0)
    ax.minorticks_off()
    ax.set_xlabel("penalty λ, falling")
