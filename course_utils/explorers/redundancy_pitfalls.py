"""Explorers of lesson 8."""

from typing import Any

import numpy as np
from scipy.special import ndtr

from ..arrays import Data, Floats
from ..datasets.redundancy_pitfalls import two_gaussians, xor
from ..plots.curtain import Curtain
from ..plots.labels import counted
from ..plots.redundancy_pitfalls import Marginals
from ..plots.style import GREEN, GREY, INDIGO, INK, PALE, PINK
from ..ranking import rank_features, relieff
from .controls import slider, steps
from .engine import Explorer, styled

__all__ = ["rotation", "correlation", "xor_in_noise"]

_SHIFT = 1.5
_HEIGHT = 4.2


def _marginals(explorer: Explorer, title: str, **options: Any) -> Marginals:
    marginals = Marginals(explorer.axes[0], title, **options)
    for name, artist in marginals.artists.items():
        explorer.moving(name, artist)
    return marginals


def _percent_wrong(distance: Data) -> Floats:
    """The Bayes error of two normal classes whose means are this many standard deviations apart."""
    return 100 * ndtr(-np.abs(distance) / 2)


@styled
def rotation() -> Explorer:
    """The angle of the axes against the error of each new input alone."""
    explorer = Explorer(
        "Two look-alike inputs as they are rotated, and the least error of each new input alone. "
        "Before any turn the two are equally good, and the pair is better.",
        {"angle": slider("angle in degrees", 0, 90, 0, 3)},
        height=_HEIGHT,
    )
    marginals = _marginals(explorer, "Turning changes the marginals", labels=("$u$", "$v$"))
    shift = np.full(2, _SHIFT)
    X, y = two_gaussians(20_000, shift)

    def turned(points: Floats, angle: float) -> Floats:
        cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
        return points @ [[cos, -sin], [sin, cos]]

    right, angles, both = explorer.axes[1], range(91), _percent_wrong(np.hypot(*shift))
    alone = _percent_wrong([turned(shift, angle) for angle in angles])
    right.plot(angles, alone[:, 0], color=GREEN, label="$u$ alone")
    right.plot(angles, alone[:, 1], color=PINK, label="$v$ alone")
    pair = explorer.line("both", right, "--", color=INK, lw=1, label="both", zorder=2.4)
    pair.set_data([0, 90], [both, both])
    curtain = Curtain(right, explorer.moving, "right", bottom=0.14)
    marker = explorer.line("errors", right, "o", color=INK, ms=6, zorder=3)
    right.set(ylim=(0, 52), xticks=range(0, 91, 15), xlabel="angle in degrees")
    right.set(ylabel="least error (%)", title="The pair's error stays the same")
    right.legend(loc="lower center", ncols=3)

    def update(angle: int) -> str:
        marginals.show(turned(X, angle), y)
        marker.set_data([angle, angle], alone[angle])
        u, v = alone[angle]
        curtain.open_to(angle, last=angle == angles[-1])
        return (
            f"Angle {angle}°. "
            f"Least error with u alone: {u:.1f} %; with v alone: {v:.1f} %; both: {both:.1f} %."
        )

    return explorer.start(update)


@styled
def correlation() -> Explorer:
    """The correlation within the classes, and the second input's own signal, against the error."""
    explorer = Explorer(
        "Two normal classes with their best boundary, and the least error against the correlation "
        "within a class. Here the two inputs have the same shift, and the pair beats either alone.",
        {
            "rho": slider("correlation ρ", -0.95, 0.95, 0.0, 0.05),
            "second": slider("shift δ₂", 0.0, _SHIFT, _SHIFT, 0.15),
        },
        height=_HEIGHT,
    )
    marginals = _marginals(explorer, "The marginals do not show $\\rho$")
    left, right = explorer.axes
    boundary = explorer.line("boundary", left, color=INK, lw=1.2)

    rhos, first = np.linspace(-0.99, 0.99, 199), _percent_wrong(_SHIFT)
    right.plot([-1, 1], [first, first], color=GREEN, label="$x_1$ alone")
    alone = explorer.line("second alone", right, color=PINK, ls=(0, (3, 3)), label="$x_2$ alone")
    curve = explorer.line("both", right, color=INK, label="both")
    marker = explorer.line("chosen", right, "o", color=INK, ms=7)
    right.set(xlim=(-1, 1), ylim=(-1, 58), xlabel="correlation within a class, $\\rho$")
    right.set(ylabel="least error (%)", title="Where does $x_2$ help?")
    right.set_xticks([-1, -0.5, 0, 0.5, 1])
    right.legend(loc="upper center", ncols=3)

    def both(rho: Data, second: float) -> Floats:
        return _percent_wrong(np.sqrt(_SHIFT**2 + (second - rho * _SHIFT) ** 2 / (1 - rho**2)))

    def update(rho: float, second: float) -> str:
        marginals.show(*two_gaussians(20_000, [_SHIFT, second], rho=rho))
        w = np.linalg.solve([[1, rho], [rho, 1]], [_SHIFT, second])
        boundary.set_data(*np.outer([-w[1], w[0]] / np.hypot(*w), [-8, 8]))
        alone.set_data([-1, 1], [_percent_wrong(second)] * 2)
        curve.set_data(rhos, both(rhos, second))
        marker.set_data([rho], [both(rho, second)])
        return (
            f"ρ = {rho:z.2f}, δ₂ = {second:.2f}. "
            f"Least error with x₁ alone: {first:.1f} %; with x₂ alone: "
            f"{_percent_wrong(second):.1f} %; both: {both(rho, second):.1f} %."
        )

    return explorer.start(update)


@styled
def xor_in_noise() -> Explorer:
    """The separation of an XOR and the number of noise inputs, against AUC and ReliefF."""
    explorer = Explorer(
        "The two inputs of an XOR, and their scores by AUC and by ReliefF, beside those of some "
        "noise inputs.",
        {
            "separation": slider("separation", 0.0, 5.0, 3.0, 0.5),
            "noise": steps("noise inputs", [0, 2, 5, 10, 20, 50, 100, 200], 10),
        },
        panels=3,
        height=_HEIGHT,
        width_ratios=[2.3, 1, 1],
    )
    marginals = _marginals(explorer, "The marginals are alike", limit=5.6)
    dots = {}
    for name, ax in zip(["AUC", "ReliefF"], explorer.axes[1:], strict=True):
        noise_dots = explorer.line(f"{name} noise", ax, ".", color=GREY, mew=0, alpha=0.7)
        dots[name] = explorer.line(f"{name} pair", ax, "D", color=INDIGO, ms=6), noise_dots
        ax.set_xticks([0, 1, 2.5], ["$x_1$", "$x_2$", "noise"])
        ax.set(xlim=(-0.6, 3.5), ylabel=f"{name} score")
    _, middle, right = explorer.axes
    middle.set(ylim=(0.49, 0.7), yticks=[0.5, 0.55, 0.6, 0.65, 0.7], title="One at a time")
    ticks = [-0.02, 0, 0.02, 0.05, 0.1, 0.2]
    right.set_yscale("asinh", linear_width=0.025)
    right.set_yticks(ticks, [f"{tick:g}".replace("-", "−") for tick in ticks])
    right.minorticks_off()
    right.axhline(0, color=PALE, lw=0.8)
    right.set(ylim=(-0.025, 0.3), title="By neighbours")
    across = np.random.default_rng(0).uniform(1.8, 3.2, 200)

    def update(separation: float, noise: int) -> str:
        X, y = xor(200, separation, noise=noise)
        marginals.show(*xor(20_000, separation))  # 200 rows would give ragged histograms
        marginals.artists["class 0"].set_data(*X[y == 0, :2].T)
        marginals.artists["class 1"].set_data(*X[y == 1, :2].T)
        places = []
        for name, table in [("AUC", rank_features(X, y, "auc")), ("ReliefF", relieff(X, y))]:
            score, pair = table["score"], ["x0", "x1"]
            dots[name][0].set_data([0, 1], score[pair])
            dots[name][1].set_data(across[:noise], score[[f"x{j + 2}" for j in range(noise)]])
            places.append(" and ".join(map(str, sorted(table.index.get_indexer(pair) + 1))))
        return (
            f"Separation {separation:.1f}, with {counted(noise, 'noise input')}. "
            f"Places of the pair among {noise + 2}: by AUC {places[0]}; by ReliefF {places[1]}."
        )

    return explorer.start(update)
