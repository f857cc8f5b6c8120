"""The pictures of a comparison of methods and of stability selection."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes

from ..core import number
from .labels import as_text
from .style import BLUE, GREY, INK, PALE, axes_or_new, colour

if TYPE_CHECKING:
    from ..practice.compare import Comparison
    from ..practice.stability import Stability

FAR = 3  # an error this many times the others' would squeeze them together


def plot_comparison(
    comparison: "Comparison", *, ax: Axes | None = None, title: str | None = None
) -> Axes:
    """Draw each method's error with its standard error, and how many variables it keeps."""
    ax = axes_or_new(ax)
    table, label = comparison.to_frame(), f"{comparison.study.error_name} ± 1 se"
    others = table.drop(index="no inputs", errors="ignore")
    if 0 < len(others) < len(table) and table["error"]["no inputs"] > FAR * others["error"].max():
        label += f" (with no inputs: {number(table['error']['no inputs'])})"
        table = others
    least, se = table.loc[comparison.best, ["error", "se"]]
    ax.axvspan(least, least + se, color=PALE, alpha=0.5, lw=0)
    for row, (name, found) in enumerate(table.iterrows()):
        ax.errorbar(found["error"], row, xerr=found["se"], fmt="o", color=colour(name), capsize=3)
    names = [f"{name} ({size})" for name, size in table["size"].items()]
    ax.set_yticks(np.arange(len(table)), names)
    ax.set(ylim=(len(table) - 0.5, -0.5), xlabel=label, ylabel="method (variables kept)")
    ax.set_title(title or "The band: within one standard error of the best")
    return ax


def plot_stability(
    stability: "Stability", *, ax: Axes | None = None, title: str | None = None, most: int = 15
) -> Axes:
    """Draw how often each of the `most` frequent variables was chosen, against the threshold."""
    ax = axes_or_new(ax)
    top, p = stability.frequency.head(most), len(stability.frequency)
    if p > most and top.any():
        top = top[top > 0]  # of the many never chosen, any few would be arbitrary
    rows = np.arange(len(top))
    ax.barh(rows, top, color=[BLUE if share >= stability.threshold else GREY for share in top])
    ax.axvline(stability.threshold, color=INK, ls="--", lw=1)
    ax.set_yticks(
        rows, [as_text(name if len(name) < 30 else f"{name[:28]}…") for name in top.index]
    )
    ax.set(xlim=(0, 1), ylim=(len(top) - 0.5, -0.5))
    ax.set_xlabel(f"share of {stability.halves} halves in which it was chosen")
    ax.set_ylabel("variable" if p <= most else f"the top {len(top)} of {p} variables")
    count = f"{len(stability.selected)} of {p}"
    ax.set_title(title or f"Variables that reach the threshold of {stability.threshold:g}: {count}")
    return ax
