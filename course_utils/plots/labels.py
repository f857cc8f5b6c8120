"""What figures say: names at the ends of curves, in place of a legend, and counts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..arrays import Floats

_FONT_SIZE = 9


def label_ends(ax: Axes, lines: Sequence[Line2D] | None = None) -> None:
    """Write each labelled line's name to the right of the Axes, near where the line ends.

    Names are moved apart so that none overlap. Call it after the limits are set.
    """
    if lines is None:
        lines = [line for line in ax.lines if not str(line.get_label()).startswith("_")]
    ax.autoscale_view()
    to_axes = ax.transData + ax.transAxes.inverted()
    ends = []
    for line in lines:
        points = to_axes.transform(line.get_xydata())
        points = points[np.isfinite(points).all(axis=1)]
        ends.append(points[points[:, 0].argmax()])
    figure: Any = ax.figure
    height = ax.get_position().height * figure.get_figheight() * 72
    wanted = np.clip([end[1] for end in ends], 0, 1)
    placed = spread(wanted, gap=1.3 * _FONT_SIZE / height)
    for line, end, old, new in zip(lines, ends, wanted, placed, strict=True):
        x, colour = min(end[0], 1), line.get_color()
        leader = {"arrowstyle": "-", "color": colour, "lw": 0.6, "relpos": (0, 0.5), "shrinkA": 1}
        ax.annotate(
            str(line.get_label()),
            xy=(x, old),
            xytext=(x + 0.03, new),
            xycoords="axes fraction",
            color=colour,
            fontsize=_FONT_SIZE,
            va="center",
            arrowprops=leader if abs(new - old) > 0.01 else None,
        )


def spread(positions: Floats, gap: float) -> Floats:
    """The nearest positions in [0, 1] that keep their order and lie at least `gap` apart.

    >>> spread(np.array([0.5, 0.5, 0.9]), gap=0.2).round(2).tolist()
    [0.4, 0.6, 0.9]
    """
    from scipy.optimize import isotonic_regression

    order = np.argsort(positions, kind="stable")
    steps = gap * np.arange(len(positions))
    base = isotonic_regression(positions[order] - steps).x
    placed = np.empty(len(positions))
    placed[order] = np.clip(base, 0, max(1 - steps[-1], 0)) + steps
    return placed


def counted(number: int, noun: str) -> str:
    """The number with its noun, in the plural where that is due.

    >>> counted(1, "update"), counted(0, "update")
    ('1 update', '0 updates')
    """
    return f"{number} {noun}{'' if number == 1 else 's'}"


def as_text(name: str) -> str:
    """A user's name for a variable, so that Matplotlib does not read it as mathematics."""
    return name.replace("$", r"\$")
