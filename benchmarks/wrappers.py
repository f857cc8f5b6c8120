"""Forward search beside scikit-learn's and mlxtend's SequentialFeatureSelector.

Run `python benchmarks/wrappers.py`. All three get the same folds and one thread, and the run
stops if they choose different variables.
"""

from functools import partial

import numpy as np
from mlxtend.feature_selection import SequentialFeatureSelector as MlxtendSelector
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor
from threadpoolctl import threadpool_limits
from timing import best_time, compare, duration, heading

import course_utils as cu

SIZE = 10
FOLDS = KFold(5, shuffle=True, random_state=0)
PEER_OPTIONS = {"cv": FOLDS, "scoring": "neg_mean_squared_error"}
MODELS = [
    ("linear regression", LinearRegression(), 20),
    ("k-NN", KNeighborsRegressor(), 5),
    ("a tree as a black box", DecisionTreeRegressor(random_state=0), 1),
]


def ours(model, X, y):
    return list(cu.search_subsets(model, X, y, "forward", SIZE, FOLDS).subset)


def scikit_learn(model, X, y):
    selector = SequentialFeatureSelector(model, n_features_to_select=SIZE, **PEER_OPTIONS)
    return selector.fit(X, y).get_support(indices=True).tolist()


def mlxtend(model, X, y):
    return sorted(MlxtendSelector(model, SIZE, **PEER_OPTIONS).fit(X, y).k_feature_idx_)


def growth():
    """Whole searches with least squares, which the peers would take hours over."""
    print("\n| least squares, 1,000 rows | subsets tried | backward, to one | forward, to all |")
    print("| --- | --- | --- | --- |")
    for p in (30, 120, 300):
        data = cu.simulate_linear(1000, np.ones(p), rho=0.5)
        search = partial(cu.search_subsets, LinearRegression(), data.X, data.y)
        times = [best_time(partial(search, *how)) for how in [("backward", 1), ("forward", p)]]
        cells = [f"p = {p}", f"{p * (p + 1) // 2:,}", *map(duration, times)]
        print(f"| {' | '.join(cells)} |", flush=True)


def main():
    data = cu.simulate_esl()
    heading()
    for name, model, target in MODELS:
        chosen = set()

        def run(search, model=model, chosen=chosen):
            chosen.add(tuple(search(model, data.X, data.y)))

        peers = {"scikit-learn": scikit_learn, "mlxtend": mlxtend}
        times = {peer: best_time(partial(run, search)) for peer, search in peers.items()}
        own = best_time(partial(run, ours))
        if len(chosen) > 1:
            raise SystemExit(f"With {name} the searches disagree: {chosen}")
        compare(f"forward search, 10 of 31 variables, 300 rows, {name}", own, times, target)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
        growth()
