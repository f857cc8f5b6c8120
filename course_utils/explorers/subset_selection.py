"""Explorers of lesson 2."""

import numpy as np

from ..arrays import Floats
from ..datasets import load_diabetes, load_prostate
from ..linear import Path, all_subsets, forward_stagewise, forward_stepwise
from ..plots.curtain import Curtain
from ..plots.style import GREY, INK, PALE, colour, colours
from .controls import slider
from .engine import Explorer, styled

__all__ = ["cloud", "steps"]

_LEADERS = 5
_STEPS = 16


@styled
def cloud() -> Explorer:
    """The RSS of all 256 prostate subsets, and the members of the leading ones of one size."""
    explorer = Explorer(
        "The RSS of the subsets of the prostate inputs against their size, uncovered from the "
        "largest down, and the variables in the five best subsets of one size.",
        {"k": slider("size k", 0, 8, 7)},
    )
    left, right = explorer.axes
    X, y = load_prostate()
    table, names, green = all_subsets(X, y), np.array(X.columns), colour("best subset")
    tints = np.array(colours(names))

    left.plot(table["size"], table["rss"], ".", color=PALE)
    left.plot(table.groupby("size")["rss"].min(), color=green)
    left.set(ylim=(0, 102), xlabel="number of variables k", ylabel="RSS")
    left.set_title("The best of each size forms the lower edge")
    curtain = Curtain(left, explorer.moving, "left")
    same_size = explorer.line("same size", left, ".", color=INK)
    winner = explorer.line("best", left, "o", color=green, mec=INK, ms=9)

    ranks = np.arange(1, _LEADERS + 1)
    right.plot(*np.meshgrid(range(8), ranks), ".", color=PALE, ms=4, zorder=0)
    squares = explorer.moving("members", right.scatter([], [], marker="s", s=230))
    scores = [explorer.moving(f"rss {r}", right.text(7.8, r, "", va="center")) for r in ranks]
    right.text(7.8, 0.5, "RSS", color=GREY, va="center")
    right.set_xticks(range(8), names, rotation=40, ha="right", rotation_mode="anchor")
    right.set(xlim=(-0.6, 9), ylim=(_LEADERS + 0.6, 0.2), yticks=ranks, ylabel="rank")
    right.set_title("The leading subsets of this size")

    def update(k: int) -> str:
        rivals = table[table["size"] == k]
        rss, leaders = rivals["rss"].to_numpy(), rivals["variables"].tolist()[:_LEADERS]
        row, column = np.nonzero([[name in subset for name in names] for subset in leaders])
        curtain.open_to(k - 0.3, last=k == 0)
        same_size.set_data(rivals["size"], rss)
        winner.set_data([k], rss[:1])
        squares.set(offsets=np.column_stack([column, row + 1]), facecolor=tints[column])
        for i, score in enumerate(scores):
            score.set_text(f"{rss[i]:.1f}" if i < len(rss) else "")
        return (
            f"k = {k}. Subsets of this size: {len(rss)}. The best has RSS {rss[0]:.1f}, with "
            f"{', '.join(leaders[0]) or 'the intercept alone'}."
        )

    return explorer.start(update)


@styled
def steps() -> Explorer:
    """Forward stepwise and stagewise on the diabetes data, with the residual correlations."""
    explorer = Explorer(
        "The correlation of each diabetes input with the residual under forward stepwise and "
        "forward stagewise, and their R², step by step. After the first step the two agree.",
        {"step": slider("step", 0, _STEPS, 1)},
        panels=3,
    )
    X, y = load_diabetes()
    paths = [forward_stepwise(X, y), forward_stagewise(X, y, max_steps=_STEPS + 1)]
    correlations = [_residual_correlations(path, X.to_numpy(), y.to_numpy()) for path in paths]
    rows, right = np.arange(X.shape[1]), explorer.axes[2]

    parts = []
    for ax, path in zip(explorer.axes, paths, strict=False):
        name, tint = path.method, colour(path.method)
        ax.axvline(0, color=GREY, lw=0.6)
        ax.set_yticks(rows, path.names)
        ax.set(xlim=(-0.45, 0.7), ylim=(len(rows) - 0.4, -0.6), title=name)
        ax.set_xlabel("correlation with the residual")
        right.plot(1 - path.rss[: _STEPS + 1] / path.rss[0], color=tint, label=name)
        parts.append(
            (
                explorer.moving(f"{name} bars", ax.hlines(rows, 0, 0, lw=11)),
                explorer.line(f"{name} in", ax, "o", color=tint, mec="white", ms=7),
                explorer.line(f"{name} next", ax, "<", color=INK, ms=8),
                explorer.line(f"{name} fit", right, "o", color=tint, ms=8),
            )
        )
    right.set(ylim=(-0.02, 0.55), xlabel="step", ylabel="$R^2$", title="Stagewise lags behind")
    right.set_xticks(range(0, _STEPS + 1, 4))
    right.legend(loc="lower right")

    def update(step: int) -> str:
        report = [f"Step {step}."]
        for path, table, (bars, inside, arrow, fit) in zip(paths, correlations, parts, strict=True):
            now = min(step, len(path) - 1)
            used, following = path.coef[now] != 0, _next_variable(path, now)
            bars.set_segments([[(0, j), (table[now, j], j)] for j in rows])
            bars.set_color(np.where(used, colour(path.method), PALE))
            inside.set_data(np.zeros(used.sum()), rows[used])
            arrow.set_data(np.maximum(table[now, following], 0) + 0.06, following)
            fit.set_data([now], [1 - path.rss[now] / path.rss[0]])
            plan = [f"next {path.names[j]} (correlation {table[now, j]:z.2f})" for j in following]
            report.append(f"{path.method.capitalize()}: {''.join(plan) or 'finished'}.")
        return " ".join(report)

    return explorer.start(update)


def _residual_correlations(path: Path, X: Floats, y: Floats) -> Floats:
    """Steps x variables."""
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    residuals = y - path.intercept[:, None] - path.coef @ X.T
    return residuals @ Z / len(y) / residuals.std(axis=1, keepdims=True)


def _next_variable(path: Path, step: int) -> list[int]:
    """The one that enters after this step or, if none does, that moves. Empty at the end."""
    if step + 1 == len(path):
        return []
    before, after = path.coef[step], path.coef[step + 1]
    entering = (before == 0) & (after != 0)
    return np.flatnonzero(entering if entering.any() else before != after).tolist()
