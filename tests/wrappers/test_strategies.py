"""The six searches: against scikit-learn and brute force, and on the hard cases."""

from itertools import combinations

import numpy as np
import pytest
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score

import course_utils as cu
from course_utils.datasets.wrappers import decoy_and_pair
from course_utils.wrappers.search import STRATEGIES
from tests.cases import base, mixed, wide

FOLDS = KFold(4, shuffle=True, random_state=0)
MSE = {"cv": FOLDS, "scoring": "neg_mean_squared_error"}
each_strategy = pytest.mark.parametrize("strategy", STRATEGIES)


def search(*args, **options):
    return cu.search_subsets(LinearRegression(), *args, **options)


@pytest.mark.parametrize("direction", ["forward", "backward"])
@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.slow
def test_greedy_searches_choose_as_scikit_learn_does(direction, seed):
    X, y = mixed(seed)
    peer = SequentialFeatureSelector(
        LinearRegression(), n_features_to_select=4, direction=direction, **MSE
    )
    assert search(X, y, direction, 4, FOLDS).selected == list(
        peer.fit(X, y).get_feature_names_out()
    )


def test_exhaustive_search_equals_brute_force():
    X, y = mixed(2)
    errors = {
        pair: -cross_val_score(LinearRegression(), X[:, pair], y, **MSE).mean()
        for pair in combinations(range(8), 2)
    }
    found = search(X, y, "exhaustive", 2, FOLDS)
    assert found.subset == min(errors, key=errors.get)
    assert np.allclose(found.history["error"], list(errors.values()))


@pytest.mark.parametrize("size", [3, None])
def test_floating_search_drops_the_decoy_that_forward_search_keeps(size):
    X, y = decoy_and_pair()
    X, y = X[["a", "b", "c", "decoy", "noise0"]], y - 3 * (X["after"] - X["before"])
    assert "decoy" in search(X, y, "forward", 3).selected
    route = search(X, y, "floating", size).route["subset"].tolist()
    assert route.index(("a", "b", "c")) == route.index(("a", "b", "c", "decoy")) + 1
    assert search(X, y, "floating", 3).selected == ["a", "b", "c"]


@pytest.mark.parametrize("strategy", ["annealing", "genetic"])
@pytest.mark.slow
def test_random_searches_mostly_find_the_best_of_4368_subsets_in_300_tries(strategy):
    X, y = decoy_and_pair()
    best = search(X, y, "exhaustive", 5).selected
    runs = [search(X, y, strategy, 5, budget=300, seed=seed) for seed in range(6)]
    assert sum(run.selected == best for run in runs) >= 3  # blind draws find it 7 % of the time
    assert len({tuple(run.history["subset"]) for run in runs}) == 6


def test_annealing_also_moves_uphill_but_less_as_it_cools():
    rises = np.diff(search(*decoy_and_pair(), "annealing", budget=300).route["error"])
    early, late = np.array_split(rises, 2)
    assert early.max() > late.max() > 0


@each_strategy
@pytest.mark.parametrize(("size", "max_size"), [(None, None), (3, None), (None, 2), (1, None)])
def test_the_choice_is_the_best_allowed_subset_tried_and_none_is_tried_twice(
    strategy, size, max_size
):
    found = search(*mixed(3), strategy, size, max_size=max_size, force="x6", budget=60)
    tried = found.history
    assert tried["subset"].is_unique and len(tried) <= 60
    assert all("x6" in subset for subset in tried["subset"])
    allowed = tried[tried["size"].between(size or 0, size or max_size or 8)]
    best = allowed.loc[allowed["error"].idxmin()]
    assert (tuple(found.selected), found.error) == (best["subset"], best["error"])


@each_strategy
def test_a_budget_is_spent_exactly_and_reported(strategy):
    found = search(*decoy_and_pair(), strategy, budget=25)
    assert len(found.history) == 25 and found.out_of_budget and "budget" in repr(found)
    assert not search(*base(), strategy, budget=40).out_of_budget


def test_patience_carries_a_forward_search_across_a_useless_step():
    normal = np.random.default_rng(0).standard_normal
    level, y = normal((2, 60))
    X = np.c_[100 * level, 100 * level + y]
    assert search(X, y, patience=1).selected == []
    assert search(X, y).selected == ["x0", "x1"]


@each_strategy
def test_nothing_is_dropped_when_all_are_needed(strategy):
    X, y = base()
    assert search(X[:, :3], y, strategy).selected == ["x0", "x1", "x2"]


@each_strategy
def test_a_constant_column_and_a_copy_are_left_out(strategy):
    X, y = base()
    found = search(np.c_[X[:, :2], np.ones(100), X[:, 0]], y, strategy)
    assert found.selected == ["x0", "x1"]


@pytest.mark.parametrize("strategy", ["exhaustive", "forward", "backward", "floating"])
def test_an_exact_fit_takes_no_further_variables_for_their_rounding_errors(strategy):
    X, _ = base()
    assert search(X, X[:, 1] - X[:, 3], strategy).selected == ["x1", "x3"]


def test_sorted_rows_do_not_spoil_the_default_folds():
    X, y = base()
    order = np.argsort(y)
    assert 1 - search(X[order], y[order]).error / y.var() == pytest.approx(0.92, abs=0.015)


@pytest.mark.parametrize("change", [lambda X: X + 1e9, lambda X: X * 1e-8, lambda X: X[:, ::-1]])
def test_offsets_units_and_column_order_change_no_error(change):
    X, y = base()
    errors = [np.sort(search(A, y, "exhaustive").history["error"]) for A in (X, change(X))]
    assert np.allclose(*errors, rtol=1e-5)


def test_with_more_columns_than_rows_forward_works_and_backward_points_to_it():
    assert {"x0", "x1"} <= set(search(*wide(), size=3).selected)
    with pytest.raises(ValueError, match="strategy='forward'"):
        search(*wide(), "backward")


def test_a_huge_exhaustive_search_is_refused_with_the_limit_and_a_way_out():
    with pytest.raises(ValueError, match="1,048,576 subsets.*max_size"):
        search(*wide(), "exhaustive")
    assert len(search(*wide(), "exhaustive", max_size=1).history) == 51


def test_an_exhaustive_search_of_hours_is_refused():
    X, y = base()
    with pytest.raises(ValueError, match="hours.*budget=1048576"):
        search(np.tile(X, 4), y, "exhaustive", folds="loo", scoring="neg_mean_absolute_error")
