"""The default criterion: its p-values hold on awkward noise, and compare across kinds of column."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import course_utils as cu
from course_utils.ranking.automatic import _best_cut, _log_chance_of_same_pairs, _mode_low_high
from course_utils.ranking.information import mutual_info

N, P = 200, 1500
RARE = np.arange(N) < 6
TARGETS = {
    "a rare class": RARE,
    "several rare classes": np.repeat(range(5), [170, 20, 5, 3, 2]),
    "mostly zero": RARE * np.linspace(0.5, 9, N),
    "spread out": np.linspace(0, 1, N),
}
NOISE = {
    "rare flags": lambda rng: rng.random((N, P)) < 0.015,
    "sparse counts": lambda rng: rng.poisson(0.04, (N, P)),
    "sparse amounts": lambda rng: (rng.random((N, P)) < 0.03) * rng.normal(size=(N, P)),
    "grades": lambda rng: rng.choice(5, (N, P), p=[0.45, 0.4, 0.1, 0.04, 0.01]),
    "spread out": lambda rng: rng.normal(size=(N, P)),
    "rare levels": lambda rng: pd.DataFrame(rng.zipf(2.5, (N, 300))).astype("category"),
}


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("noise", NOISE)
@pytest.mark.slow
def test_noise_gives_no_heap_of_discoveries(noise, target):
    table = cu.rank_features(NOISE[noise](np.random.default_rng(0)), TARGETS[target])
    assert np.mean(table["p_value"] <= 0.05) < 0.075
    assert table["p_value"].min() > 1e-6
    assert np.sum(table["q_value"] <= 0.1) <= 2


@pytest.mark.parametrize("target", TARGETS)
def test_a_flag_scores_the_same_however_it_is_stored(target):
    y = TARGETS[target]
    flag = (y > np.median(y)) ^ (np.random.default_rng(0).random(N) < 0.05)
    forms = {"bool": flag, "number": 7 - 3 * flag, "text": np.where(flag, "yes", "no")}
    scores = cu.rank_features(pd.DataFrame(forms), y)["score"]
    assert scores.min() > 3
    np.testing.assert_allclose(scores, scores.iloc[0])


@pytest.mark.parametrize("hits", [2, 4, 6])
def test_a_rare_flag_in_a_rare_class_gets_about_fishers_p(hits):
    flag = np.roll(RARE, 6 - hits)
    exact = stats.fisher_exact(pd.crosstab(flag, RARE)).pvalue
    assert cu.rank_features(flag[:, None], RARE)["p_value"].item() / exact == pytest.approx(1, 0.5)


def test_a_measurement_beats_a_faulty_flag_made_from_it():
    rng, y = np.random.default_rng(0), np.arange(1000) < 30
    x = 10 * y + rng.normal(size=1000)
    faulty = np.where((x > 5) ^ (rng.random(1000) < 0.02), "high", "low")
    table = cu.rank_features(pd.DataFrame({"faulty": faulty, "x": x}), y)
    assert table["test"].to_dict() == {"x": "best_cut", "faulty": "mutual_info"}
    assert table.index[0] == "x"


def test_a_sparse_copy_of_the_target_beats_its_flag():
    y = (np.arange(N) < 40) * np.linspace(0.5, 9, N)
    assert cu.rank_features(pd.DataFrame({"flag": y > 0, "copy": y}), y).index[0] == "copy"


def test_three_rows_in_order_do_not_beat_a_full_column():
    y = np.random.default_rng(0).normal(size=N)
    X = pd.DataFrame({"three": np.where(np.arange(N) < 3, y, np.nan), "full": y > 0})
    table = cu.rank_features(X, y)
    assert table.index[0] == "full"
    assert table["p_value"]["three"] == pytest.approx(1 / 6)


@pytest.mark.parametrize("target", TARGETS)
def test_an_identifier_has_no_evidence(target):
    names = pd.DataFrame({"id": pd.Categorical(range(N))})
    assert cu.rank_features(names, TARGETS[target])["p_value"].item() == 1


@pytest.mark.parametrize("target", TARGETS)
def test_columns_with_different_gaps_score_as_they_do_alone(target):
    rng, y = np.random.default_rng(0), TARGETS[target]
    X = np.maximum(rng.normal(size=(N, 8)) + 3 * stats.zscore(y)[:, None], np.linspace(-3, 2, 8))
    X[rng.permutation(N)[:8], range(8)] = np.nan
    X = pd.DataFrame(X).add_prefix("x")
    alone = pd.concat([cu.rank_features(X[[name]], y) for name in X])
    np.testing.assert_allclose(cu.rank_features(X, y)["score"][X.columns], alone["score"])


def test_the_chance_of_the_same_pairs_is_the_share_of_such_shuffles():
    x, y = np.array([0, 0, 1, 1, 1, 5.0]), np.array([2, 2, 2, 3, 3, 4.0])
    same = [
        sorted(zip(x, other, strict=True)) == list(zip(x, y, strict=True))
        for other in permutations(y)
    ]
    assert np.exp(_log_chance_of_same_pairs(x[:, None], y[:, None])) == pytest.approx(np.mean(same))


def test_the_best_cut_is_the_best_of_all_thresholds():
    y = np.arange(90)[:, None] % 3
    x = (y + np.random.default_rng(0).normal(size=y.shape)).round(1)
    cuts = mutual_info((x > np.unique(x)[:-1]).astype(int), y)
    assert _best_cut(x, y) == pytest.approx(cuts["log_p"][cuts["score"].argmax()] + np.log(90))


def test_the_commonest_value_is_a_category_of_its_own():
    X = np.array([[0, 0, 0, 1, 2, 3], [1, 2, 3, 9, 9, 9], [-4, 0, 0, 0, 0, 4.0]]).T
    assert _mode_low_high(X).T.tolist() == [
        [0, 0, 0, 1, 1, 2],
        [1, 1, 2, 0, 0, 0],
        [1, 0, 0, 0, 0, 2],
    ]


@pytest.mark.parametrize("classes", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_a_rise_and_a_fall_is_found_among_2000_inputs(seed, classes):
    fields, crop = cu.datasets.univariate_criteria.harvest(seed)
    table = cu.rank_features(fields, crop > crop.median() if classes else crop)
    assert set(table.index[:2]) == {"rain", "warmth"}
    assert table["test"]["warmth"] == "folded_ranks"


def test_the_middle_one_of_three_values_is_told_from_the_ends():
    rng = np.random.default_rng(0)
    x = rng.permutation(np.repeat([0, 1, 2], [50, 100, 50]))
    assert cu.rank_features(x[:, None], (x == 1) + rng.normal(size=N))["p_value"].item() < 1e-6


@pytest.mark.parametrize("y", [np.arange(60) < 30, np.arange(60) % 3, np.linspace(0, 1, 60)])
def test_the_p_values_of_noise_hold_their_level(y):
    p = cu.rank_features(np.random.default_rng(0).normal(size=(60, 20_000)), y)["p_value"]
    for level in [0.5, 0.05, 0.01]:
        assert np.mean(p <= level) == pytest.approx(level, abs=3.5 * np.sqrt(level / len(p)))
