import itertools
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import hadamard

import course_utils as cu
from course_utils.linear import branches, largest_feasible_size
from tests.cases import base, mixed, reference, wide

SEARCHES = {
    "best": cu.best_subset,
    "forward": cu.forward_stepwise,
    "backward": cu.backward_stepwise,
}
each_search = pytest.mark.parametrize("search", SEARCHES.values())
KINDS = ["plain", "copies", "collinear", "nearly", "binary", "wide", "exact", "powers"]


def design(kind, seed):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((6 if kind == "wide" else 25, 8)) @ rng.standard_normal((8, 8))
    if kind == "copies":
        X[:, 1], X[:, 4], X[:, 6] = 3 - 2 * X[:, 5], 7, X[:, 0]
    elif kind == "collinear":
        X[:, 2], X[:, 7] = X[:, 0] + X[:, 1], X[:, 3] - X[:, 4] + X[:, 0]
    elif kind == "nearly":
        X[:, 3] = X[:, 0] + 1e-6 * X[:, 3]
    elif kind == "binary":
        X = rng.integers(0, 2, (10, 8)).astype(float)
    elif kind == "powers":
        X = rng.uniform(0, 1, (25, 1)) ** np.arange(1, 9)
    if kind == "exact":
        return X, X[:, :3] @ [1, -2, 3]
    return X, X @ rng.standard_normal(8) + 2 * rng.standard_normal(len(X))


def refit(X, y, columns):
    A, y = X[:, columns] - X[:, columns].mean(axis=0), y - y.mean()
    return np.sum((y - A @ np.linalg.lstsq(A, y, rcond=1e-11)[0]) ** 2)


def brute_force(X, y, groups, forced=()):
    labels = sorted(set(groups))
    return {
        frozenset(map(str, subset)): refit(X, y, np.isin(groups, subset))
        for k in range(len(labels) + 1)
        for subset in itertools.combinations(labels, k)
        if set(forced) <= set(subset)
    }


def least_by_size(rss, sizes):
    return [min(value for subset, value in rss.items() if len(subset) == k) for k in sizes]


@pytest.mark.parametrize("method", SEARCHES)
@pytest.mark.parametrize("data", ["prostate", "diabetes"])
def test_subsets_and_rss_match_leaps(data, method):
    path = SEARCHES[method](*getattr(cu, f"load_{data}")())
    rows = reference(f"{data}_subsets")[method]["by_size"]
    assert [fit.selected for fit in path] == [row["subset"] for row in rows]
    assert path.rss == pytest.approx([row["rss"] for row in rows], rel=1e-10)
    assert [fit.rss for fit in path] == pytest.approx(path.rss, rel=1e-10)


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_every_search_agrees_with_refitting_every_subset(kind, grouped, seed):
    X, y = design(kind, seed)
    groups = np.random.default_rng(seed).integers(0, 6, 8) if grouped else np.arange(8)
    forced = [groups[seed]] if seed % 2 else []
    options = {"groups": groups, "force": forced}
    rss = brute_force(X, y, groups, forced)

    def close(values):
        return pytest.approx(values, rel=1e-7, abs=1e-12 * np.var(y))

    table = cu.all_subsets(X, y, **options)
    assert len(table) == len(rss)
    assert table["rss"].tolist() == close([rss[frozenset(v)] for v in table["variables"]])

    for max_size in (None, 1, 2, 3, 4):
        best = cu.best_subset(X, y, max_size, **options)
        assert best.rss == close(least_by_size(rss, best.size))
        assert best.rss == close([rss[frozenset(subset)] for subset in best.subsets])
        assert best.size.tolist() == list(range(len(forced), len(forced) + len(best)))
        assert best.size[-1] == max_size or best.rss[-1] == close(min(rss.values()))

    forward = cu.forward_stepwise(X, y, **options)
    assert forward.rss[-1] == close(min(rss.values()))
    for before, value in zip(map(set, forward.subsets), forward.rss[1:], strict=False):
        larger = {subset: rss[subset] for subset in rss if subset > before}
        assert [value] == close(least_by_size(larger, [len(before) + 1]))

    if kind != "wide":
        backward = cu.backward_stepwise(X, y, **options)
        assert backward.rss[-1] == close(min(rss.values()))
        for before, value in zip(map(set, backward.subsets[1:]), backward.rss, strict=False):
            smaller = {subset: rss[subset] for subset in rss if subset < before}
            assert [value] == close(least_by_size(smaller, [len(before) - 1]))


@pytest.mark.parametrize("seed", range(6))
def test_the_search_stays_exact_when_its_batches_are_tiny(seed, monkeypatch):
    monkeypatch.setattr(branches, "BATCH", 300)
    monkeypatch.setattr(branches, "FORECAST_AFTER", 2000)
    monkeypatch.setattr(branches, "PAIRS_AT_ONCE", 1)
    rng = np.random.default_rng(seed)
    X, y = rng.standard_normal((30, 14)) @ rng.standard_normal((14, 14)), rng.standard_normal(30)
    if seed % 2:
        X[:, 0] = X[:, 1] - X[:, 2]
    least = cu.all_subsets(X, y).groupby("size")["rss"].min().to_numpy()
    assert cu.best_subset(X, y).rss == pytest.approx(least[: 15 - seed % 2])
    assert cu.best_subset(X, y, 4).rss == pytest.approx(least[:5])


def test_a_pair_of_near_copies_whose_difference_is_the_signal_is_found():
    X, _ = wide()
    y = X[:, 40].copy()
    X[:, 40] = X[:, 7] + 1e-7 * y
    assert cu.best_subset(X, y, 2).subsets[2] == ["x7", "x40"]


def test_best_subset_of_wide_data_matches_brute_force():
    X, y = wide()
    X, y = X[:10, :22], y[:10]
    least = [
        min(refit(X, y, list(c)) for c in itertools.combinations(range(22), k)) for k in (2, 3)
    ]
    assert cu.best_subset(X, y, max_size=3).rss[2:] == pytest.approx(least)


def test_forward_selection_of_wide_data_ends_at_an_exact_fit():
    path = cu.forward_stepwise(*wide(), max_size=40)
    assert path.size[-1] == 19 and path[-1].rss < 1e-15 and np.abs(path.coef).max() < 100
    with pytest.raises(ValueError, match="forward_stepwise"):
        cu.backward_stepwise(*wide())


@each_search
def test_order_shifts_and_units_change_nothing(search):
    X, y = mixed(3)
    rng = np.random.default_rng(0)
    rows, columns, units = rng.permutation(40), rng.permutation(8), 10.0 ** np.arange(-8, 8, 2)
    other = search(((X + 100) * units)[rows][:, columns], 1e-8 * (y[rows] + 5))
    assert np.allclose(1e8 * other.coef * units[columns], search(X, y).coef[:, columns])


@each_search
def test_a_large_offset_neither_hides_a_column_nor_invents_one(search):
    X, y = base()
    path = search(np.column_stack([X, X[:, 0] + X[:, 1]]) + 1e9, y)
    assert path.size[-1] == 5
    assert 1 - path.rss[-1] / path.rss[0] == pytest.approx(0.93017, abs=1e-5)


@each_search
def test_constants_and_copies_are_never_chosen(search):
    X, y = base()
    path = search(np.column_stack([X, np.full(100, 0.1), X[:, :2]]), y)
    assert np.allclose(path.coef, np.pad(search(X, y).coef, [(0, 0), (0, 3)]))
    assert search(np.ones((5, 2)), np.arange(5)).rss == pytest.approx([10])
    assert not search(X, np.ones(100)).coef.any()


@each_search
def test_dummies_enter_together_and_count_as_one(search):
    X, y = cu.load_penguins()
    table = X.assign(species=y).dropna()
    y, X = table.pop("body_mass_g"), pd.get_dummies(table, prefix_sep="=")
    groups = [name.split("=")[0] for name in X]
    path = search(X, y, 3, groups=groups, force="species")
    assert path.size.tolist() == [1, 2, 3] and path.df[0] == 2
    means = y.groupby(table["species"]).transform("mean")
    assert np.allclose(path.at(size=1).predict(X[X.columns[::-1]]), means)
    by_name = dict(reversed(list(zip(X, groups, strict=True))))
    assert search(X, y, 3, groups=by_name, force=["species=Gentoo"]).subsets == path.subsets


@each_search
def test_cross_validation_repeats_the_search_in_each_fold(search):
    X, y = mixed(2)
    held = np.arange(40) % 2 == 0
    cv = cu.cross_validate(search, X, y, folds=held, force=["x3"], max_size=3)
    columns = search(X[~held], y[~held], force=["x3"]).at(size=3).coef.to_numpy() != 0
    A = np.column_stack([np.ones(40), X[:, columns]])
    residual = y[held] - A[held] @ np.linalg.lstsq(A[~held], y[~held])[0]
    assert cv.errors[1, 2] == pytest.approx(np.mean(residual**2))


@each_search
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_size": -1}, "max_size"),
        ({"max_size": 2.5}, "whole number"),
        ({"force": ["x0", "x1"], "max_size": 1}, "forced variables"),
        ({"force": ["age"]}, "'age'"),
        ({"groups": [0, 1]}, "each of the 5 columns"),
        ({"groups": [0, 0, 1, None, 2]}, "missing"),
    ],
)
def test_bad_options_are_named(search, options, message):
    with pytest.raises(ValueError, match=message):
        search(*base(), **options)


def test_too_large_a_search_is_refused_with_the_size_that_would_do():
    X, y = cu.load_gasoline()
    assert largest_feasible_size(*X.shape) == 3  # C(401, 4) is just over a billion
    with pytest.raises(ValueError, match="max_size=3"):
        cu.best_subset(X, y)
    with pytest.raises(ValueError, match="best_subset"):
        cu.all_subsets(X, y)


@pytest.mark.slow
def test_data_on_which_bounds_fail_are_refused():
    X = hadamard(64)[:, 1:49]  # all subsets of one size have the same RSS
    with pytest.raises(ValueError, match="bounds rule out too few"):
        cu.best_subset(X, X.sum(axis=1))


@pytest.mark.slow
def test_forty_variables_need_little_memory():
    data = cu.simulate_esl(p=40)
    tracemalloc.start()
    best = cu.best_subset(data.X, data.y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200e6
    assert np.any(best.rss < cu.forward_stepwise(data.X, data.y).rss - 1e-6)


@each_search
def test_nothing_is_dropped_when_every_variable_is_needed(search):
    X, y = base()
    assert cu.cross_validate(search, X[:, :3], y).one_se.selected == ["x0", "x1", "x2"]
