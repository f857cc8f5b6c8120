"""Explorers of the lesson on classes and counts."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.special import expit

from ..arrays import Floats, Indices
from ..datasets import load_iris, load_ships
from ..datasets.classes_and_counts import screening
from ..linear import lasso_path, least_squares, maximum_likelihood
from ..plots.curtain import Curtain
from ..plots.style import BLUE, GREY, INK, PALE, PINK, PURPLE, colour
from .controls import choice, slider, steps
from .engine import Explorer, styled

__all__ = ["separation", "newton", "rare_class", "reference"]

_APART, _OVERLAPPING = ("setosa", "versicolor"), ("versicolor", "virginica")
_LENGTHS = np.linspace(0.7, 7.2, 400)
_TYPES = ["A", "B", "C", "D", "E"]


@styled
def separation() -> Explorer:
    """The penalty against the logistic curves of a separable and an overlapping pair of species."""
    lams = [100, 30, 10, 3, 1, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001, 0.0003, 0.0001]
    explorer = Explorer(
        "Logistic curves in petal length for two species with a gap between them, and for two "
        "that overlap. Beside them, both slopes against the penalty.",
        {"lam": steps("penalty λ", lams, 10)},
        panels=3,
        width_ratios=[1, 1, 1.3],
    )
    *sides, right = explorer.axes
    paths = {}
    cases = [("gap", _APART, PURPLE, "A gap"), ("overlap", _OVERLAPPING, INK, "An overlap")]
    for ax, (name, pair, tint, title) in zip(sides, cases, strict=True):
        x, y = _petals(pair)
        _draw_species(ax, pair, x)
        ax.scatter(x, _stacked(x, y), s=9, c=[colour(pair[k]) for k in y], lw=0)
        ax.set_title(title)
        explorer.line(name, ax, color=tint)
        paths[name] = lasso_path(x[:, None], y, lams, family="binomial")
        right.semilogx(lams, paths[name].coef[:, 0], color=tint, label=name)
        explorer.line(f"{name} slope", right, "o", color=tint, zorder=3)
    right.set(xlim=(150, 6e-5), ylim=(-1, 22), xlabel="penalty λ, falling", ylabel="slope per cm")
    right.minorticks_off()
    right.set_title("Where does each slope go?")
    right.legend(loc="upper left", ncols=2, borderaxespad=0)
    curtain = Curtain(right, explorer.moving, "right", top=0.9)

    def update(lam: float) -> str:
        step = lams.index(lam)
        slopes = {name: path.coef[step, 0] for name, path in paths.items()}
        for name, slope in slopes.items():
            curve = expit(paths[name].intercept[step] + slope * _LENGTHS)
            explorer.artists[name].set_data(_LENGTHS, curve)
            explorer.artists[f"{name} slope"].set_data([lam], [slope])
        curtain.open_to(lam, last=lam == lams[-1])
        return (
            f"λ = {lam:g}. The slope is {slopes['gap']:z.1f} with the gap, "
            f"and {slopes['overlap']:z.1f} with the overlap."
        )

    return explorer.start(update)


@styled
def newton() -> Explorer:
    """Newton's method for one input, as a weighted straight line at each step."""
    last = 9
    explorer = Explorer(
        "The logistic curve for two overlapping species after some steps of Newton's method. "
        "Beside it, the working response, and the weighted least squares line through it.",
        {"step": slider("step", 0, last, 0)},
    )
    left, right = explorer.axes
    x, y = _petals(_OVERLAPPING)
    tints = [colour(_OVERLAPPING[k]) for k in y]
    _draw_species(left, _OVERLAPPING, x)
    left.set_title("The fit so far (larger dots weigh more)")
    flowers = explorer.moving("flowers", left.scatter(x, _stacked(x, y), c=tints, lw=0))
    curve = explorer.line("curve", left, color=INK)
    working = explorer.moving("working", right.scatter(x, y, c=tints, lw=0, zorder=3))
    now = explorer.line("now", right, color=INK, lw=1.2, label="log odds so far")
    following = explorer.line("next", right, "--", color=PINK, label="weighted least squares")
    right.set(xlim=left.get_xlim(), ylim=(-21, 27), xlabel="petal length (cm)")
    right.set(ylabel="working response $u$", title="The next fit is a straight line through these")
    right.legend(loc="lower right")

    fits, states = [(0.0, 0.0)], []
    for _ in range(last + 1):
        eta = fits[-1][0] + fits[-1][1] * x
        w = expit(eta) * expit(-eta)
        u = eta + (y - expit(eta)) / w
        line = least_squares(x[:, None], u, weights=w / w.mean())
        fits.append((line.intercept, line.coef.iloc[0]))
        states.append((w, u, 2 * np.sum(np.logaddexp(0, eta) - y * eta)))

    def update(step: int) -> str:
        (w, u, deviance), (intercept, slope) = states[step], fits[step]
        flowers.set_sizes(3 + 110 * w)
        working.set(offsets=np.column_stack([x, u]), sizes=3 + 110 * w)
        curve.set_data(_LENGTHS, expit(intercept + slope * _LENGTHS))
        now.set_data(_LENGTHS, intercept + slope * _LENGTHS)
        following.set_data(_LENGTHS, fits[step + 1][0] + fits[step + 1][1] * _LENGTHS)
        share = w[(x >= 4.5) & (x <= 5.1)].sum() / w.sum()
        return (
            f"Step {step}. Slope {slope:.2f}, deviance {deviance:.2f}. "
            f"Petals of 4.5 to 5.1 cm, where the species overlap, hold {share:.0%} of the weight."
        )

    return explorer.start(update)


def _petals(pair: tuple[str, str]) -> tuple[Floats, Indices]:
    """The petal lengths of two species, and 1 for each flower of the second."""
    flowers, species = load_iris()
    rows = species.isin(pair)
    return flowers["petal_length"][rows].to_numpy(), (species[rows] == pair[1]).to_numpy(int)


def _stacked(x: Floats, y: Indices) -> Floats:
    """Heights that pile equal flowers up outside the range of probabilities."""
    return y + (2 * y - 1) * 0.018 * (1 + pd.Series(x).groupby([x, y]).cumcount().to_numpy())


def _draw_species(ax: Axes, pair: tuple[str, str], x: Floats) -> None:
    ax.set(xlim=(x.min() - 0.25, x.max() + 0.25), ylim=(-0.27, 1.27), yticks=[0, 0.5, 1])
    ax.set(xlabel="petal length (cm)", ylabel=f"probability of {pair[1]}")
    ax.text(0.98, 0.06, pair[0], color=colour(pair[0]), ha="right", transform=ax.transAxes)
    ax.text(0.03, 0.9, pair[1], color=colour(pair[1]), transform=ax.transAxes)


@styled
def rare_class() -> Explorer:
    """The weight of the rare class against the calibration and the ROC curve on new people."""
    weights = [1, 2, 3, 5, 10, 20, 30, 50, 100]
    explorer = Explorer(
        "The share of new people who are ill against their predicted risk, and the ROC curve.",
        {"weight": steps("weight k", weights, 1)},
    )
    left, right = explorer.axes
    (X, y), (X_new, y_new) = screening(2000), screening(50_000, seed=1)
    scored = {}
    for k in weights:
        fit = maximum_likelihood(X, y, family="binomial", weights=np.where(y == 1, k, 1))
        scored[k] = _calibration_and_roc(fit.predict(X_new), y_new)

    ticks = [0.001, 0.01, 0.1, 1]
    left.plot(ticks, ticks, color=GREY, lw=0.8, ls="--", label="honest")
    left.set(xscale="log", yscale="log", xlim=(0.001, 1), ylim=(0.001, 1))
    left.minorticks_off()
    left.set_xticks(ticks, [f"{tick:.1%}".replace(".0", "") for tick in ticks])
    left.set_yticks(ticks, left.get_xticklabels())
    left.set(xlabel="predicted risk", ylabel="share who are ill", title="Are the risks honest?")
    left.legend(loc="upper left")
    right.plot(*scored[1][1], color=PALE, lw=5, label="without weights")
    right.set(xlabel="share of the healthy flagged", ylabel="share of the ill flagged")
    right.set_title("Are the ill ranked above the healthy?")
    right.legend(loc="lower right")
    calibration = explorer.line("calibration", left, "o-", color=BLUE)
    roc = explorer.line("roc", right, color=BLUE, lw=1.4)

    def update(weight: int) -> str:
        groups, curve, auc = scored[weight]
        calibration.set_data(*groups)
        roc.set_data(*curve)
        return (
            f"k = {weight}. The mean predicted risk is {groups[0].mean():.0%}, "
            f"and {y_new.mean():.0%} are ill. AUC {auc:.2f}."
        )

    return explorer.start(update)


def _calibration_and_roc(risk: Floats, y: Indices) -> tuple[Floats, Floats, float]:
    """The mean risk and the share ill in eight equal groups, the ROC curve, and its area."""
    order = np.argsort(-risk)
    groups = np.array([risk[order], y[order]]).reshape(2, 8, -1).mean(axis=2)
    flagged = np.cumsum([1 - y[order], y[order]], axis=1)
    healthy, ill = flagged / flagged[:, -1:]
    drawn = np.linspace(0, len(y) - 1, 200, dtype=int)
    return groups, np.array([healthy[drawn], ill[drawn]]), float(ill[y[order] == 0].mean())


@styled
def reference() -> Explorer:
    """The reference level and the penalty against the fitted rate of each type of ship."""
    lams = [150, 100, 80, 60, 40, 30, 20, 15, 10, 5, 2, 1, 0]
    explorer = Explorer(
        "The fitted rate of damage for five types of ship, by the lasso and by the group lasso.",
        {"level": choice("reference type", _TYPES), "lam": steps("penalty λ", lams, 20)},
        sharey=True,
    )
    titles = {"lasso": "The lasso on four dummies", "group lasso": "The group lasso"}
    rates = {
        (level, m): _rates(level, lams, m == "group lasso") for level in _TYPES for m in titles
    }
    for ax, (method, title) in zip(explorer.axes, titles.items(), strict=True):
        ax.bar(_TYPES, rates["A", method][-1], color="#E4E4E4", label="no penalty")
        explorer.line(f"{method} level", ax, "--", color=GREY, lw=0.8, label="reference type")
        explorer.line(method, ax, "o", color=colour(method), ms=8)
        explorer.line(f"{method} ring", ax, "o", color=INK, mfc="none", ms=14)
        ax.set(xlim=(-0.6, 4.6), ylim=(0, 7.6), xlabel="type of ship", title=title)
    explorer.axes[0].set_ylabel("incidents in 1,000 months")
    explorer.axes[0].legend(loc="upper left", ncols=2)

    def update(level: str, lam: int) -> str:
        said, place = [], _TYPES.index(level)
        for method in titles:
            rate = rates[level, method][lams.index(lam)]
            explorer.artists[method].set_data(range(5), rate)
            explorer.artists[f"{method} ring"].set_data([place], [rate[place]])
            explorer.artists[f"{method} level"].set_data([-1, 5], [rate[place]] * 2)
            listed = ", ".join(f"{name} {r:.1f}" for name, r in zip(_TYPES, rate, strict=True))
            said.append(f"{method.capitalize()}: {listed}.")
        return f"Reference {level}, λ = {lam}. {' '.join(said)}"

    return explorer.start(update)


def _rates(level: str, lams: list[int], grouped: bool) -> Floats:
    """Each type's rate (columns) at each penalty (rows), if built 1965-69 and sailed 1975-79."""
    ships, incidents = load_ships()
    dummies = pd.get_dummies(ships[["type", "built", "sailed"]], dtype=float)
    X = dummies.drop(columns=[f"type_{level}", "built_1960-64", "sailed_1960-74"])
    is_type = X.columns.str.startswith("type")
    path = lasso_path(
        X,
        incidents,
        lams,
        family="poisson",
        offset=np.log(ships["months"]),
        force=X.columns[~is_type],
        groups=dict.fromkeys(X.columns[is_type], "type") if grouped else None,
    )
    alike = (ships["built"] == "1965-69") & (ships["sailed"] == "1975-79")
    return 1000 * np.exp(path.intercept[:, None] + path.coef @ X[alike].to_numpy().T)
