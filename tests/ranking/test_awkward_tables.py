"""Rankings of tables that are easy to get wrong, and refusals of those that cannot be ranked."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import course_utils as cu
from course_utils.ranking.criteria import CORRELATIONS, CRITERIA
from tests.cases import base

each_criterion = pytest.mark.parametrize("criterion", CRITERIA)
ANY_KIND = ["auto", "chi2", "mutual_info", "tree", "polynomial", "logistic"]


def problem(criterion):
    X, y = base()
    return pd.DataFrame(X).add_prefix("x"), y if criterion in CORRELATIONS else y > 0


def assert_same(first, second, columns=("score", "p_value", "n"), rtol=1e-7):
    columns = list(columns)
    np.testing.assert_allclose(first[columns], second.loc[first.index, columns], rtol, 1e-12)


def test_a_large_offset_leaves_the_correlation():
    X, y = base()
    assert cu.rank_features(X + 1e9, y, "pearson")["score"]["x0"] == pytest.approx(
        0.74501, abs=1e-5
    )


def test_single_precision_gives_the_right_f():
    X, y = base()
    table = cu.rank_features((X + 1e4).astype("f4"), y > 0, "anova")
    np.testing.assert_allclose(table["score"], [64.5, 16.6, 5.8, 3.0, 0.14], rtol=0.02)


@pytest.mark.parametrize("criterion", ["auto", "pearson", "spearman"])
def test_perfect_predictors_come_first_with_p_zero(criterion):
    X, y = base()
    table = cu.rank_features(np.c_[X, y, 3 * y, 0.1 * y], y, criterion)
    assert list(table.index[:3]) == ["x5", "x6", "x7"]
    assert table["p_value"].iloc[:3].tolist() == [0, 0, 0]


@each_criterion
def test_a_copy_of_the_class_comes_first(criterion):
    X, y = base()
    assert cu.rank_features(np.c_[X, y > 0], y > 0, criterion).index[0] == "x5"


def test_codes_are_not_counts():
    table = cu.rank_features(np.tile([0, 2, 1, 1], 25)[:, None], np.tile([0, 0, 1, 1], 25), "chi2")
    assert table["score"].item() == pytest.approx(100)


@pytest.mark.parametrize(
    ("criterion", "classes"),
    [(name, True) for name in ANY_KIND]
    + [(name, False) for name in [*ANY_KIND[:-1], "anova", "welch", "kruskal"]],
)
def test_an_identifier_does_not_outrank_a_real_predictor(criterion, classes):
    X, y = base()
    inputs = pd.DataFrame({"id": np.arange(100), "real": X[:, 0] > 0}).astype("category")
    table = cu.rank_features(inputs, y > 0 if classes else y, criterion)
    assert table.index[0] == "real"
    assert not table["p_value"]["id"] < 0.3


@each_criterion
def test_equal_columns_get_equal_scores(criterion):
    X, y = problem(criterion)
    scores = cu.rank_features(np.tile(X[["x1"]], 3), y, criterion)["score"]
    np.testing.assert_allclose(scores, scores.iloc[0], rtol=1e-13)


@each_criterion
def test_constant_and_empty_columns_come_last_without_nan(criterion):
    X, y = problem(criterion)
    X.insert(0, "constant", 0.1)
    X.insert(1, "empty", np.nan)
    table = cu.rank_features(X, y, criterion)
    assert list(table.index[-2:]) == ["constant", "empty"]
    assert table["n"].tolist() == [100] * 6 + [0]
    assert table["score"].notna().all()
    assert "baseline" in table or table["p_value"].iloc[-2:].tolist() == [1, 1]


@each_criterion
def test_each_column_is_scored_on_its_complete_rows(criterion):
    X, y = problem(criterion)
    X.iloc[:7, 0], X.iloc[10:17, 1], X.iloc[20, 2] = np.nan, np.nan, np.inf
    y, folds = np.where(np.arange(100) < 98, y, np.nan), np.arange(100) % 3
    table = cu.rank_features(X, y, criterion, folds=folds)
    assert table["n"].sort_index().tolist() == [91, 91, 97, 98, 98]
    for name in X.columns[:4]:
        rows = np.isfinite(X[name] + y).to_numpy()
        alone = cu.rank_features(X.loc[rows, [name]], y[rows], criterion, folds=folds[rows])
        assert_same(alone, table)


@each_criterion
def test_order_shifts_and_units_change_nothing(criterion):
    X, y = problem(criterion)
    rows, folds = np.random.default_rng(1).permutation(100), np.arange(100) % 3
    changed = ((X + 1000) * [1e-200, 1e-8, 1, 1e8, 1e200]).iloc[rows, ::-1]
    assert_same(
        cu.rank_features(X, y, criterion, folds=folds),
        cu.rank_features(changed, y[rows], criterion, folds=folds[rows]),
    )


@pytest.mark.parametrize("criterion", ["auto", "kendall", "anova", "auc", "mutual_info"])
def test_a_wide_table_scores_as_its_columns_do_alone(criterion):
    rng = np.random.default_rng(0)
    X, c = rng.standard_normal((100, 1500)).round(1), np.arange(100) % 2
    X[rng.random(X.shape) < 0.01] = np.nan
    X, before = pd.DataFrame(X).add_prefix("v"), X.copy()
    table = cu.rank_features(X, c, criterion)
    for name in X.columns[::149]:
        assert_same(cu.rank_features(X[[name]], c, criterion), table)
    np.testing.assert_array_equal(X, before)


@pytest.mark.slow
def test_a_wide_table_is_not_copied():
    X = np.random.default_rng(0).standard_normal((100, 40_000))
    cu.rank_features(X[:, :2], X[:, 0])  # so that imports are not counted
    tracemalloc.start()
    cu.rank_features(X, X[:, 0] > 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 2


def test_the_order_holds_when_every_p_value_underflows():
    rng = np.random.default_rng(0)
    c = np.arange(20_000) % 2
    noisy = {f"shift {k}": k * c + rng.standard_normal(len(c)) for k in (1, 3, 2)}
    labels = np.where(rng.random(len(c)) < 0.22, 1 - c, c)  # between shifts 1 and 2 in accuracy
    table = cu.rank_features(pd.DataFrame(noisy).assign(label=pd.Categorical(labels)), c)
    assert list(table.index) == ["shift 3", "shift 2", "label", "shift 1"]
    assert not table["p_value"].any()


def test_the_penguins_rank_alike_in_any_dtypes():
    X, species = cu.load_penguins()
    table = cu.rank_features(X, species)
    assert table["n"][["island", "body_mass_g", "sex"]].tolist() == [344, 342, 333]
    assert set(table.index[table["q_value"] > 0.1]) == {"year", "sex"}
    for other in (X.convert_dtypes(), X.astype(object), X.astype({"sex": "category"})):
        assert_same(table, cu.rank_features(other, species.astype("category")))


def test_target_decides_how_whole_numbers_are_read():
    X, y = base()
    grade = pd.qcut(y, 5, labels=False)
    assert cu.rank_features(X, grade)["test"]["x1"] == "anova_on_ranks"
    assert cu.rank_features(X, grade, target="numbers")["test"]["x1"] == "spearman"
    r = cu.rank_features(X, grade, "pearson")["score"]["x0"]
    assert r == pytest.approx(np.corrcoef(X[:, 0], grade)[0, 1])


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        ("species", {"criterion": "gini"}, "criterion must be one of 'auto', 'pearson'"),
        ("species", {"criterion": "pearson"}, "two classes in y, but y has 3"),
        ("species", {"criterion": "t_test"}, "at most 2 groups, and y has more"),
        ("species", {"criterion": "anova", "bins": 3}, "bins applies to .*'chi2'"),
        ("species", {"criterion": "chi2", "bins": 1}, "bins must be a number from 2 to 100"),
        ("species", {"criterion": "tree", "metric": "mse"}, "With classes in y, metric must"),
        ("species", {"criterion": "tree", "metric": "auc", "folds": "loo"}, "AUC is undefined"),
        ("species", {"target": "numbers"}, "cannot be read as numbers"),
        ("number", {"criterion": "anova"}, "cannot score the numbers, like y, in 'sepal_length'"),
        ("number", {"criterion": "logistic"}, "needs from 2 to 50 classes"),
        ("number", {"target": "classes"}, "Is y an identifier"),
        ("one class", {}, "only one class"),
        ("two rows", {}, "at least 3 rows"),
    ],
)
def test_a_criterion_that_does_not_fit_is_refused(target, options, message):
    X, species = cu.load_iris()
    targets = {"species": species, "number": np.arange(150), "one class": ["a"] * 150}
    y = targets.get(target, [0, 1] + [np.nan] * 148)
    with pytest.raises(ValueError, match=message):
        cu.rank_features(X, y, **options)


@pytest.mark.parametrize("criterion", ["spearman", "anova"])
def test_nominal_inputs_are_named_when_a_criterion_cannot_score_them(criterion):
    X, species = cu.load_penguins()
    with pytest.raises(ValueError, match="'island', 'sex'. Use criterion='auto'"):
        cu.rank_features(X, species == "Gentoo", criterion)


def test_work_past_the_limits_is_refused():
    with pytest.raises(ValueError, match="limit is 500,000"):
        cu.rank_features(np.zeros((10, 100_001)), np.arange(10), "tree")
    rows = np.arange(30_000)
    with pytest.raises(ValueError, match="30,000 by 1,000 categories is too large"):
        cu.rank_features(pd.DataFrame({"id": pd.Categorical(rows)}), pd.Categorical(rows % 1000))
