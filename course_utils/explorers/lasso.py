"""Explorers of lesson 4."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ..arrays import Floats
from ..datasets import load_prostate
from ..linear import coordinate_descent, lasso_path
from ..plots.curtain import Curtain
from ..plots.labels import counted
from ..plots.style import BLUE, GREY, INK, ORANGE, PALE, RED, colours
from .controls import slider
from .engine import Explorer, styled

__all__ = ["descent", "profiles"]

_ROWS, _LEAST_SQUARES, _UPDATES = 50, np.array([0.5, 2.0]), 30  # of the descent explorer
_SMALLEST_GAP = 1e-6


@styled
def profiles() -> Explorer:
    """The prostate coefficients along the lasso path, beside those of least squares."""
    explorer = Explorer(
        "Lasso coefficients of the prostate data against the shrinkage factor s, uncovered from "
        "least squares down, and the coefficients at one value of s as bars.",
        {"s": slider("shrinkage factor s", 0.0, 1.0, 0.9, 0.01)},
        width_ratios=[3, 2],
    )
    left, right = explorer.axes
    path = lasso_path(*load_prostate())
    tints, rows = colours(path.names), np.arange(len(path.names))
    path.plot("s", standardize=False, ax=left, title="In which order do the coefficients go?")
    curtain = Curtain(left, explorer.moving, "left")
    cursor = explorer.moving("cursor", left.axvline(0, color=INK, lw=1, zorder=2.4))
    dots = explorer.moving("coefficients", left.scatter(*np.zeros((2, 8)), c=tints, zorder=3))
    right.barh(path.names, path.coef[-1], color="#E4E4E4")
    right.axvline(0, color=GREY, lw=0.6)
    bars = explorer.moving("bars", right.hlines(rows, 0, 0, colors=tints, lw=9))
    right.invert_yaxis()
    right.set(xlabel="coefficient", title="Beside least squares (grey)")

    def update(s: float) -> str:
        fit = path.at(s=s)
        curtain.open_to(s, last=s == 0)
        cursor.set_xdata([s, s])
        dots.set_offsets(np.column_stack([np.full(8, s), fit.coef]))
        bars.set_segments([[(0, row), (b, row)] for row, b in enumerate(fit.coef)])
        kept = ", ".join(fit.selected) or "none"
        return f"s = {s:.2f}. So λ = {fit.lam:z.1f}. Training RSS {fit.rss:.1f}. Variables: {kept}."

    return explorer.start(update)


@styled
def descent() -> Explorer:
    """Coordinate descent, one update at a time, on the contours of the lasso's criterion."""
    explorer = Explorer(
        "Coordinate descent zigzags down the contours of the lasso criterion for two inputs. "
        "Beside it, the criterion's distance from its minimum after each update.",
        {
            "updates": slider("updates", 0, _UPDATES, 5),
            "rho": slider("correlation ρ", -0.95, 0.95, 0.7, 0.05),
            "lam": slider("penalty λ", 0, 260, 40, 10),
        },
    )
    left, right = explorer.axes
    left.axhline(0, color=PALE, lw=0.8)
    left.axvline(0, color=PALE, lw=0.8)
    left.plot(*_LEAST_SQUARES, "+", color=INK, ms=9, label="least squares")
    contours = explorer.line("contours", left, color=GREY, lw=0.7)
    goal = explorer.line("solution", left, "*", color=ORANGE, mec=INK, mew=0.6, ms=13)
    trail = explorer.line("trail", left, ".-", color=RED, lw=1.4)
    goal.set_label("lasso solution")
    left.set(xlim=(-1.7, 2.7), ylim=(-0.6, 2.7), aspect="equal", xlabel="$b_1$", ylabel="$b_2$")
    left.set_title("Each update moves along one axis")

    curve = explorer.line("gaps", right, color=BLUE, lw=1.2)
    marker = explorer.line("gap", right, "o", color=RED, ms=8)
    right.set(yscale="log", xlim=(-0.8, _UPDATES + 0.8), ylim=(_SMALLEST_GAP / 3, 1e3))
    right.set_yticks([_SMALLEST_GAP, 1e-4, 0.01, 1, 100], ["≤ 1e-6", "1e-4", "0.01", "1", "100"])
    right.minorticks_off()
    right.set(xlabel="updates", ylabel="criterion above its minimum")
    right.set_title("The criterion never rises")
    legend = left.legend(loc="lower left", ncols=2, frameon=True, framealpha=1, borderaxespad=0.3)
    explorer.moving("legend", legend)  # so that it is drawn over the contours
    run = lru_cache(1)(_descend)

    def update(updates: int, rho: float, lam: float) -> str:
        steps, solution, gaps, outlines = run(rho, lam)
        contours.set_data(*outlines)
        goal.set_data(*solution[:, None])
        trail.set_data(*steps[: updates + 1].T)
        curve.set_data(np.arange(len(gaps)), gaps)
        marker.set_data([updates], [gaps[updates]])
        return (
            f"{counted(updates, 'update')}, ρ = {rho:z.2f}, λ = {lam}. "
            f"Now b = ({steps[updates, 0]:z.3f}, {steps[updates, 1]:z.3f}). "
            f"The solution is ({solution[0]:z.3f}, {solution[1]:z.3f})."
        )

    return explorer.start(update)


def _descend(rho: float, lam: float) -> tuple[Floats, Floats, Floats, Floats]:
    """The steps, the solution, each step's distance from the least criterion, and contours."""
    angles = 2 * np.pi * np.arange(_ROWS) / _ROWS
    Z = np.sqrt(2) * np.cos(angles[:, None] - [0, np.arccos(rho)])  # variances 1, correlation rho
    y, gram = Z @ _LEAST_SQUARES, Z.T @ Z
    steps = coordinate_descent(Z, y, lam, sweeps=_UPDATES // 2).coef
    solution = lasso_path(Z, y, lams=lam).coef[0]

    def criterion(b: Floats) -> Floats:
        miss = b - _LEAST_SQUARES
        return (miss @ gram * miss + lam * np.abs(b)) @ np.ones(2)

    least = criterion(solution)
    gaps = np.maximum(criterion(steps) - least, _SMALLEST_GAP)
    levels = least + (4 + lam / 20) * np.arange(0.5, 6) ** 2
    return steps, solution, gaps, _contours(criterion, solution, levels)


def _contours(convex: Callable[[Floats], Floats], lowest: Floats, levels: Floats) -> Floats:
    """Rows x and y of the level curves, found by bisection along rays from the lowest point."""
    angles = np.linspace(0, 2 * np.pi, 241)
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    reach = np.zeros((len(levels), len(rays), 1))
    for step in 8 / 2 ** np.arange(15):
        reach[convex(lowest + (reach + step) * rays) < levels[:, None]] += step
    breaks = np.full((len(levels), 1, 2), np.nan)
    return np.concatenate([lowest + reach * rays, breaks], axis=1).reshape(-1, 2).T
