"""Explorers of lesson 10."""

import numpy as np

from ..arrays import Floats, Indices
from ..datasets import load_gasoline
from ..datasets.feature_extraction import ribbons, rings
from ..extraction import fourier_features, haar_features, kernel_pca, pca
from ..plots.curtain import Curtain
from ..plots.feature_extraction import (
    BASIS_COLOURS,
    CLASS_COLOURS,
    CLASS_MARKERS,
    scatter_classes,
    wavelengths,
)
from ..plots.labels import counted
from ..plots.shapes import ellipse
from ..plots.style import GREEN, GREY, INDIGO, INK
from .controls import choice, log_slider, slider, steps
from .engine import Explorer, styled

__all__ = ["kernel_width", "projection_angle", "rebuilt_spectrum"]


@styled
def rebuilt_spectrum() -> Explorer:
    """The number of coefficients kept against the reconstruction of a held-out spectrum."""
    sizes = [1, 2, 3, 4, 6, 10, 16, 25, 40, 49, 64, 100, 160, 250, 401]
    explorer = Explorer(
        "A held-out spectrum, less the training mean, rebuilt from a few Fourier, Haar or "
        "principal coefficients. Ten Fourier coefficients follow only its broad outline.",
        {"size": steps("coefficients kept", sizes, 10), "basis": choice("basis", [*BASIS_COLOURS])},
        width_ratios=[3, 2],
    )
    left, right = explorer.axes
    spectra = load_gasoline()[0]
    nm, held_out = wavelengths(spectra), np.arange(len(spectra)) % 6 == 0
    training, identity = spectra[~held_out].to_numpy(), np.eye(len(nm))
    new = spectra[held_out].to_numpy() - training.mean(axis=0)
    vectors = {  # in columns, the most varying first
        "Fourier": fourier_features(training).transform(identity),
        "Haar": haar_features(training).transform(identity),
        "PCA": pca(training).directions,
    }
    lost = {name: 1 - _share_rebuilt(new, V) for name, V in vectors.items()}

    left.plot(nm, new[0], color=GREY, lw=1, label="measured")
    rebuilt = explorer.line("rebuilt", left, lw=1.6)
    left.set(xlabel="wavelength (nm)", ylabel="departure from the training mean")
    left.set_title("One held-out spectrum (grey), and its reconstruction")
    left.margins(y=0.2)
    for name, tint in BASIS_COLOURS.items():
        counts = np.arange(1, len(lost[name]) + 1)
        explorer.moving(name, right.semilogx(counts, lost[name], color=tint, label=name)[0])
    right.set(xlabel="coefficients kept", ylabel="share lost, 10 held-out spectra")
    right.set(ylim=(-0.03, 1.08), title="Which basis loses least?")
    right.set_xticks([1, 4, 10, 40, 100, 401], ["1", "4", "10", "40", "100", "401"])
    right.legend(ncols=3, loc="upper center", handlelength=1, columnspacing=1, borderaxespad=0)
    curtain = Curtain(right, explorer.moving, "right", top=0.9)
    marker = explorer.line("lost", right, "o", color=INK, mfc="none", mew=1.5, ms=9, zorder=3)

    def update(size: int, basis: str) -> str:
        V = vectors[basis][:, :size]
        kept = V.shape[1]
        rebuilt.set_data(nm, V @ (new[0] @ V))
        rebuilt.set_color(BASIS_COLOURS[basis])
        marker.set_data([kept], [lost[basis][kept - 1]])
        for place, name in enumerate(vectors):  # each basis joins those before it in the list
            explorer.artists[name].set_visible(place <= list(vectors).index(basis))
        curtain.open_to(size, last=size == sizes[-1])
        limit = f" The training spectra span only {kept} directions." if kept < size else ""
        return (
            f"{counted(size, 'coefficient')}, {basis} basis. "
            f"{lost[basis][kept - 1]:.1%} of the variation is lost.{limit}"
        )

    return explorer.start(update)


@styled
def projection_angle() -> Explorer:
    """The angle of a projection against its variance and the separation of two classes."""
    explorer = Explorer(
        "Two long classes side by side, their projection on a line, and its variance and "
        "separation at each angle. Projected along their length, the classes overlap.",
        {"angle": slider("angle (degrees)", 0, 179, 30)},
        panels=3,
        height=3.4,
    )
    left, middle, right = explorer.axes
    table, classes = ribbons(400)
    X, y = (table - table.mean()).to_numpy(), classes.to_numpy()
    angles = np.arange(180)
    directions = np.array([np.cos(np.radians(angles)), np.sin(np.radians(angles))])
    scores = X @ directions
    variance, separation = scores.var(axis=0, ddof=1), _separation(scores, y)

    scatter_classes(left, X, y, ["class 0", "class 1"], ms=3)
    axis = explorer.line("direction", left, color=INK)
    left.set(xlim=(-6, 6), ylim=(-6, 6), aspect="equal", xlabel="$x_1$", ylabel="$x_2$")
    left.set_title("Project on the line")
    edges = np.linspace(-4, 4, 41)
    outlines = [
        explorer.line(f"class {k}", middle, color=tint, drawstyle="steps-mid")
        for k, tint in enumerate(CLASS_COLOURS)
    ]
    middle.set(xlim=(-4, 4), ylim=(0, 60), xlabel="projection, standardised", ylabel="rows")
    middle.set_title("Do the classes part?")
    right.plot(angles, variance / variance.max(), color=INDIGO, label="variance")
    right.plot(angles, separation / separation.max(), color=GREEN, label="separation")
    right.set(xlim=(-2, 181), ylim=(-0.04, 1.2), xticks=range(0, 181, 45), yticks=[0, 0.5, 1])
    right.set(
        xlabel="angle (degrees)", ylabel="relative to the peak", title="Where is each greatest?"
    )
    right.legend(ncols=2, loc="upper center", handlelength=1, columnspacing=1, borderaxespad=0)
    curtain = Curtain(right, explorer.moving, "right", top=0.865)
    cursor = explorer.line("cursor", right, color=INK, lw=1, zorder=2.4)

    def update(angle: int) -> str:
        axis.set_data(*np.outer(directions[:, angle], [-6, 6]))
        standardised = scores[:, angle] / np.sqrt(variance[angle])
        for k, outline in enumerate(outlines):
            counts, _ = np.histogram(standardised[y == k], edges)
            outline.set_data((edges[:-1] + edges[1:]) / 2, counts)
        cursor.set_data([angle, angle], [0, 1.03])
        curtain.open_to(angle, last=angle == angles[-1])
        return (
            f"Angle {angle}°. The variance is {variance[angle]:.2f} "
            f"and the separation {separation[angle]:.2f}."
        )

    return explorer.start(update)


@styled
def kernel_width() -> Explorer:
    """The kernel's width against the first two kernel principal components of two rings."""
    explorer = Explorer(
        "Two rings, and their first two kernel principal components. With a kernel much wider "
        "than the data, the components show the same two rings.",
        {"width": log_slider("kernel width h", -1, 1, 10)},
    )
    left, right = explorer.axes
    table, classes = rings(300)
    X, y = table.to_numpy(), classes.to_numpy()
    scatter_classes(left, X, y, ["inner", "outer"])
    reach = explorer.line("reach", left, color=INK, lw=1.2)
    left.plot(*X[0], "+", color=INK, ms=9)
    left.set(aspect="equal", xlabel="$x_1$", ylabel="$x_2$")
    left.set(xlim=(-5.2, 5.2), ylim=(-4, 4), title="Rows within h of the cross are similar to it")
    clouds = [
        explorer.line(f"class {k}", right, marker, color=tint, ms=4, mew=0, alpha=0.6)
        for k, (marker, tint) in enumerate(zip(CLASS_MARKERS, CLASS_COLOURS, strict=True))
    ]
    right.set(xlim=(-1.1, 1.1), ylim=(-1.1, 1.1), xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    right.set(xlabel="first component, rescaled", ylabel="second component, rescaled")
    right.set_title("Can a straight line part the rings?")
    anchor = y + X.sum(axis=1) / 4  # fixes the signs, so that the picture seldom flips

    def update(width: float) -> str:
        scores = kernel_pca(X, 2, width=width).transform(X)
        scores *= np.sign(anchor @ scores) / np.abs(scores).max(axis=0)
        reach.set_data(*ellipse(X[0], np.eye(2), width))
        for k, cloud in enumerate(clouds):
            cloud.set_data(*scores[y == k].T)
        first, second = _separation(scores, y)
        return (
            f"h = {width:g}. The separation is {first:.2f} along the first component "
            f"and {second:.2f} along the second."
        )

    return explorer.start(update)


def _share_rebuilt(rows: Floats, V: Floats) -> Floats:
    """The share of the rows' sum of squares on the first 1, 2, ... orthonormal columns of V."""
    return np.minimum(np.sum((rows @ V) ** 2, axis=0).cumsum() / np.sum(rows**2), 1)


def _separation(scores: Floats, y: Indices) -> Floats:
    """For each column, the sum of squares between the two classes over that within them."""
    within = sum(np.sum(y == k) * scores[y == k].var(axis=0) for k in (0, 1))
    return np.maximum(len(y) * scores.var(axis=0) / within - 1, 0)
