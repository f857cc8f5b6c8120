"""The simulated problem of lesson 9."""

import pandas as pd

from ..core import generator

TRUE_VARIABLES = ["a", "b", "c", "before", "after"]


def decoy_and_pair(seed: int = 0) -> tuple[pd.DataFrame, pd.Series]:
    """200 rows of y = a + b + c + 3 (after - before) + noise, with two traps for a search.

    `decoy` is a noisy copy of a + b + c: the best variable alone, and useless beside those three.
    `before` and `after` are so alike that each says little without the other. Ten more columns
    are noise.

    >>> X, y = decoy_and_pair()
    >>> X.shape
    (200, 16)
    """
    normal = generator(seed).standard_normal
    a, b, c, level, change, blur, noise = normal((7, 200))
    before, after = level - change / 8, level + change / 8
    columns = {"a": a, "b": b, "c": c, "before": before, "after": after, "decoy": a + b + c + blur}
    X = pd.DataFrame(columns | {f"noise{j}": normal(200) for j in range(10)})
    return X, pd.Series(a + b + c + 3 * (after - before) + noise, name="y")
