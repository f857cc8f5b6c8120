from collections import Counter

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import mutual_info_score
from sklearn.metrics.cluster import contingency_matrix, expected_mutual_information

import course_utils as cu
from course_utils.datasets.redundancy_pitfalls import motors, xor
from tests.cases import base

each_filter = pytest.mark.parametrize("method", [cu.mrmr, cu.relieff])


def classified():
    X, y = base()
    return pd.DataFrame(X).add_prefix("x"), y > 0


def mixed_table(seed):
    """Numbers, tied numbers and text, against three classes of which one is very small."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat([0, 1, 2], [30, 15, 3]))
    X = pd.DataFrame({"size": y + rng.standard_normal(48), "count": rng.integers(0, 3, 48) + y})
    X["flag"] = rng.random(48) < 0.5
    X["colour"] = np.array(list("rgbk"))[(y + rng.integers(0, 2, 48)) % 4]
    return X, y


def information(a, b):
    chance = expected_mutual_information(contingency_matrix(a, b), len(a))
    return mutual_info_score(a, b) - chance


def relieff_row_by_row(X, y, k):
    differences = np.dstack(
        [
            np.not_equal.outer(v, v) if name == "colour" else abs(v[:, None] - v) / np.ptp(v)
            for name in X
            for v in [X[name].to_numpy(dtype=object if name == "colour" else float)]
        ]
    )
    score = 0
    for i, row in enumerate(differences):
        for c in np.unique(y):
            rivals = row[(y == c) & (np.arange(len(y)) != i)]
            distance = rivals.sum(axis=1).round(10).tolist()
            places, tied = Counter(sorted(distance)[:k]), Counter(distance)
            mean = np.average(rivals, axis=0, weights=[places[d] / tied[d] for d in distance])
            score += -mean if c == y[i] else mean * np.sum(y == c) / np.sum(y != y[i])
    return pd.Series(score / len(y), X.columns)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("numeric_target", [False, True])
@pytest.mark.slow
def test_each_mrmr_step_takes_the_best_by_scikit_learns_information(seed, numeric_target):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.standard_normal((120, 6)) @ rng.standard_normal((6, 6))).add_prefix("x")
    y = X["x0"] + X["x1"] + rng.standard_normal(120)
    binned, classes = X.apply(pd.qcut, q=4, labels=False), pd.qcut(y, 4, labels=False)
    X["text"] = binned["text"] = rng.choice(list("abcdefg"), 120)
    found = cu.mrmr(X, y if numeric_target else classes, bins=4)
    assert len(found) == 7
    for k, (name, row) in enumerate(found.iterrows()):
        rest, before = binned[found.index[k:]], found.index[:k]
        relevance = rest.apply(information, args=(classes,))
        redundancy = sum(rest.apply(information, args=(binned[s],)) for s in before) / max(k, 1)
        score = relevance - redundancy
        assert_allclose(
            row, [score.max(), relevance[name], relevance[name] - score[name]], atol=1e-9
        )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("k", [1, 5, 100])
@pytest.mark.parametrize("columns", [slice(None), slice(1, None), slice(3, None)])
def test_relieff_follows_its_definition_also_with_ties_and_small_classes(seed, k, columns):
    X, y = mixed_table(seed)
    X = X.iloc[:, columns]
    found = cu.relieff(X, y, neighbours=k)["score"]
    assert_allclose(found[X.columns], relieff_row_by_row(X, y, k), atol=1e-12)
    assert found.round(9).is_monotonic_decreasing


def test_relieff_follows_its_definition_across_blocks_of_rows():
    X, y = motors(400)
    expected = relieff_row_by_row(X, y.to_numpy(), 10)
    assert_allclose(cu.relieff(X, y)["score"][X.columns], expected, atol=1e-12)


def test_relieff_on_iris_gives_the_weights_in_matlabs_manual():
    """mathworks.com/help/stats/relieff.html, with 10 neighbours."""
    X, y = cu.load_iris()
    found = cu.relieff(X, y)["score"][X.columns]
    assert_allclose(found, [0.1399, 0.1226, 0.3590, 0.3754], atol=5e-5)


def test_a_sample_of_rows_estimates_the_full_scores_and_repeats():
    X, y = xor(1000, noise=3)
    full, sampled = cu.relieff(X, y)["score"], cu.relieff(X, y, rows=300)["score"]
    assert 0 < (sampled - full).abs().max() < 0.015
    assert sampled.equals(cu.relieff(X, y, rows=300)["score"])
    assert not sampled.equals(cu.relieff(X, y, rows=300, seed=1)["score"])


@pytest.mark.parametrize("seed", range(100, 105))
def test_mrmr_avoids_the_copies_and_relieff_finds_the_pair(seed):
    X, y = motors(1000, seed=seed)
    first, *others = cu.mrmr(X, y, size=3).index
    assert first.startswith("heat") and set(others) == {"current", "sound"}
    order = cu.relieff(X, y).index
    assert set(order[:2]) == {"shaft", "bearing"} and order[10:].str.startswith("other").all()


@each_filter
@pytest.mark.parametrize("seed", range(3))
def test_order_shifts_and_units_change_nothing(method, seed):
    X, y = mixed_table(seed)
    rows = np.random.default_rng(seed).permutation(48)
    other = X.assign(size=1e-9 * X["size"], count=X["count"] + 1e9).iloc[rows, ::-1]
    pd.testing.assert_frame_equal(method(other, y[rows]), method(X, y), atol=1e-10)


@each_filter
def test_an_identifier_does_not_outrank_a_real_predictor(method):
    X, y = classified()
    found = method(pd.DataFrame({"id": pd.Categorical(range(100)), "real": X["x0"] > 0}), y)
    assert found.index[0] == "real" and found["score"]["id"] == pytest.approx(0, abs=1e-9)


@each_filter
def test_a_perfect_predictor_is_first_and_a_constant_last(method):
    X, y = classified()
    table = pd.concat([pd.DataFrame({"flat": np.full(100, 0.1)}), X], axis=1).assign(answer=y)
    found = method(table, y)
    assert (found.index[0], found.index[-1]) == ("answer", "flat")
    assert found["score"]["flat"] == pytest.approx(0, abs=1e-12)
    assert method(table[["flat"]], y)["score"].abs().max() < 1e-12


def test_equal_columns_get_equal_scores_and_keep_their_order():
    X, y = classified()
    copies = X.to_numpy()[:, [0, 0, 0]]
    for table, column in [(cu.relieff(copies, y), "score"), (cu.mrmr(copies, y), "relevance")]:
        assert table.index.tolist() == ["x0", "x1", "x2"]
        assert np.ptp(table[column]) < 1e-12 < table[column].min()


@each_filter
def test_a_wide_table_gives_up_its_one_signal(method):
    X, y = np.random.default_rng(0).standard_normal((60, 1500)), np.arange(60) % 2
    X[:, 1234] += 6 * y
    assert method(X, y).index[0] == "x1234"


@each_filter
def test_the_users_table_is_left_as_it_was(method):
    X, y = mixed_table(0)
    method(X, y)
    assert X.equals(mixed_table(0)[0])


@each_filter
def test_gaps_and_mismatches_are_named(method):
    X, y = cu.load_penguins()
    with pytest.raises(ValueError, match="11 of 344 rows.*'sex'"):
        method(X, y)
    X, y = classified()
    with pytest.raises(ValueError, match="y is missing or infinite in 1 rows"):
        method(X, np.r_[np.nan, y[1:]])
    with pytest.raises(ValueError, match="different lengths"):
        method(X, y[1:])
    with pytest.raises(ValueError, match="one class"):
        method(X, np.ones(100))


@pytest.mark.parametrize(
    ("method", "option"),
    [
        (cu.mrmr, {"size": 6}),
        (cu.mrmr, {"size": 0}),
        (cu.mrmr, {"bins": 1}),
        (cu.relieff, {"neighbours": 0}),
        (cu.relieff, {"rows": 101}),
    ],
)
def test_options_out_of_range_are_refused(method, option):
    with pytest.raises(ValueError, match=f"{next(iter(option))} must be"):
        method(*classified(), **option)


def test_relieff_needs_classes_that_repeat():
    X, y = base()
    with pytest.raises(ValueError, match="needs classes.*qcut"):
        cu.relieff(X, y)
    with pytest.raises(ValueError, match="only one row in the classes 'rare'"):
        cu.relieff(X, ["rare"] + ["a", "b", "c"] * 33)


def test_work_past_the_limits_is_refused_with_a_way_out():
    with pytest.raises(ValueError, match="limit is rows="):
        cu.relieff(*xor(200_000))
    with pytest.raises(ValueError, match="limit is size="):
        cu.mrmr(*xor(10, noise=9998), size=10_000)
    with pytest.raises(ValueError, match="categories in 'id'"):
        cu.mrmr(pd.DataFrame({"id": pd.Categorical(range(2000))}), np.arange(2000) % 2)
