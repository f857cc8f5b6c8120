"""Simulated classes whose signal lies in a feature that has yet to be made."""

import numpy as np
import pandas as pd

from ..core import check_count, generator

Labelled = tuple[pd.DataFrame, pd.Series]


def chess(n: int, *, seed: int = 0) -> Labelled:
    """A white queen and a black king on two random squares, and whether White went on to win.

    The games are made up: White wins 90 % of those in which the queen attacks the king, and 10 %
    of the rest.

    >>> chess(5)[0].columns.tolist()
    ['queen_file', 'queen_rank', 'king_file', 'king_rank']
    """
    rng = generator(seed)
    queen = rng.integers(64, size=check_count("n", n, 1))
    king = (queen + rng.integers(1, 64, size=n)) % 64
    squares = {
        "queen_file": queen % 8,
        "queen_rank": queen // 8,
        "king_file": king % 8,
        "king_rank": king // 8,
    }
    across, up = np.abs(queen % 8 - king % 8), np.abs(queen // 8 - king // 8)
    attacks = (across * up == 0) | (across == up)
    return pd.DataFrame(squares) + 1, _target(rng.random(n) < np.where(attacks, 0.9, 0.1), "won")


def visits(n: int, *, seed: int = 0) -> Labelled:
    """A row for each visit of n patients over three years, and whose condition has worsened.

    Everyone enrols at year 0, and then comes at random at a personal rate, from 2 to 40 times a
    year. In the half who have worsened, that rate is four times as high from year 2.5 on.
    """
    rng = generator(seed)
    worse = rng.random(check_count("n", n, 1)) < 0.5
    rate = np.exp(rng.uniform(np.log(2), np.log(40), n))
    usual = np.repeat(np.arange(n), rng.poisson(3 * rate))
    extra = np.repeat(np.arange(n), rng.poisson(0.5 * 3 * rate * worse))
    log = {
        "patient": np.r_[np.arange(n), usual, extra],
        "year": np.r_[np.zeros(n), rng.uniform(0, 3, len(usual)), rng.uniform(2.5, 3, len(extra))],
    }
    table = pd.DataFrame(log).sort_values(["patient", "year"], ignore_index=True)
    return table, _target(worse, "worse")


def ribbons(n: int, *, p: int = 2, seed: int = 0) -> Labelled:
    """Two long, thin classes side by side. Columns after the second are noise with sd 1.5.

    The ribbons run at 30 degrees to the first axis, with sd 2 along them and 0.25 across. Their
    centres are 1.2 apart across the ribbons, and as far along them.
    """
    rng = generator(seed)
    y = rng.integers(2, size=check_count("n", n, 1))
    along_and_across = rng.normal(0, [2, 0.25], (n, 2)) + 1.2 * (y[:, None] - 0.5)
    cos, sin = np.cos(np.pi / 6), np.sin(np.pi / 6)
    plane = along_and_across @ [[cos, sin], [-sin, cos]]
    noise = rng.normal(0, 1.5, (n, check_count("p", p, 2) - 2))
    return _inputs(np.hstack([plane, noise])), _target(y, "class")


def rings(n: int, *, seed: int = 0) -> Labelled:
    """Two classes on circles of radius 1 and 3 around one centre, with radial noise of sd 0.2."""
    rng = generator(seed)
    y = np.arange(check_count("n", n, 1)) % 2
    radius, angle = rng.normal(1 + 2 * y, 0.2), rng.uniform(0, 2 * np.pi, n)
    return _inputs((radius * [np.cos(angle), np.sin(angle)]).T), _target(y, "class")


def _inputs(values: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(values, columns=[f"x{j + 1}" for j in range(values.shape[1])])


def _target(values: np.ndarray, name: str) -> pd.Series:
    return pd.Series(values.astype(int), name=name)
