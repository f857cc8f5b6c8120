"""Explorers of lesson 7."""

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection

from ..arrays import Data, Floats
from ..datasets import load_iris
from ..datasets.univariate_criteria import SHAPES, shape
from ..plots.curtain import Curtain
from ..plots.style import BLUE, GREEN, GREY, INK, ORANGE, PALE, colour
from ..ranking import anova_table, rank_features
from .controls import choice, slider, steps
from .engine import Explorer, styled

__all__ = ["binning", "sums_of_squares", "roc", "all_criteria"]


@styled
def binning() -> Explorer:
    """The number of bins and of rows against the mutual information of a real and a noise input."""
    sizes, all_bins = [100, 300, 1000, 3000], range(2, 26)
    explorer = Explorer(
        "A real and a useless input cut into bins, and their mutual information with y against the "
        "number of bins. With four bins the real input is far ahead.",
        {"bins": slider("bins", 2, 25, 4), "n": steps("rows n", sizes, 100)},
        panels=3,
        height=3.4,
        width_ratios=[2, 2, 3],
    )
    *clouds, right = explorer.axes
    parts = []
    for ax, name, tint in zip(clouds, ["real", "useless"], [GREEN, GREY], strict=True):
        ax.set(xlim=(-2, 2), ylim=(-2.6, 3.6), xticks=[], yticks=[], xlabel="$x$", ylabel="$y$")
        ax.set_title(f"A {name} input", color=tint)
        grid = LineCollection([], color=PALE, lw=0.6, zorder=1)
        parts.append(
            (
                explorer.line(f"{name} cloud", ax, ".", color=tint, mew=0, ms=5),
                explorer.moving(f"{name} grid", ax.add_collection(grid)),
                explorer.line(f"{name} curve", right, color=tint),
                explorer.line(f"{name} corrected", right, color=tint, ls="--", lw=1.2),
                explorer.line(f"{name} estimate", right, "o", color=tint, ms=8, zorder=3),
            )
        )
    right.plot([], [], color=INK, label="from the counts")
    right.plot([], [], color=INK, ls="--", lw=1.2, label="less its chance level")
    right.set(xlim=(1, 26), ylim=(-0.15, 2.7), xlabel="bins", ylabel="mutual information, nats")
    right.set_title("What does each of them score?")
    right.legend(loc="upper left", borderaxespad=0)
    curtain = Curtain(right, explorer.moving, "right", top=0.8)

    def measure(n: int) -> tuple[Floats, Floats, Floats, Floats]:
        x, y = shape("parabola", 0.5, n)
        X = np.column_stack([x, np.random.default_rng(1).permutation(x)])
        found = [rank_features(X, y, "mutual_info", bins=bins).sort_index() for bins in all_bins]
        return X, y, np.array([f["score"] for f in found]), np.array([f["chance"] for f in found])

    samples = {n: measure(n) for n in sizes}

    def update(bins: int, n: int) -> str:
        X, y, information, chance = samples[n]
        shares, at = np.arange(1, bins) / bins, bins - all_bins[0]
        across = [[(-2, v), (2, v)] for v in np.quantile(y, shares)]
        for j, (cloud, grid, curve, corrected, marker) in enumerate(parts):
            cloud.set(data=(X[:, j], y), markersize=28 / n**0.3)
            grid.set_segments(across + [[(v, -3), (v, 4)] for v in np.quantile(X[:, j], shares)])
            curve.set_data(all_bins, information[:, j])
            corrected.set_data(all_bins, information[:, j] - chance[:, j])
            marker.set_data([bins], [information[at, j]])
        curtain.open_to(bins, last=bins == all_bins[-1])
        return (
            f"{bins} bins, n = {n}. Rows for each cell: {n / bins**2:.1f}. "
            f"The real input scores {information[at, 0]:.2f} "
            f"and the useless one {information[at, 1]:.2f}. Chance level {chance[at, 1]:.2f}."
        )

    return explorer.start(update)


@styled
def sums_of_squares() -> Explorer:
    """The means and the spread of three groups against SS_A, SS_E and F."""
    explorer = Explorer(
        "Three groups of points with their means, and the sums of squares between the groups, "
        "within them and in total. The first two add up to the third.",
        {
            "second": slider("mean of group 2", -2.0, 2.0, 1.0, 0.1),
            "third": slider("mean of group 3", -2.0, 2.0, -0.5, 0.1),
            "sd": slider("sd within groups", 0.2, 1.5, 1.0, 0.1),
        },
        width_ratios=[3, 2],
    )
    left, right = explorer.axes
    groups = np.repeat([0, 1, 2], 12)
    place = groups + 1 + np.tile(np.linspace(-0.3, 0.3, 12), 3)
    noise = np.random.default_rng(0).standard_normal((3, 12))
    noise = (noise - noise.mean(axis=1, keepdims=True)) / noise.std(axis=1, ddof=1, keepdims=True)

    within = explorer.moving("within", left.vlines([], [], [], color=ORANGE, lw=1.2))
    between = explorer.moving("between", left.vlines([], [], [], color=BLUE, lw=5))
    levels = explorer.moving("means", left.hlines([], [], [], color=INK, lw=1.5))
    overall = explorer.moving("overall mean", left.axhline(0, color=GREY, lw=1, ls="--"))
    points = explorer.line("points", left, "o", color=INK, ms=3.5)
    left.set(xlim=(0.45, 3.5), ylim=(-5.5, 5.5), xticks=[1, 2, 3], xlabel="group", ylabel="$x$")
    left.set_title("From the overall mean to a group's, then to a point")
    tints = [BLUE, ORANGE, BLUE, ORANGE]
    bars = explorer.moving("bars", right.vlines([], [], [], colors=tints, lw=42))
    right.set_xticks([0, 1, 2], ["between, $SS_A$", "within, $SS_E$", "total, $SS_T$"])
    right.set(xlim=(-0.6, 2.6), ylim=(0, 175), ylabel="sum of squares", title="The squares add up")

    def update(second: float, third: float, sd: float) -> str:
        means = np.array([0, second, third])
        x = means[groups] + sd * noise.ravel()
        table = anova_table(x, groups)
        (ss_a, ss_e, ss_t), test = table["SS"], table.loc["between"]
        points.set_data(place, x)
        overall.set_ydata([x.mean()] * 2)
        within.set_segments(_upright(place, means[groups], x))
        between.set_segments(_upright(np.arange(3) + 0.62, x.mean(), means))
        levels.set_segments([[(g + 0.6, mean), (g + 1.34, mean)] for g, mean in enumerate(means)])
        bars.set_segments(_upright([0, 1, 2, 2], [0, 0, 0, ss_a], [ss_a, ss_e, ss_a, ss_t]))
        return (
            f"Group 2 at {second:z.1f}, group 3 at {third:z.1f}, sd {sd:.1f}. "
            f"Between {ss_a:.1f} + within {ss_e:.1f} = total {ss_t:.1f}. "
            f"F = {test['F']:.1f}, p = {test['p_value']:.2g}."
        )

    return explorer.start(update)


@styled
def roc() -> Explorer:
    """A threshold on sepal length against the point that it gives on the ROC curve."""
    species = ["virginica", "versicolor"]
    explorer = Explorer(
        "Sepal lengths of two species with a threshold, and the ROC curve. Lowering the threshold "
        "catches more positives and raises more false alarms.",
        {
            "threshold": slider("threshold in cm", 4.85, 7.95, 6.45, 0.1),
            "positive": choice("positive class", species),
        },
        width_ratios=[3, 2],
    )
    left, right = explorer.axes
    X, y = load_iris()
    lengths = {name: np.sort(X.loc[y == name, "sepal_length"]) for name in species}
    for side, (name, x) in zip([1, -1], lengths.items(), strict=True):
        stacked = np.arange(len(x)) - np.searchsorted(x, x) + 0.7  # equal values pile up
        left.plot(x, side * stacked, "o", color=colour(name), ms=7, mew=0)
        left.text(4.9, side * 6.6, name, color=colour(name), va="center")
    left.axhline(0, color=PALE, lw=0.8)
    left.set(xlim=(4.75, 8.05), ylim=(-7.5, 7.5), yticks=[], xlabel="sepal length, cm")
    left.set(ylabel="one dot for each flower", title="Flowers in the shade are called positive")
    shade = explorer.moving("shade", left.axvspan(6, 9, color=GREY, alpha=0.18, lw=0))
    right.plot([0, 1], [0, 1], color=PALE, lw=1, ls="--")
    right.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), title="Each threshold is one point")
    right.set(xlabel="false positive rate", ylabel="true positive rate")
    curve = explorer.line("curve", right, color=BLUE)
    marker = explorer.line("point", right, "o", color=INK, ms=9)

    def rates(thresholds: Floats, positive: str) -> list[Floats]:
        names = sorted(species, key=lambda name: name == positive)
        return [np.mean(lengths[name] > thresholds[:, None], axis=1) for name in names]

    def update(threshold: float, positive: str) -> str:
        false, true = rates(np.arange(7.95, 4.8, -0.1), positive)
        curve.set_data(false, true)
        here = rates(np.array([threshold]), positive)
        marker.set_data(*here)
        shade.set_bounds(threshold, 0, 9 - threshold, 1)
        return (
            f"Threshold {threshold:.2f} cm, {positive} positive. Above it are {here[1][0]:.0%} of "
            f"the positives and {here[0][0]:.0%} of the negatives. "
            f"AUC = {np.trapezoid(true, false):.2f}."
        )

    return explorer.start(update)


@styled
def all_criteria() -> Explorer:
    """The shape of a relation and its noise against every criterion."""
    explorer = Explorer(
        "A cloud of points, and its score by nine criteria. All nine notice a straight line.",
        {"name": choice("shape", SHAPES), "noise_sd": slider("noise sd", 0.0, 2.0, 0.2, 0.1)},
    )
    left, right = explorer.axes
    cloud = explorer.line("cloud", left, ".", color=INK, alpha=0.6, mew=0, ms=8)
    left.set(xlim=(-0.05, 1.05), ylim=(-0.05, 1.05), xticks=[], yticks=[], xlabel="$x$")
    left.set(ylabel="$y$", title="One input and the target")
    labels = _strengths(*shape("line")).index
    rows, tints = np.arange(len(labels)), [BLUE] * 4 + [ORANGE] * 3 + [GREEN] * 2
    right.barh(rows, 1, height=0.6, color="#EEEEEE")
    bars = explorer.moving("bars", right.hlines([], [], [], colors=tints, lw=13))
    right.set_yticks(rows, labels)
    right.set(xlim=(0, 1), ylim=(len(rows) - 0.5, -0.5), xlabel="score, as a share of its maximum")
    right.set_title("Which criteria notice the relation?")

    def update(name: str, noise_sd: float) -> str:
        x, y = shape(name, noise_sd)
        found = _strengths(x, y)
        cloud.set_data((x - x.min()) / np.ptp(x), (y - y.min()) / np.ptp(y))
        bars.set_segments([[(0, row), (value, row)] for row, value in enumerate(found)])
        scores = (f"{label.split(',')[0]} {value:z.2f}" for label, value in found.items())
        return f"{name.capitalize()}, noise sd {noise_sd:.1f}. {', '.join(scores)}."

    return explorer.start(update)


def _strengths(x: Floats, y: Floats, bins: int = 6) -> pd.Series:
    """Every criterion on a scale from 0, for no relation, to 1."""

    def result(criterion: str, target: Data = y, **options: Data) -> pd.Series:
        return rank_features(x[:, None], target, criterion, **options).iloc[0]

    cubic, tree = result("polynomial"), result("tree")
    information = result("mutual_info", bins=bins)
    groups = (pd.Series(x).rank() - 0.5) * bins // len(x)  # the bins of the last two criteria
    sums = anova_table(y, groups.to_numpy(int))["SS"]
    found = {
        "Pearson": abs(result("pearson")["score"]),
        "Spearman": abs(result("spearman")["score"]),
        "Kendall": abs(result("kendall")["score"]),
        "AUC, $y$ in two bins": 2 * result("auc", y > np.median(y))["score"] - 1,
        "ANOVA, $x$ binned": sums["between"] / sums["total"],
        "cubic, held out": 1 - cubic["score"] / cubic["baseline"],
        "tree, held out": 1 - tree["score"] / tree["baseline"],
        "χ², both binned": result("chi2", bins=bins)["score"] / (len(x) * (bins - 1)),
        "information, both binned": information["score"] / np.log(bins),
    }
    return pd.Series(found).clip(lower=0)


def _upright(x: Data, bottom: Data, top: Data) -> Floats:
    """Vertical segments, in the form that `set_segments` takes."""
    return np.column_stack(np.broadcast_arrays(x, bottom, x, top)).reshape(-1, 2, 2)
