"""Projection pursuit: the directions in which the data look least normal."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Data, Floats
from ..core import check_count, check_numbers, generator
from ..linear.svd import thin_svd
from ..linear.threads import one_thread
from ..progress import progress
from .features import Projection, check_size, numbered, prepare, signs

NORMAL_LOG_COSH = 0.374567207491438  # the mean of log cosh(s) for standard normal s


@dataclass(frozen=True, eq=False, repr=False)
class Pursuit(Projection):
    """A Projection whose features are uncorrelated and have variance 1 (divisor n).

    `departures` is each feature's mean of log cosh, less that of a normal variable. It is
    positive for two clusters or a flat distribution, and negative for heavy tails.
    """

    departures: Floats

    def to_frame(self) -> pd.DataFrame:
        """How far each feature is from normal."""
        return pd.DataFrame({"departure": self.departures}, index=self.feature_names)


@one_thread()
def projection_pursuit(X: Data, size: int = 1, *, starts: int = 20, seed: int = 0) -> Pursuit:
    """Find features s of variance 1 that maximise |mean(log cosh s) - its value for a normal s|.

    Each is uncorrelated with those before it. The criterion has local maxima, so the search for
    each begins from `starts` random directions; with many columns, more may find a better one.

    >>> rng = np.random.default_rng(0)
    >>> X = np.column_stack([rng.normal(0, 9, 500), rng.choice([-1, 1], 500)])
    >>> np.abs(projection_pursuit(X).directions).round(1).tolist()
    [[0.0], [1.0]]
    """
    data = prepare(*check_numbers(X), standardize=True)
    n, rng = len(data.Z), generator(seed)
    starts = check_count("starts", starts, 1, 1000)
    U, d, V = thin_svd(data.Z, data.offset)
    if len(d) >= (rows := data.effective_rows(len(d))) - 1:
        raise ValueError(
            f"X has too many columns for its {rows} rows: some direction shows any pattern at all. "
            "Reduce X with pca first."
        )
    size = check_size(check_count("size", size, 1), len(d), f"the centred X has rank {len(d)}")

    # Whitened, the data have variance 1 along every direction, and only their shape is left.
    orientation = signs(V)
    white, V = U * (np.sqrt(n) * orientation), V * orientation
    W = np.zeros((len(d), 0))
    for _ in progress(range(size), "Pursuing"):
        free = np.eye(len(d)) - W @ W.T  # removes the directions already found
        start = _most_promising(white, free, rng.standard_normal((len(d), starts)))
        W = np.column_stack([W, _climb(white, free, start)])

    whiten = V * (np.sqrt(n) / d)
    W *= signs(whiten @ W)
    return Pursuit(
        "projection pursuit",
        data.names,
        numbered("pp", size),
        data.mean,
        directions=whiten @ W / data.scale[:, None],
        patterns=W.T @ (V * (d / np.sqrt(n))).T * data.scale,
        departures=departure(W.T @ white.T),
    )


def departure(scores: Floats) -> Floats:
    """The mean of log cosh along the last axis, less its value for a standard normal variable."""
    size = np.abs(scores)
    log_twice_cosh = size + np.log(1 + np.exp(-2 * size))  # cosh itself could overflow
    return log_twice_cosh.mean(axis=-1) - np.log(2) - NORMAL_LOG_COSH


def _most_promising(white: Floats, free: Floats, W: Floats) -> Floats:
    """Move every column of W by a few of FastICA's approximate Newton steps; return the best."""
    rough = white.T.astype(np.float32)  # enough to choose a start, and several times faster
    W = _unit(free @ W)
    for _ in range(12):
        slope = np.tanh(W.T.astype(np.float32) @ rough)
        curvature = len(white) - np.einsum("ij,ij->i", slope, slope)
        W = _unit(free @ (rough @ slope.T - W * curvature))
    return W[:, np.argmax(np.abs(departure(W.T.astype(np.float32) @ rough)))]


def _climb(white: Floats, free: Floats, start: Floats) -> Floats:
    """The top of the hill on which `start` lies. Newton's steps alone can circle for ever."""
    from scipy.optimize import minimize

    side = np.sign(departure(white @ start))

    def loss_and_gradient(v: Floats) -> tuple[float, Floats]:
        w = _unit(free @ v)
        scores = white @ w
        pull = free @ (np.tanh(scores) @ white) / len(white)
        gradient = (pull - (pull @ w) * w) / np.linalg.norm(free @ v)
        return float(-side * departure(scores)), -side * gradient

    options = {"ftol": 0, "gtol": 1e-8}
    top = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options)
    if np.abs(top.jac).max() > 1e-5:
        raise ValueError("The search did not settle. Try another seed, or reduce X with pca first.")
    return _unit(free @ top.x)


def _unit(W: Floats) -> Floats:
    return W / np.linalg.norm(W, axis=0)
