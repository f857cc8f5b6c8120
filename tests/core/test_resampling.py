import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold, TimeSeriesSplit

from course_utils.core.resampling import make_splits


def as_lists(splits):
    return [(train.tolist(), test.tolist()) for train, test in splits]


def held_out(splits):
    return [test.tolist() for _, test in splits]


@pytest.mark.parametrize(("count", "n"), [(2, 2), (3, 10), (10, 67), (np.int64(5), 100)])
def test_each_row_is_held_out_once_in_folds_of_nearly_equal_size(count, n):
    splits = make_splits(count, n)
    assert len(splits) == count and np.ptp([len(test) for _, test in splits]) <= 1
    assert sorted(sum(held_out(splits), [])) == list(range(n))
    assert all(sorted(train + test) == list(range(n)) for train, test in as_lists(splits))


def test_the_seed_decides_the_shuffle():
    assert held_out(make_splits(5, 50)) == held_out(make_splits(5, 50, seed=0))
    assert held_out(make_splits(5, 50)) != held_out(make_splits(5, 50, seed=1))


def test_any_two_rows_are_equally_likely_to_share_a_fold():
    together = np.zeros((6, 6))
    for seed in range(500):
        for rows in held_out(make_splits(2, 6, seed=seed)):
            together[np.ix_(rows, rows)] += 1 / 500
    assert np.allclose(together[np.triu_indices(6, 1)], 2 / 5, atol=0.08)


@pytest.mark.parametrize("seed", range(5))
def test_each_class_is_spread_evenly_over_the_folds(seed):
    classes = np.random.default_rng(seed).permutation(np.repeat([0, 1, 2], [41, 13, 3]))
    splits = make_splits(5, 57, seed=seed, classes=classes)
    counts = np.array([np.bincount(classes[test], minlength=3) for _, test in splits])
    assert np.ptp(counts, axis=0).max() == 1 and np.ptp(counts.sum(axis=1)) == 1


def test_leave_one_out_holds_out_each_row_alone():
    assert as_lists(make_splits("loo", 3)) == [([1, 2], [0]), ([0, 2], [1]), ([0, 1], [2])]


@pytest.mark.parametrize(
    "form", [list, np.array, pd.Categorical, lambda v: pd.Series(v, [9, 4, 7, 1])]
)
@pytest.mark.parametrize("labels", [["b", "a", "b", "c"], [20, 10, 20, 30]])
def test_labels_are_read_by_position_and_folds_come_in_their_order(form, labels):
    assert held_out(make_splits(form(labels), 4)) == [[1], [0, 2], [3]]


@pytest.mark.parametrize(
    "splitter", [KFold(3, shuffle=True, random_state=1), StratifiedKFold(3), TimeSeriesSplit(3)]
)
def test_a_splitter_and_its_splits_are_followed_exactly(splitter):
    X, classes = np.zeros((12, 1)), np.repeat([0, 1], 6)
    expected = as_lists(splitter.split(X, classes))
    assert as_lists(make_splits(splitter, 12, classes=classes)) == expected
    assert as_lists(make_splits(splitter.split(X, classes), 12)) == expected


def test_masks_serve_as_rows():
    first = np.array([True, True, False])
    assert held_out(make_splits([(first, ~first), (~first, first)], 3)) == [[2], [0, 1]]


@pytest.mark.parametrize(
    ("folds", "message"),
    [
        (1, "at least 2"),
        (5, "at least 5 rows"),
        (2.0, "whole number"),
        (True, "whole number"),
        (None, "whole number"),
        ("10", "a number, 'loo'"),
        ([], "folds has 0"),
        ([0, 1, 0], "X has 4 rows and folds has 3"),
        ([0, 1, None, np.nan], "missing in 2 rows"),
        (["a"] * 4, "two different"),
        ([([0, 1], [2, 3])], "at least two pairs"),
        ([([0, 1], [2, 3]), 1], "at least two pairs"),
        ([(0, 1), (2, 3)], "from 0 to 3"),
        ([([0, 1], [2]), ([0], [4])], "from 0 to 3"),
        ([([0, 1], [2]), ([0], [1.5])], "from 0 to 3"),
        ([([0, 1], [2]), ([0, 1], [1])], "none in both"),
        ([([0, 1], [2]), ([0, 3], [-1])], "none in both"),
        (GroupKFold(2), "group labels"),
        (StratifiedKFold(2), "StratifiedKFold could not"),
        (KFold, r"KFold\(5\)"),
    ],
)
def test_unusable_folds_are_refused_with_the_cause(folds, message):
    with pytest.raises(ValueError, match=message):
        make_splits(folds, 4)
