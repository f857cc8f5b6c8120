"""Figures of lesson 7."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy import stats

from ..arrays import Floats
from ..datasets.univariate_criteria import SHAPES, shape
from ..ranking import models, rank_features
from .style import BLUE, GREEN, GREY, INK, PALE, RED, axes_or_new, colour, panels


def gallery() -> None:
    """Eight clouds, each with its three correlations."""
    axes = panels(4, rows=2, height=5.5, gridspec_kw={"hspace": 0.1})
    for ax, name in zip(axes.flat, SHAPES, strict=True):
        x, y = shape(name, noise_sd=0.0 if name == "steep curve" else 0.2)
        kinds = ["pearson", "spearman", "kendall"]
        r = [rank_features(x[:, None], y, kind)["score"].item() for kind in kinds]
        ax.scatter(x, y, s=9, color=BLUE, alpha=0.6, lw=0)
        if name == "outlier":
            ax.plot(x[0], y[0], "o", color=RED, ms=5)
        caption = "Pearson {:z.2f}\nSpearman {:z.2f}\nKendall {:z.2f}".format(*r)
        ax.set(xticks=[], yticks=[], title=name)
        ax.set_xlabel(caption.replace("-", "−"), fontsize=9, loc="left")
    axes[0, 0].figure.suptitle("A correlation sees only a rise or a fall (y against x)")


def one_input_fits(X: pd.DataFrame, y: pd.Series) -> None:
    """The cubic and the small tree of `rank_features`, fitted to each column of X."""
    axes = panels(X.shape[1], sharey=True, height=3.3)
    grid = np.linspace(X.min(), X.max(), 400)
    for label, model, tint in [("cubic", models.polynomial, BLUE), ("tree", models.tree, RED)]:
        fitted = model(X.to_numpy(), y.to_numpy()[:, None], grid)
        for j, ax in enumerate(axes):
            ax.plot(grid[:, j], fitted[j], color=tint, label=label)
    for ax, name in zip(axes, X, strict=True):
        ax.scatter(X[name], y, s=9, color=GREY, alpha=0.5, lw=0)
        ax.set_xlabel(name)
    axes[0].set_ylabel(y.name)
    axes[0].figure.legend(*axes[0].get_legend_handles_labels(), loc="outside right center")
    axes[0].figure.suptitle("A flexible model follows the curve, and some of the noise too")


def shuffled_statistics(shuffled: Floats, observed: float, df: int) -> None:
    """Chi-squared statistics of shuffled tables, their limiting law, and the observed one."""
    ax = axes_or_new(None)
    edges = np.arange(0, observed + 5)
    ax.hist(shuffled, edges.tolist(), density=True, color=PALE, label="outcomes shuffled")
    grid = np.linspace(0, edges[-1], 300)
    ax.plot(grid, stats.chi2.pdf(grid, df), color=BLUE, label=f"χ² distribution, df = {df}")
    ax.annotate(
        f"the trial: {observed:.2f}",
        (observed, 0),
        (0, 45),
        textcoords="offset points",
        ha="center",
        color=RED,
        arrowprops={"arrowstyle": "-|>", "color": RED},
    )
    ax.set(xlabel="χ²", ylabel="density", title="Chance alone hardly ever gives so large a χ²")
    ax.legend()


def by_class(X: pd.DataFrame, y: pd.Series, title: str) -> None:
    """Each column of X in each class: jittered points with their mean, or counts of levels."""
    axes = panels(X.shape[1], sharey=True, height=2.9)
    classes = sorted(y.unique())
    for ax, name in zip(axes, X, strict=True):
        draw = _points if X[name].dtype.kind in "iuf" else _counts
        draw(ax, X[name], y, classes)
        ax.set_xlabel(name)
    axes[0].set_yticks(range(len(classes)), classes)
    axes[0].set_ylim(len(classes) - 0.5, -0.5)
    axes[0].figure.suptitle(title)


def _points(ax: Axes, x: pd.Series, y: pd.Series, classes: list[str]) -> None:
    rng = np.random.default_rng(0)
    for row, name in enumerate(classes):
        values = x[y == name].dropna()
        heights = row + rng.uniform(-0.25, 0.25, len(values))
        ax.scatter(values, heights, s=11, color=colour(name), alpha=0.6, lw=0)
        ax.vlines(values.mean(), row - 0.36, row + 0.36, color=INK)


def _counts(ax: Axes, x: pd.Series, y: pd.Series, classes: list[str]) -> None:
    table = pd.crosstab(y, x).reindex(classes, fill_value=0)
    for row, (name, counts) in enumerate(table.iterrows()):
        ax.scatter(range(len(counts)), [row] * len(counts), 16 * counts, colour(name), alpha=0.3)
        for column, count in enumerate(counts):
            ax.text(column, row, count, ha="center", va="center", fontsize=9)
    ax.set_xticks(range(table.shape[1]), table.columns)
    ax.set_xlim(-0.6, table.shape[1] - 0.4)


def many_tests(ranking: pd.DataFrame, real: list[str], level: float) -> None:
    """The p-values of real and useless inputs, and the Benjamini-Hochberg line at `level`."""
    left, right = panels(2)
    p = ranking["p_value"].sort_values()
    is_real, place = p.index.isin(real), np.arange(1, len(p) + 1)
    groups, tints = {"useless": ~is_real, "real": is_real}, [GREY, GREEN]
    parts = [p[rows] for rows in groups.values()]
    left.hist(parts, np.linspace(0, 1, 21), stacked=True, color=tints, label=list(groups), ec="w")
    left.set(xlabel="p-value", ylabel="inputs", title="Useless inputs spread evenly")
    left.legend()

    kept = int(np.sum(ranking["q_value"] <= level))
    shown = place <= max(2 * kept, 20)
    for rows, tint in zip(groups.values(), tints, strict=True):
        right.plot(place[rows & shown], p[rows & shown], "o", ms=3.5, mew=0, color=tint)
    line = level * place[shown] / len(p)
    right.plot(place[shown], line, color=BLUE, lw=1.2, label=f"${level:g}\\,k\\,/\\,m$")
    right.axvline(kept + 0.5, color=INK, lw=1, ls="--", label=f"the first {kept} are kept")
    right.set(xlabel="place $k$ in the ranking", ylabel="p-value")
    right.set_title("Keep all up to the last one under the line")
    right.legend(loc="upper left")
