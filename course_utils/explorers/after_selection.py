"""Explorers of the lesson on what happens after selection."""

import numpy as np
from matplotlib.collections import LineCollection

from ..arrays import Floats
from ..datasets import simulate_linear
from ..linear import lasso_path
from ..plots.curtain import Curtain
from ..plots.style import BLUE, GREY, INK, PALE, RED, colour
from ..practice import stability_selection
from .controls import slider, steps
from .engine import Explorer, styled

__all__ = ["winners_curse", "search_df", "stability_paths"]

RUNS = 2000


@styled
def winners_curse() -> Explorer:
    """Candidates and the one real effect against the intervals of the variable that is chosen."""
    explorer = Explorer(
        "Intervals for the variable with the largest estimate, in 40 studies, when the same rows "
        "choose and estimate and when the rows are split. With two candidates, few miss the truth.",
        {
            "p": steps("candidates p", [1, 2, 5, 10, 20, 50, 100, 200], 2),
            "effect": slider("real effect / se", 0.0, 6.0, 0.0, 0.5),
        },
        sharey=True,
    )
    shown = np.arange(40)
    halves = np.sqrt(2) * np.random.default_rng(0).standard_normal((2, RUNS, 200))
    whole = halves.mean(axis=0)  # the errors of the estimates, in units of the full sample's se
    designs = {"same rows": (whole, whole, 1.0), "split": (halves[0], halves[1], np.sqrt(2))}
    titles = ["The same rows choose and estimate", "One half chooses, the other estimates"]
    for ax, name, title in zip(explorer.axes, designs, titles, strict=True):
        ax.axvline(0, color=INK, lw=1, zorder=1)
        ax.set(xlim=(-7.5, 7.5), ylim=(-1, 40), xlabel="95 % interval − true coefficient, in se")
        ax.set(title=title, yticks=[])
        explorer.moving(name, ax.add_collection(LineCollection([], linewidths=2.4)))
    explorer.axes[0].set_ylabel("study (red: it misses)")

    def update(p: int, effect: float) -> str:
        truth, reports = np.r_[effect, np.zeros(p - 1)], []
        for name, (choosing, estimating, se) in designs.items():
            winner = np.abs(truth + choosing[:, :p]).argmax(axis=1)
            miss, margin = estimating[np.arange(RUNS), winner], 1.96 * se
            covers = np.abs(miss) <= margin
            ends = [[(miss[k] - margin, k), (miss[k] + margin, k)] for k in shown]
            explorer.artists[name].set(segments=ends, color=np.where(covers[shown], BLUE, RED))
            found = f", the real effect wins {np.mean(winner == 0):.0%}" if effect else ""
            reports.append(f"{name.capitalize()}: {covers.mean():.0%} cover{found}.")
        return f"p = {p}, effect {effect:g} se. {' '.join(reports)} ({RUNS:,} studies.)"

    return explorer.start(update)


@styled
def search_df() -> Explorer:
    """The strength of five real effects against the degrees of freedom that a search spends."""
    p, real = 20, 5
    explorer = Explorer(
        "Degrees of freedom against model size, for 20 orthonormal inputs. With no signal, best "
        "subset spends more than its size, and the lasso spends its size.",
        {"effect": slider("five effects / se", 0.0, 8.0, 0.0, 0.5)},
    )
    left, right = explorer.axes
    noise, sizes = np.random.default_rng(0).standard_normal((RUNS, p)), np.arange(p + 1)
    noise = np.r_[noise, -noise]  # mirrored and rescaled, for less simulation error
    noise /= noise.std(axis=0)
    estimates = explorer.line("estimates", left, "o", color=GREY, label="estimate")
    truths = explorer.line("truth", left, "_", color=INK, ms=11, mew=2, label="truth")
    left.set(ylim=(-3.5, 11), xticks=[1, 5, 10, 15, 20], xlabel="variable", ylabel="coefficient")
    left.set(xlim=(0, p + 1), title="The 20 estimates in one sample")
    left.legend(loc="upper right")
    right.plot(sizes, sizes, color=PALE, lw=6, label="k, as for a fixed subset")
    curves = {
        name: explorer.line(name, right, "o-", color=colour(name), ms=3, label=name)
        for name in ("best subset", "lasso")
    }
    right.set(xlim=(0, p), ylim=(0, p + 1), xticks=sizes[::5], yticks=sizes[::5])
    right.set(xlabel="number of variables k", ylabel="degrees of freedom")
    right.set_title("What does each size cost?")
    right.legend(loc="lower right")

    def update(effect: float) -> str:
        truth = np.where(np.arange(p) < real, effect, 0)
        spent = _orthonormal_df(truth + noise, noise)
        estimates.set_data(sizes[1:], truth + noise[0])
        truths.set_data(sizes[1:], truth)
        for curve, df in zip(curves.values(), spent, strict=True):
            curve.set_data(sizes, df)
        subset, lasso = spent[0][real], spent[1][real]
        return (
            f"Five effects of {effect:g} se. "
            f"With {real} variables, best subset spends {subset:.1f} df and the lasso {lasso:.1f}."
        )

    return explorer.start(update)


def _orthonormal_df(z: Floats, noise: Floats) -> tuple[Floats, Floats]:
    """Sum over j of Cov(estimate_j, z_j), when the k largest are kept, or shrunk by the next."""
    order = np.argsort(-np.abs(z), axis=1)
    z, noise = np.take_along_axis(z, order, 1), np.take_along_axis(noise, order, 1)
    kept = np.cumsum(z * noise, axis=1)
    threshold = np.c_[np.abs(z[:, 1:]), np.zeros(len(z))]
    shrunk = kept - threshold * np.cumsum(np.sign(z) * noise, axis=1)
    return np.r_[0, kept.mean(axis=0)], np.r_[0, shrunk.mean(axis=0)]


@styled
def stability_paths() -> Explorer:
    """The size q and the threshold against the variables that stability selection keeps."""
    p, real, largest = 100, 5, 30
    explorer = Explorer(
        "How often the lasso chooses each of 100 variables on halves of the rows, against the "
        "number that it may choose, uncovered up to 7. The five real ones rise first.",
        {
            "size": slider("size q", 1, largest, 7),
            "threshold": slider("threshold π", 0.55, 0.95, 0.75, 0.05),
        },
    )
    left, right = explorer.axes
    data = simulate_linear(150, np.r_[1, 1, 0.8, 0.6, 0.4, np.zeros(p - real)], noise_sd=1.5)
    shares = stability_selection(lasso_path, data.X, data.y, largest).by_size
    noise_lines = left.plot(shares.columns, shares[real:].T, color=PALE, lw=0.8)
    real_lines = left.plot(shares.columns, shares[:real].T, color=BLUE)
    left.legend([real_lines[0], noise_lines[0]], ["real", "noise"], ncols=2, loc="upper left")
    left.set(xlim=(0.5, largest + 0.5), ylim=(0, 1.16), yticks=np.linspace(0, 1, 5))
    left.set(xlabel="size q", ylabel="share of halves", title="Real variables rise first")
    curtain = Curtain(left, explorer.moving, "right", top=0.88)
    corner = explorer.line("corner", left, color=INK, ls="--", lw=1, zorder=2.4)
    right.set(xlim=(-2, p + 1), ylim=(0, 1.16), yticks=np.linspace(0, 1, 5), xlabel="variable")
    right.set(ylabel="share of halves, at size q", title="Keep what reaches the threshold")
    cut = explorer.line("threshold", right, color=INK, ls="--", lw=1)
    groups = {"real": BLUE, "noise": GREY, "noise, kept": RED}
    dots = [explorer.line(k, right, "o", color=c, ms=4.5, label=k) for k, c in groups.items()]
    right.legend(ncols=3, loc="upper right", handletextpad=0)

    def update(size: int, threshold: float) -> str:
        share, is_real = shares[size].to_numpy(), np.arange(p) < real
        kept = share >= threshold
        for line, which in zip(dots, [is_real, ~is_real & ~kept, ~is_real & kept], strict=True):
            line.set_data(np.flatnonzero(which), share[which])
        corner.set_data([0, size, size], [threshold, threshold, 0])
        cut.set_data([-2, p + 1], [threshold, threshold])
        curtain.open_to(size, last=size == largest)
        bound = size**2 / ((2 * threshold - 1) * p)
        return (
            f"q = {size}, π = {threshold:.2f}. "
            f"Kept: {kept[:real].sum()} of {real} real and {kept[real:].sum()} of {p - real} noise "
            f"variables. The bound on the expected noise is {bound:.2f}."
        )

    return explorer.start(update)
