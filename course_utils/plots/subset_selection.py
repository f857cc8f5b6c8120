"""Figures of lesson 2."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..arrays import Floats
from ..linear import Path
from .style import BLUE, GREY, INK, PALE, RED, axes_or_new, colour, colours, panels


def criteria(table: pd.DataFrame, n: int) -> None:
    """Cp beside the training error, and AIC beside BIC, from size 1. A ring marks each minimum."""
    left, right = panels(2, sharex=True, height=3.4)
    table = table.assign(training=table["rss"] / n).iloc[1:]
    for ax, name, label, tint in [
        (left, "cp", "$C_p$", BLUE),
        (left, "training", "training error", GREY),
        (right, "bic", "BIC", RED),
        (right, "aic", "AIC", BLUE),
    ]:
        values = table[name]
        ax.plot(values, ".-", color=tint)
        ax.plot(values.idxmin(), values.min(), "o", color=tint, mfc="none", mew=1.5, ms=11)
        end = (values.index[-1], values.iloc[-1])
        ax.annotate(label, end, (-2, 10), textcoords="offset points", color=tint, ha="center")
        ax.set_xlabel("number of variables k")
        ax.margins(x=0.1, y=0.12)
    left.set(ylabel="mean squared error", title="With the charge, the curve flattens out")
    right.set(ylabel="criterion", title="BIC charges more, and stops sooner")


def bound(subsets: pd.DataFrame, without: str, size: int) -> None:
    """The RSS of all subsets that lack one variable, their bound, and the record at one size."""
    ax = axes_or_new(None)
    lacking = subsets["variables"].map(lambda variables: without not in variables)
    branch, rest = subsets[lacking], subsets[~lacking]
    ax.plot(rest["size"] - 0.07, rest["rss"], ".", color=PALE, label=f"with {without}")
    ax.plot(branch["size"] + 0.07, branch["rss"], ".", color=RED, label=f"without {without}")

    floor = branch.loc[branch["rss"].idxmin()]
    ax.axhline(floor["rss"], color=RED, lw=1, ls="--")
    record = subsets.loc[subsets["size"] == size, "rss"].min()
    for x, rss, text, offset, tint in [
        (floor["size"] + 0.07, floor["rss"], "bound", (9, 5), RED),
        (size - 0.07, record, f"record for k = {size}", (-62, -18), INK),
    ]:
        ax.plot(x, rss, "o", color=tint, mfc="none", mew=1.5, ms=10)
        ax.annotate(text, (x, rss), offset, textcoords="offset points", color=tint)
    ax.set(xlabel="number of variables k", ylabel="RSS", ylim=(22, 100))
    ax.set_title(f"One fit rules out a whole branch: the subsets without {without}")
    ax.legend(loc="upper right")


def members(paths: Sequence[Path]) -> None:
    """Which variables each search holds at each size. Sizes that miss the first path are shaded."""
    axes = panels(len(paths), sharey=True, height=3.6)
    best = paths[0]
    order = np.argsort(-np.count_nonzero(best.coef, axis=0), kind="stable")
    tints = np.array(colours(best.names))[order]
    for ax, path in zip(axes, paths, strict=True):
        step, row = np.nonzero(path.coef[:, order])
        ax.scatter(path.size[step], row, c=tints[row], marker="s", s=70)
        for size in path.size[path.rss > best.rss * (1 + 1e-9)]:
            ax.axvspan(size - 0.5, size + 0.5, color=PALE, alpha=0.6, lw=0, zorder=0)
        ax.set(xticks=path.size[1:], xlabel="number of variables k", title=path.method)
    axes[0].set_yticks(range(len(order)), np.array(best.names)[order])
    axes[0].invert_yaxis()
    axes[0].figure.suptitle("A greedy search cannot take a decision back")


def four_methods(methods: Sequence[str], noisy: Floats, quiet: Floats) -> None:
    """The error of the coefficients (methods x sizes), with much noise and with little."""
    left, right = panels(2, sharex=True)
    _error_curves(left, methods, noisy)
    _error_curves(right, methods, quiet)
    left.set(ylim=(0, None), title="σ = 2.5: slow stagewise comes closest")
    right.set(
        yscale="log",
        ylabel="the same, on a log scale",
        title="σ = 0.25: the three searches come closest",
    )
    right.legend(loc="upper right")


def _error_curves(ax: Axes, methods: Sequence[str], errors: Floats) -> None:
    looks = [("-", 4.5), ("-", 2), (":", 2), ("-", 2)]  # the first three nearly coincide
    for method, curve, (style, width) in zip(methods, errors, looks, strict=True):
        ax.plot(curve, color=colour(method), ls=style, lw=width, label=method)
    ax.set(xlabel="number of variables k", ylabel="squared error of the coefficients")
