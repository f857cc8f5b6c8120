"""The picture of a wrapper search."""

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ..wrappers.result import Search
from .labels import as_text
from .style import BLUE, GREY, INK, axes_or_new


def plot_search(found: Search, *, ax: Axes | None = None, title: str | None = None) -> Axes:
    """Draw the error of every subset tried against its size, and mark the chosen one."""
    ax = axes_or_new(ax)
    tried, best = found.history, found.to_frame()
    ax.plot(tried["size"], tried["error"], ".", color=GREY, alpha=0.4, mew=0, label="tried")
    ax.plot(best.index, best["error"], color=BLUE, label="best of its size")
    ax.plot(len(found.subset), found.error, "o", color=INK, mfc="white", mew=1.5, label="chosen")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set_xlabel("number of variables k")
    ax.set_ylabel(as_text(f"CV {found.objective.scorer.task.error_name}"))
    ax.set_title(title or f"The {len(tried)} subsets of the {found.strategy} search")
    ax.legend(loc="upper right")
    return ax
