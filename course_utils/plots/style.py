"""The look of every figure, and the colour that each variable, class and method keeps."""

from collections.abc import Iterable
from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.axes import Axes

# Okabe and Ito's palette for colour-blind readers, its yellow left out, and five of Paul Tol's.
BLUE, RED, GREEN, PINK = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
ORANGE, SKY, INDIGO, WINE = "#E69F00", "#56B4E9", "#332288", "#882255"
OLIVE, TEAL, PURPLE = "#999933", "#44AA99", "#AA4499"
INK, GREY, PALE = "#222222", "#777777", "#CCCCCC"
PALETTE = [BLUE, RED, GREEN, PINK, ORANGE, SKY, INDIGO, WINE, OLIVE, TEAL]

_FAMILIES = [
    "lcavol lweight age lbph svi lcp gleason pgg45",
    "bmi ltg age bp sex hdl tc ldl tch glu",
    "sepal_length sepal_width petal_length petal_width",
    "setosa versicolor virginica",
    "Adelie Chinstrap Gentoo",
    "x0 x1 x2 x3 x4 x5 x6 x7 x8 x9",
]
_COLOURS = {
    **{name: PALETTE[k] for family in _FAMILIES for k, name in enumerate(family.split())},
    "least squares": INK,
    "ridge": BLUE,
    "lasso": RED,
    "best subset": GREEN,
    "elastic net": PINK,
    "forward stepwise": ORANGE,
    "backward stepwise": SKY,
    "forward stagewise": WINE,
    "PCR": INDIGO,
    "PLS": OLIVE,
    "relaxed lasso": PURPLE,
    "group lasso": TEAL,
}

WIDTH, HEIGHT = 9.0, 3.8  # inches, of a figure with several panels
DPI, SHOWN_DPI = 130, 96  # drawn finer than it is shown, so that it looks sharp

STYLE: Any = {
    "figure.figsize": (6.8, HEIGHT),
    "figure.dpi": DPI,
    "figure.facecolor": "white",  # opaque, so legible in a dark theme
    "figure.constrained_layout.use": True,
    "figure.titlesize": 12,
    "figure.titleweight": "bold",
    "font.size": 10,
    "axes.facecolor": "white",
    "axes.edgecolor": GREY,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10.5,
    "axes.titleweight": "bold",
    "axes.titlepad": 8,
    "lines.linewidth": 1.8,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
}


def colour(name: str) -> str:
    """The colour of a known variable, class or method; grey for any other name."""
    return _COLOURS.get(name, GREY)


def colours(names: Iterable[str]) -> list[str]:
    """A colour for each name: its own if all are known and differ, else the palette's in turn."""
    own = [colour(name) for name in names]
    if GREY not in own and len(set(own)) == len(own):
        return own
    return [PALETTE[k % len(PALETTE)] for k in range(len(own))]


def panels(count: int = 2, *, rows: int = 1, height: float = HEIGHT, **options: Any) -> Any:
    """The Axes of a new full-width figure with `count` panels in each row."""
    return _subplots(nrows=rows, ncols=count, figsize=(WIDTH, height), **options)


def axes_or_new(ax: Axes | None) -> Axes:
    """The given Axes, or those of a new figure in the course's style."""
    return _subplots() if ax is None else ax


def _subplots(**options: Any) -> Any:
    import matplotlib.pyplot as plt

    plt.draw_if_interactive()  # starts the backend; inside the context that would be undone
    with mpl.rc_context(STYLE):
        return plt.subplots(**options)[1]
