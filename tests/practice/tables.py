"""A messy table with a known truth, for the tests of this folder."""

import numpy as np
import pandas as pd

TRUTH = ["age", "income", "region"]


def shop(n=200, seed=0, gaps=True):
    """spend = 0.1 age + 0.5 income + 3 in the north - 2 in the east + noise of variance 1."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "age": rng.integers(18, 80, n),
            "income": rng.normal(20, 4, n).round(2),
            "region": rng.choice(["north", "south", "east"], n, p=[0.25, 0.5, 0.25]),
            "colour": rng.choice(["red", "blue", "green"], n),
            "noise": rng.standard_normal(n).round(3),
        }
    )
    effect = table["region"].map({"north": 3, "south": 0, "east": -2})
    spend = 0.1 * table["age"] + 0.5 * table["income"] + effect + rng.standard_normal(n)
    if gaps:
        table.loc[::40, "income"] = np.nan
        table.loc[::23, "colour"] = None
    return table, spend.round(2).rename("spend")


def outcomes(family, n=200, seed=0):
    """The shop's spending as a target of this family."""
    table, spend = shop(n, seed)
    if family == "poisson":
        return table, np.random.default_rng(seed).poisson(np.exp((spend - 10) / 4))
    labels = {"binomial": ["low", "high"], "multinomial": ["low", "mid", "high"]}.get(family)
    return table, pd.qcut(spend, len(labels), labels) if labels else spend
