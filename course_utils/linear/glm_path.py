"""The penalised paths for classes and counts, and with offsets, forced variables or groups."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..arrays import Data, Floats, Indices
from ..core import (
    Splits,
    check_count,
    check_penalties,
    check_range,
    listing,
    number,
    read_variables,
)
from .equations import degrees_of_freedom
from .following import follow
from .glm import GLM
from .glm_fit import GLMFit, linear_predictor
from .path import Path
from .penalties import Charges, ElasticNet
from .threads import one_thread

if TYPE_CHECKING:
    from matplotlib.axes import Axes

OPTIONS = ["offset", "force", "penalty_factors", "groups", "max_size", "n_lams"]
TAKES = ["lams", "family", "weights", "offset", "force"]  # what callers in folds may set


def needs_newton(family: str, options: Mapping[str, Any]) -> bool:
    """Whether these options go beyond weighted least squares with one penalty for all columns."""
    if unknown := set(options).difference(OPTIONS, ["folds"]):
        raise TypeError(f"There is no option {listing(unknown)}. Did you mean {listing(OPTIONS)}?")
    return family != "gaussian" or any(value is not None for value in options.values())


@one_thread()
def glm_path(
    method: str,
    X: Data,
    y: Data,
    lams: Data,
    standardize: bool,
    family: str,
    weights: Data,
    *,
    l2_ratio: float | None = 0.0,
    gamma: float = 1.0,
    offset: Data = None,
    force: Any = None,
    penalty_factors: Any = None,
    groups: Any = None,
    max_size: int | None = None,
    n_lams: int | None = None,
    folds: Splits | None = None,
) -> Any:
    """Minimise deviance + lam * sum(l2_ratio * b^2 + (1 - l2_ratio) * |b|), by `newton`.

    `folds` is for cross_validate: they are solved along with the fit to all rows, which is quicker.
    """
    model = GLM.prepare(X, y, family, weights, offset)
    variables = read_variables(model.problem.names, groups, force)
    if l2_ratio is None:
        sd = np.sqrt(model.y[0] ** 2 @ model.weights[0] / model.totals[0])
        l2_ratio = 1 / (1 + (float(sd) or 1.0)) if family == "gaussian" else 0.5
    l2_ratio = check_range("l2_ratio", l2_ratio, 0, 1)
    most = np.inf if max_size is None else check_count("max_size", max_size, len(variables.forced))
    grid = most, 100 if n_lams is None else check_count("n_lams", n_lams, 2)
    charges = Charges(variables, variables.factors(penalty_factors), l2_ratio, standardize, *grid)
    return _solve(method, model, charges, gamma, lams, folds)


def _solve(
    method: str, model: GLM, charges: Charges, gamma: float, lams: Data, folds: Splits | None = None
) -> "GLMPath":
    lams, batch = None if lams is None else check_penalties(lams), model
    if folds is not None and len(folds) <= _batch_size(model):
        batch = model.with_folds([train for train, _ in folds])
        batch = batch if _keeps_digits(batch) else model
    too_large = charges.too_large if charges.max_size < np.inf else None
    found = follow(batch, charges.penalty(batch), lams, gamma, too_large, charges.n_lams)
    if found.stopped and lams is not None and gamma == 1:
        warnings.warn(f"The path ends early. {found.stopped}", stacklevel=5)
    b = found.b[:, 0].copy()
    beta = b[..., 1:] if len(model.y) > 1 else b[:, 0, 1:]
    in_folds = None if batch is model else (folds, found.b[:, 1:])
    own: dict[str, Any] = {
        "model": model,
        "charges": charges,
        "gamma": gamma,
        "b": b,
        "in_folds": in_folds,
    }
    return GLMPath(method, model.problem, beta, lam=found.lams, stopped=found.stopped, **own)


def _batch_size(model: GLM) -> int:
    """How many folds to solve together, within a few hundred megabytes."""
    columns, rows = len(model.y) * len(model.A), model.y.size
    return int(np.clip(4e7 // (100 * columns + 5 * rows + 2 * min(columns, rows) ** 2), 1, 25))


def _keeps_digits(batch: GLM) -> bool:
    """False if a held-out outlier has set a column's scale, and so flattened it in some fold."""
    return not np.any((batch.sd > 0) & (batch.sd < 1e-2))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class GLMPath(Path):
    """A Path with a `family`, its `deviance` and, if it ended early, the reason in `stopped`.

    In the multinomial family `coef` is steps x classes x p, and `intercept` steps x classes.
    """

    lam: Floats
    model: GLM
    charges: Charges
    gamma: float
    b: Floats
    stopped: str | None
    in_folds: tuple[Splits | None, Floats] | None

    against = "lam"

    @property
    def family(self) -> str:
        """The name of the family."""
        return self.model.family.name

    @property
    def classes(self) -> pd.Index | None:
        """The sorted classes of y, if it has any."""
        return self.model.classes

    @property
    def l2_ratio(self) -> float:
        """The share of the penalty that is ridge."""
        return self.charges.l2_ratio

    @property
    def selects(self) -> bool:
        """Whether the penalty has a lasso part."""
        return self.l2_ratio < 1

    @property
    def notes(self) -> list[str]:
        """What is printed under the table."""
        return [f"The path ends early. {self.stopped}"] if self.stopped else []

    @cached_property
    def coef(self) -> Floats:
        """The coefficients in the units of X."""
        return self.beta / self.problem.scale

    @cached_property
    def intercept(self) -> Floats:
        """The intercept at each step."""
        return self.model.in_original_units(self.b)[1].reshape(self.beta.shape[:-1])

    @cached_property
    def rss(self) -> Floats:
        """The deviance, which is the RSS in the Gaussian family."""
        return np.array([self.model.deviance(b) for b in self.b])

    @cached_property
    def null_deviance(self) -> float:
        """The deviance with the intercept and the offset alone."""
        nothing = replace(self.charges, factors=np.full(len(self.charges.factors), np.inf))
        return float(_solve(self.method, self.model, nothing, 1, None).deviance[0])

    @property
    def size(self) -> Indices:
        """The number of variables in use at each step. A group counts once."""
        owner = self.charges.variables.owner
        return np.array([len(np.unique(owner[used])) for used in self.in_use])

    @cached_property
    def df(self) -> Floats:
        """The effective number of coefficients at each step, without the intercept."""
        return np.array([self._df(step) for step in range(len(self))])

    def __getitem__(self, step: int) -> GLMFit:
        l2_ratio = self.l2_ratio if self.method == "elastic net" else None
        about = self._df(step), float(self.lam[step]), l2_ratio
        return GLMFit.of(self.method, self.model, self.b[step], *about)

    @one_thread()
    def with_lams(self, lams: Data) -> "GLMPath":
        """The same method on the same data at other penalties."""
        return _solve(self.method, self.model, self.charges, self.gamma, check_penalties(lams))

    def linear_predictor(self, X: Data, offset: Data = None) -> Floats:
        """eta, as rows x steps or, in the multinomial family, rows x steps x classes."""
        return self._by_row(self._eta(X, offset))

    def predict(self, X: Data, offset: Data = None) -> Floats:
        """The mean of y, in the same shape. For two classes, the probability of the second."""
        return self._by_row(self.model.family.mean(self._eta(X, offset)))

    @one_thread()
    def can_solve(self, splits: Splits) -> bool:
        """Whether `held_out_predictions` is accurate for these folds."""
        if self.in_folds is not None and self.in_folds[0] is splits:
            return True
        return all(_keeps_digits(batch) for batch in self._batches(splits))

    def held_out_predictions(self, splits: Splits) -> Iterator[Floats]:
        """For each fold, the `linear_predictor` of its held-out rows when fitted to the others."""
        model = self.model
        with one_thread():
            for b, test in zip(self._fold_fits(splits), splits.held_out, strict=True):
                used = np.flatnonzero(b.any(axis=(0, 1)))
                eta = np.tensordot(b.take(used, -1), model.A.take(test, 1)[used], 1)
                eta += model.level[:, None]
                yield self._by_row(eta if (o := model.given_offset) is None else eta + o[:, test])

    def to_frame(self) -> pd.DataFrame:
        """A row for each step: its lam, df, deviance, intercept and coefficients."""
        left = pd.DataFrame({"lam": self.lam, "df": self.df, "deviance": self.deviance})
        names = ["intercept", *self.names]
        if self.beta.ndim == 3:
            names = [f"{label}: {name}" for label in self.classes for name in names]  # type: ignore[union-attr]
        values = np.concatenate([self.intercept[..., None], self.coef], axis=-1)
        right = pd.DataFrame(values.reshape(len(self), -1), columns=names)
        return pd.concat([left, right], axis=1).rename_axis("step")

    def plot(self, against: str | None = None, *, of: Any = None, **options: Any) -> "Axes":
        """As for any path. In the multinomial family, `of` chooses one class."""
        if of is None or self.beta.ndim == 2 or self.classes is None:
            return super().plot(against, **options)
        from ..plots.paths import plot_path

        if of not in self.classes:
            raise ValueError(f"of must be one of the classes {listing(self.classes)}, not {of!r}.")
        options.setdefault("title", f"Coefficients of class {of} along the {self.method} path")
        one = replace(self, beta=self.beta[:, self.classes.get_loc(of)])
        return plot_path(one, against, **options)

    @cached_property
    def _penalty(self) -> ElasticNet:
        return self.charges.penalty(self.model)

    @one_thread()
    def _df(self, step: int) -> float:
        lam = float(self.lam[step]) if self.gamma == 1 else 0.0
        return degrees_of_freedom(self.model, self._penalty, lam, self.b[step][None])

    def _eta(self, X: Data, offset: Data) -> Floats:
        coef, intercept = self.model.in_original_units(self.b)
        needed = self.model.given_offset is not None
        return linear_predictor(X, self.names, coef, intercept, offset, needed, self.classes)

    def _by_row(self, values: Floats) -> Floats:
        return values.transpose(2, 0, 1) if len(self.model.y) > 1 else values[:, 0].T

    def _batches(self, splits: Splits) -> Iterator[GLM]:
        for start in range(0, len(splits), size := _batch_size(self.model)):
            folds = range(start, min(start + size, len(splits)))
            yield self.model.with_folds([splits[fold][0] for fold in folds])

    def _fold_fits(self, splits: Splits) -> Iterator[Floats]:
        if self.in_folds is not None and self.in_folds[0] is splits:
            yield from self.in_folds[1].swapaxes(0, 1)
            return
        for batch in self._batches(splits):
            found = follow(batch, self.charges.penalty(batch), self.lam, self.gamma)
            if len(found.lams) < len(self):
                raise ValueError(f"In a fold: {found.stopped}")
            yield from found.b[:, 1:].swapaxes(0, 1)

    def _at_df(self, df: float) -> GLMFit:
        return self._last_within("df", df)

    def _at_size(self, size: int) -> GLMFit:
        if not self.selects:
            raise ValueError("Ridge keeps every variable, so it has no size. Use .at(df=...).")
        return self._last_within("size", size)

    def _last_within(self, measure: str, limit: float) -> GLMFit:
        """The last fit whose df or size is at most the limit, looked for between the steps too."""
        values = getattr(self, measure)
        if not values.min() <= limit <= np.ceil(values.max()):
            raise ValueError(
                f"No step of this {self.method} path has {measure} = {limit:g}. Its steps run from "
                f"{values.min():g} to {values.max():g}; .to_frame() lists them."
            )
        path = self
        for _ in range(8):
            step = int(np.flatnonzero(getattr(path, measure) <= limit)[-1])
            if step == len(path) - 1 or getattr(path, measure)[step] == limit:
                break
            finer = self.with_lams(np.linspace(path.lam[step], path.lam[step + 1], 9))
            if getattr(finer, measure).min() > limit:  # only rounding had kept it within
                break
            path = finer
        else:
            step = int(np.flatnonzero(getattr(path, measure) <= limit)[-1])
        return path[step]

    def _heading(self) -> str:
        mix = f", l2_ratio = {number(self.l2_ratio)}" if self.method == "elastic net" else ""
        return f"{self.family} {super()._heading()}{mix}"
