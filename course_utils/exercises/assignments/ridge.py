"""The ridge homework: coefficients against degrees of freedom, for three correlations."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ...arrays import Floats
from ...datasets.regression import simulate_linear
from ...linear import ridge_path
from ...linear.ridge import RidgePath, lams_for_df
from ..assignment import Assignment
from ..marked import FigureQuestion, TextQuestion
from ..plain import as_numbers
from ..questions import FunctionQuestion, Mistake, ValueQuestion

RHOS = (0.0, 0.9, -0.9)
DFS = np.linspace(0.05, 2, 40)
TRUE_COEF = np.array([2.0, 1.0])
NOISE_VARIANCE = 0.5

Samples = dict[float, tuple[Floats, Floats]]  # X and y for each rho

slip = partial(Mistake, credit=0.5)


def make_data(rng: np.random.Generator) -> Samples:
    """100 rows for each rho. A sample that hides the pattern by chance is drawn again."""
    data: Samples = {}
    for rho in RHOS:
        while rho not in data or not _is_typical(_path(*data[rho]), rho):
            data[rho] = _simulate(rho, 100, rng)
    return data


def _is_typical(path: RidgePath, rho: float) -> bool:
    """Whether the correlation is near rho, and the curves turn as a huge sample's do, visibly."""
    correlation: Any = np.corrcoef(path.problem.Z.T)
    if abs(correlation[0, 1] - rho) > 0.15:
        return False
    profile = _profile(path)
    heights = [np.abs(profile[[0, -1], j] - profile[k, j]).min() for k, j in _turns(profile)]
    return len(heights) == (rho != 0) and all(height > 0.05 for height in heights)


# Part 1: functions


def _simulate(
    rho: float, n: int, rng: np.random.Generator, noise_variance: float = NOISE_VARIANCE
) -> tuple[Floats, Floats]:
    sample = simulate_linear(n, TRUE_COEF, rho=rho, noise_sd=noise_variance**0.5, seed=rng)
    return sample.X, sample.y


def _follows_the_model(
    output: Any, rho: float, n: int, _: Any, *, noise_variance: float = NOISE_VARIANCE
) -> bool | str:
    """True, or the first statistic that is over six standard errors from the model's value."""
    parts: Any = [as_numbers(part) for part in output] if isinstance(output, list) else []
    if [np.shape(part) for part in parts] != [(n, 2), (n,)]:
        return "Return X, y: an array of shape (n, 2) and an array of n numbers."
    X, y = parts
    noise = y - X @ TRUE_COEF
    r = np.corrcoef([*X.T, X.sum(axis=1), X[:, 0] - X[:, 1], noise])
    gaps = {  # each has a standard error of 1 / sqrt(n)
        "The inputs should have mean 0.": X.mean(axis=0),
        "Each input should have variance 1.": np.log(X.var(axis=0)) / 2**0.5,
        "The inputs should have correlation rho.": np.arctanh(r[0, 1]) - np.arctanh(rho),
        "The slopes should be 2 and 1, with noise that is independent of X.": r[-1, :-1],
        "The noise should have variance 0.5.": np.log(noise.var() / noise_variance) / 2**0.5,
        "The noise should have mean 0.": noise.mean() / noise_variance**0.5,
    }
    return next((why for why, gap in gaps.items() if not np.all(np.abs(gap) < 6 / n**0.5)), True)


def _simulation_cases(rng: np.random.Generator) -> list[tuple]:
    return [
        (sign * rng.uniform(0.5, 0.95), int(rng.integers(2800, 3200)), rng.spawn(1)[0])
        for sign in (1, -1)
    ]


def _inputs(rng: np.random.Generator) -> list[Floats]:
    """Three tables of random shapes, with correlated columns that are far from centred."""
    shapes = zip(rng.integers(15, 60, size=3), [2, *rng.integers(3, 8, size=2)], strict=True)
    return [
        simulate_linear(n, np.zeros(p), rho=0.5, seed=rng).X * rng.uniform(1.5, 4, p)
        + rng.uniform(2, 6, p)
        for n, p in shapes
    ]


def _fitting_cases(rng: np.random.Generator) -> list[tuple]:
    return [
        (X, 20 + X @ rng.normal(size=X.shape[1]) + rng.normal(size=len(X)), rng.uniform(5, 60))
        for X in _inputs(rng)
    ]


def _path(X: Floats, y: Floats | None = None, standardize: bool = False) -> RidgePath:
    return ridge_path(X, X[:, 0] if y is None else y, lams=0, standardize=standardize)


def _uncentred_path(X: Floats, y: Floats | None = None) -> RidgePath:
    """Ridge through the origin: with each row's mirror image added, centring changes nothing."""
    y = X[:, 0] if y is None else y
    return _path(np.r_[X, -X] / 2**0.5, np.r_[y, -y] / 2**0.5)


def _slopes(path: RidgePath, lam: float) -> Floats:
    return path.with_lams(lam).coef[0]


def _df(path: RidgePath, lam: float) -> float:
    return path.with_lams(lam).df[0]


NOT_CENTRED = "The columns of X are not centred. Subtract their means first."
STANDARDISED = "You standardised the columns. Here they are only centred (standardize=False)."
UNSQUARED = "You used d for d². Square the singular values."

FUNCTIONS = [
    FunctionQuestion(
        name="simulate",
        points=10,
        solution=_simulate,
        cases=_simulation_cases,
        accept=_follows_the_model,
        own_work=True,
        hints=[
            "`rng.multivariate_normal(mean, cov, size=n)` draws correlated rows. With variances "
            "of 1, a covariance is a correlation.",
            "`rng.normal(0, scale, size=n)` takes a standard deviation.",
        ],
        mistakes=[
            slip(
                "You took the variance for the standard deviation: your noise has variance 0.25.",
                partial(_simulate, noise_variance=0.25),
                recognise=lambda *args: _follows_the_model(*args, noise_variance=0.25) is True,
            ),
        ],
    ),
    FunctionQuestion(
        name="ridge",
        points=12,
        solution=lambda X, y, lam: _slopes(_path(X, y), lam),
        cases=_fitting_cases,
        own_work=True,
        hints=[
            "Set the derivative in $b_0$ to zero and put the result back. What remains is a "
            "problem without an intercept. In which variables?",
            "Section 3.1 has the closed form for centred data. `X.mean(axis=0)` gives the means.",
        ],
        mistakes=[
            slip(NOT_CENTRED, lambda X, y, lam: _slopes(_uncentred_path(X, y), lam)),
            slip(
                "You centred y, but the columns of X are not centred.",
                lambda X, y, lam: _slopes(_uncentred_path(X, y - y.mean()), lam),
            ),
            slip(
                "The intercept is penalised: your column of ones gets λ like the others.",
                lambda X, y, lam: _slopes(_uncentred_path(np.c_[np.ones(len(y)), X], y), lam)[1:],
            ),
            slip(STANDARDISED, lambda X, y, lam: _slopes(_path(X, y, standardize=True), lam)),
            slip(
                "Your penalty is n times too strong. The criterion has RSS, not RSS / n.",
                lambda X, y, lam: _slopes(_path(X, y), len(y) * lam),
            ),
            slip(
                "The slopes are right. Return them without the intercept.",
                lambda X, y, lam: _path(X, y).at(lam=lam).to_frame(),
            ),
        ],
    ),
    FunctionQuestion(
        name="df",
        points=8,
        solution=lambda X, lam: _df(_path(X), lam),
        cases=lambda rng: [(X, rng.uniform(5, 200)) for X in _inputs(rng)],
        own_work=True,
        hints=[
            "Which matrix turns the centred $y$ into the centred fitted values?",
            "Its trace needs only `np.linalg.svd(..., compute_uv=False)`. See section 3.4.",
        ],
        mistakes=[
            slip(UNSQUARED, lambda X, lam: np.sum(1 / (1 + lam / _path(X).d))),
            slip(NOT_CENTRED, lambda X, lam: _df(_uncentred_path(X), lam)),
            slip(STANDARDISED, lambda X, lam: _df(_path(X, standardize=True), lam)),
            slip("You counted the intercept. Leave it out.", lambda X, lam: _df(_path(X), lam) + 1),
        ],
    ),
    FunctionQuestion(
        name="lam_for_df",
        points=10,
        solution=lambda X, target: _path(X).lam_for_df(target),
        cases=lambda rng: [
            (X, share * rng.uniform(0.9, 1) * X.shape[1])
            for X, share in zip(_inputs(rng), (0.01, 0.5, 0.98), strict=True)
        ],
        tolerance=1e-4,
        own_work=True,
        otherwise="At your λ the df is not the target. Does the search move the right way, is its "
        "first interval wide enough for a small target, and does it run long enough?",
        hints=[
            "df falls as $\\lambda$ grows, so halving an interval works.",
            "Start from 0 and 1, and double the upper end until its df is below the target.",
        ],
        mistakes=[
            slip(UNSQUARED, lambda X, target: lams_for_df(_path(X).d ** 0.5, np.r_[target])),
            slip(NOT_CENTRED, lambda X, target: _uncentred_path(X).lam_for_df(target)),
            slip(STANDARDISED, lambda X, target: _path(X, standardize=True).lam_for_df(target)),
        ],
    ),
]


# Part 2: values from the student's own samples


def _profile(path: RidgePath, power: float = 1) -> Floats:
    """The slopes at each df of the grid. power=0.5 finds the penalties from d in place of d²."""
    return path.with_lams(lams_for_df(path.d**power, DFS)).coef


def _turns(profile: Floats) -> Any:
    """The row and the column of each peak and trough."""
    steps = np.diff(profile, axis=0)
    return np.argwhere(steps[:-1] * steps[1:] < 0) + [1, 0]


def _turning_values(path: RidgePath) -> list[float]:
    profile = _profile(path)
    return [profile[k, j] for k, j in _turns(profile)]


def _shares(path: RidgePath) -> Floats:
    """The slopes along the principal directions at df = 1, over those of least squares."""
    V = path.problem.svd.V
    return path.with_lams(path.lam_for_df(1)).beta[0] @ V / (path.beta[0] @ V)


def _excess(path: RidgePath, rho: float) -> Floats:
    truth = simulate_linear(1, TRUE_COEF, rho=rho, noise_sd=0)
    return truth.test_error([path.at(df=df).coef for df in (1, 2)])


def _excess_in_sample(path: RidgePath, _: float) -> Floats:
    """The excess error with the sample's covariance matrix in place of the true one."""
    misses = np.array([path.at(df=df).coef for df in (1, 2)]) - TRUE_COEF
    return np.var(path.problem.Z @ misses.T, axis=0, ddof=1)


def _for_each_sample(
    compute: Callable[[RidgePath, float], Any],
    rhos: Sequence[float] = RHOS,
    fit: Callable[[Floats, Floats], RidgePath] = _path,
) -> Callable[[Samples], list]:
    return lambda data: [compute(fit(*data[rho]), rho) for rho in rhos]


def _value_question(
    compute: Callable[[RidgePath, float], Any],
    slips: dict[str, Callable[[RidgePath, float], Any]],
    rhos: Sequence[float] = RHOS,
    **about: Any,
) -> ValueQuestion:
    """A question on `compute(path, rho)` that also recognises the right work on a wrong fit."""
    wrong_fits: Any = {STANDARDISED: partial(_path, standardize=True), NOT_CENTRED: _uncentred_path}
    return ValueQuestion(
        solution=_for_each_sample(compute, rhos),
        mistakes=[
            *(slip(why, _for_each_sample(wrong, rhos)) for why, wrong in slips.items()),
            *(slip(why, _for_each_sample(compute, rhos, fit)) for why, fit in wrong_fits.items()),
        ],
        tolerance=1e-3,
        otherwise="The values differ from the right ones. Use the samples in hw.data, keep the "
        "order that the task asks for, and do not round.",
        **about,
    )


VALUES = [
    _value_question(
        lambda path, _: _profile(path),
        {
            UNSQUARED: lambda path, _: _profile(path, power=0.5),
            "The rows run backwards. Start at df = 0.05.": lambda path, _: _profile(path)[::-1],
        },
        name="profiles",
        points=10,
        hints=[
            "For one sample and one df: find the penalty, then fit. Each sample needs its own "
            "penalties.",
            "The last row of each profile is least squares, so it should be near 2 and 1.",
        ],
    ),
    _value_question(
        lambda path, _: _shares(path),
        {
            "These are the shares lost, or the order is reversed. Give the share kept, the first "
            "component first.": lambda path, _: 1 - _shares(path),
            UNSQUARED: lambda path, _: 1 / (1 + path.lam_for_df(1) / path.d),
        },
        name="shares",
        points=6,
        hints=["See section 3.3. What must the two shares of a sample add up to?"],
    ),
    _value_question(
        lambda path, _: _turning_values(path),
        {
            "These are the df at which the curves turn. Give the coefficient's values "
            "there.": lambda path, _: [DFS[k] for k, _ in _turns(_profile(path))],
        },
        rhos=RHOS[1:],
        name="turns",
        points=6,
        hints=["Draw the figure first. A turn is a peak or a trough between the two ends."],
    ),
    _value_question(
        _excess,
        {
            "You left out Σ: this is the squared distance between the slopes.": (
                lambda path, _: _excess(path, 0)
            ),
            "This includes the variance of the noise. Give only the excess over it.": (
                lambda path, rho: _excess(path, rho) + NOISE_VARIANCE
            ),
            "You estimated Σ from the sample. Use the model's, with ρ off the diagonal.": (
                _excess_in_sample
            ),
        },
        name="excess",
        points=8,
        hints=["$\\Sigma$ is the model's covariance matrix, with the true $\\rho$ of that sample."],
    ),
]

MARKED = [
    FigureQuestion(
        name="figure",
        points=10,
        rubric=[
            "4: a panel for each ρ, with both slopes against df.",
            "2: one vertical scale for all panels, with zero and the true slopes marked.",
            "2: labelled axes, and curves that can be told apart.",
            "2: titles that give ρ and say what the panel shows.",
        ],
        hints=["`plt.subplots(1, 3, sharey=True)` gives one scale, and `ax.axhline` a level."],
    ),
    TextQuestion(
        name="explanation",
        points=20,
        figure="figure",
        rubric=[
            "4: the principal directions and their variances for each ρ, and how the true slopes "
            "divide between them.",
            "3: the shape of the curves for ρ = 0, with its reason.",
            "4: for ρ = 0.9, which slope is not monotone, explained by the two components.",
            "5: the same for ρ = −0.9, and why the picture differs from that for ρ = 0.9.",
            "4: what your excess errors say about ridge here, and when it would do better.",
        ],
        hints=[
            "Write the true slopes as a multiple of $(1, 1)$ plus a multiple of $(1, -1)$.",
            "Multiply each part by its share. As df falls from 2, the second component shrinks "
            "first. What is left when it has nearly gone?",
        ],
    ),
]

ASSIGNMENT = Assignment(
    title="Homework 1: ridge and correlated inputs",
    make_data=make_data,
    questions=[*FUNCTIONS, *VALUES, *MARKED],
)
