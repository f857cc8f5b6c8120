"""What the checks make of input that can be used."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from course_utils import core

VALUES = [[1, 0], [2, 1], [3, 1]]


@pytest.mark.parametrize(
    "X",
    [
        VALUES,
        np.array(VALUES, dtype="u1"),
        np.array(VALUES, dtype="f4"),
        np.array(VALUES, dtype=object),
        pd.DataFrame({"x0": map(Decimal, "123"), "x1": [False, True, True]}),
        pd.DataFrame(VALUES, columns=["x0", "x1"], dtype="Int64"),
    ],
)
@pytest.mark.parametrize("y", [[4, 5, 6], np.array([[4], [5], [6]]), pd.DataFrame([4, 5, 6])])
def test_any_container_of_numbers_becomes_doubles(X, y):
    values, target, names = core.check_regression(X, y)
    assert (values.tolist(), target.tolist(), names) == (VALUES, [4, 5, 6], ["x0", "x1"])
    assert values.dtype == target.dtype == float


def test_a_mixed_list_keeps_its_numbers_and_the_users_table_is_untouched():
    table = core.as_table([[1.5, "a"], [2.5, "b"]])
    assert [core.is_nominal(table[name]) for name in table] == [False, True]
    X = pd.DataFrame(VALUES, dtype=object)
    assert list(core.as_table(X)) == ["0", "1"]
    pd.testing.assert_frame_equal(X, pd.DataFrame(VALUES, dtype=object))


def test_new_rows_are_aligned_by_name():
    X = pd.DataFrame({"note": list("xyz"), "b": [0, 1, 1], "a": [1, 2, 3]})
    assert core.check_new_rows(X, ["a", "b"]).tolist() == VALUES
    with pytest.raises(ValueError, match="lacks the columns 'c'"):
        core.check_new_rows(X, ["a", "c"])
    with pytest.raises(ValueError, match="X has 2 columns, but the model was fitted to 1"):
        core.check_new_rows(VALUES, ["a"])


def test_classes_are_coded_in_sorted_order():
    codes, classes = core.check_classes(["b", "a", "b"], VALUES)
    assert (codes.tolist(), list(classes)) == ([1, 0, 1], ["a", "b"])


def test_penalties_are_sorted_from_the_largest():
    assert core.check_penalties([1, 10, 0]).tolist() == [10, 1, 0]


@pytest.mark.parametrize(
    ("y", "classes"),
    [
        (["a", "b", "c"], True),
        (pd.Categorical([0.5, 1.5, 2.5]), True),
        ([True, False, True], True),
        ([-0.5, 0.5, 0.5], True),
        ([1, 2, 3, 1, 2, 3, np.nan], True),
        (list(range(10)) * 2, True),
        (list(range(11)) * 2, False),
        ([1, 2, 3, 4, 4], False),
        ([0.5, 1.5, 2.5] * 9, False),
    ],
)
def test_the_rule_for_classes(y, classes):
    target = core.as_target(y, y)
    assert core.targets.holds_classes(target) is classes
    assert core.targets.holds_classes(target, "classes")
    assert core.is_nominal(target) or not core.targets.holds_classes(target, "numbers")
