"""Each criterion against R, SciPy, scikit-learn or brute force."""

from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, special, stats
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import mutual_info_score, roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import course_utils as cu
from course_utils.ranking.information import discretise
from course_utils.ranking.significance import log_p_chi2, log_p_f
from tests.cases import base, reference

IRIS = reference("iris_tests")


def in_order(X, y, *args, **options):
    """The ranking, put back in the order of the columns."""
    table = cu.rank_features(X, y, *args, **options)
    return table.loc[list(X) if isinstance(X, pd.DataFrame) else [f"x{j}" for j in range(len(X.T))]]


def sample(seed, classes=None, n=60, p=6):
    """Half of the columns have many ties."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n, p))
    y = X[:, 0] - X[:, -1] + rng.standard_normal(n)
    X[:, p // 2 :] = X[:, p // 2 :].round()
    return X, y.round(seed) if classes is None else pd.qcut(y, classes, labels=False)


def by_group(x, groups):
    return [x[groups == g] for g in np.unique(groups)]


def assert_matches(table, results):
    wanted = np.array([tuple(result)[:2] for result in results])
    np.testing.assert_allclose(table[["score", "p_value"]], wanted, rtol=1e-8, atol=1e-14)
    np.testing.assert_allclose(table["q_value"], stats.false_discovery_control(table["p_value"]))


@pytest.mark.parametrize(
    ("criterion", "key", "statistic"),
    [
        ("anova", "anova", "F"),
        ("welch", "welch_anova", "statistic"),
        ("kruskal",) * 2 + ("statistic",),
    ],
)
def test_group_tests_on_iris_match_r(criterion, key, statistic):
    for name, row in cu.rank_features(*cu.load_iris(), criterion).iterrows():
        wanted = IRIS["features"][name][key]
        np.testing.assert_allclose(row["score"], wanted[statistic], rtol=1e-10)
        np.testing.assert_allclose(row["p_value"], wanted["p_value"], rtol=1e-8)


@pytest.mark.parametrize("criterion", ["pearson", "spearman", "kendall"])
def test_correlations_on_iris_match_r_and_are_ordered_by_size(criterion):
    X, _ = cu.load_iris()
    found = [in_order(X, X[name], criterion)["score"] for name in X]
    np.testing.assert_allclose(found, IRIS["correlation"][criterion], rtol=1e-10)
    assert cu.rank_features(X, X["sepal_width"], criterion)["score"].abs().is_monotonic_decreasing


def test_chi_squared_on_the_streptomycin_patients_matches_r():
    counts, wanted = cu.load_streptomycin().stack(), reference("streptomycin_chi2")
    patients = counts.index.repeat(counts).to_frame(index=False, name=["outcome", "arm"])
    row = cu.rank_features(patients[["outcome"]], patients["arm"], "chi2").iloc[0]
    np.testing.assert_allclose(
        row[["score", "df", "p_value"]], [wanted["chi2"], wanted["df"], wanted["p_value"]]
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("n", [60, 1200])
def test_correlations_match_scipy(seed, n):
    X, y = sample(seed, n=n)
    assert_matches(in_order(X, y, "pearson"), [stats.pearsonr(x, y) for x in X.T])
    assert_matches(in_order(X, y, "spearman"), [stats.spearmanr(x, y) for x in X.T])
    taus = [stats.kendalltau(x, y, method="asymptotic") for x in X.T]
    assert_matches(in_order(X, y, "kendall"), taus)


@pytest.mark.parametrize("classes", [2, 4])
def test_group_tests_match_scipy(classes):
    X, c = sample(classes, classes)
    assert_matches(in_order(X, c, "anova"), [stats.f_oneway(*by_group(x, c)) for x in X.T])
    assert_matches(in_order(X, c, "kruskal"), [stats.kruskal(*by_group(x, c)) for x in X.T])


def test_two_groups_give_the_t_tests_and_mann_whitney():
    X, c = sample(0, 2)
    assert_matches(in_order(X, c, "t_test"), [stats.ttest_ind(x[c == 1], x[c == 0]) for x in X.T])
    welch = [stats.ttest_ind(*by_group(x, c), equal_var=False) for x in X.T]
    assert_matches(in_order(X, c, "welch"), [(t**2, p) for t, p in welch])
    tests = [stats.mannwhitneyu(*by_group(x, c), use_continuity=False) for x in X.T]
    assert_matches(in_order(X, c, "auc"), [(max(u, 900 - u) / 900, p) for u, p in tests])


def test_the_auc_of_several_classes_is_the_mean_over_pairs():
    X, c = sample(1, 3)
    pairs = [np.isin(c, pair) for pair in combinations(range(3), 2)]
    areas = np.array([[roc_auc_score(c[rows], x[rows]) for rows in pairs] for x in X.T])
    assert areas.min() < 0.3 < 0.7 < areas.max()
    assert np.allclose(in_order(X, c, "auc")["score"], np.maximum(areas, 1 - areas).mean(axis=1))


def test_the_levels_of_a_nominal_input_are_groups_for_a_numeric_target():
    X, y = sample(2)
    levels = pd.DataFrame(X[:, 3:], columns=list("abc")).astype("category")
    for criterion, test in [("anova", stats.f_oneway), ("kruskal", stats.kruskal)]:
        assert_matches(in_order(levels, y, criterion), [test(*by_group(y, x)) for x in X.T[3:]])


@pytest.mark.parametrize("bins", [2, 5])
def test_table_criteria_match_scipy_and_scikit_learn_on_the_same_bins(bins):
    X, c = sample(0, 3)
    X = X[:, :3]
    binned = [pd.qcut(x, bins, labels=False) for x in X.T]
    tests = [stats.chi2_contingency(pd.crosstab(b, c), correction=False) for b in binned]
    assert_matches(in_order(X, c, "chi2", bins=bins), tests)
    information = [mutual_info_score(b, c) for b in binned]
    assert np.allclose(in_order(X, c, "mutual_info", bins=bins)["score"], information)


def test_binning_keeps_ties_together_and_rare_values_apart():
    x = np.r_[np.zeros(90), np.arange(1, 31)]
    assert len(set(discretise(x, 6)[:90])) == 1
    assert np.all(np.diff(discretise(x, 6)) >= 0)
    assert discretise(np.r_[np.zeros(99), 1.0])[-2:].tolist() == [0, 1]


def test_chance_information_is_the_mean_over_all_shuffles():
    x, c = np.array([0, 0, 0, 1, 1, 2]), [0, 0, 0, 0, 1, 1]
    mean = np.mean([mutual_info_score(x, shuffled) for shuffled in set(permutations(c))])
    assert in_order(x[:, None], c, "mutual_info")["chance"].item() == pytest.approx(mean)


def test_in_a_full_table_mutual_information_gives_the_g_test():
    X, c = sample(0, 3, n=3000)
    row = in_order(X, c, "mutual_info", bins=4).iloc[1]
    table = pd.crosstab(pd.qcut(X[:, 1], 4), c)
    assert row["chance"] == pytest.approx(3 * 2 / (2 * 3000), rel=0.01)
    assert row["p_value"] == pytest.approx(stats.chi2_contingency(table, lambda_=0)[1], rel=0.01)


def test_the_automatic_tests_are_spearman_and_anova_on_ranks():
    X, species = cu.load_penguins()
    rows = X["body_mass_g"].notna()
    mass, length = X.loc[rows, "body_mass_g"], X.loc[rows, "bill_length_mm"]
    inputs = X[["bill_length_mm"]].assign(species=species)
    table = cu.rank_features(inputs, X["body_mass_g"])
    wanted = [stats.f_oneway(*by_group(mass.rank(), species[rows])), stats.spearmanr(mass, length)]
    shares = [1, 0.8]  # a numeric input spends a fifth of its level on the folded ranks
    assert np.allclose(
        table["score"], -np.log10([test.pvalue for test in wanted] / np.array(shares))
    )
    assert table["test"].tolist() == ["anova_on_ranks", "spearman"]


@pytest.mark.parametrize("criterion", ["auto", "welch", "kendall", "auc", "chi2", "mutual_info"])
def test_noise_is_significant_at_about_the_stated_rate(criterion):
    rng = np.random.default_rng(0)
    table = cu.rank_features(rng.standard_normal((120, 3000)), np.arange(120) < 40, criterion)
    assert 0.035 < np.mean(table["p_value"] < 0.05) < 0.065


@pytest.mark.parametrize(("n", "levels", "classes"), [(200, 6, 6), (300, 30, 3), (100, 20, 2)])
@pytest.mark.slow
def test_the_g_test_holds_its_level_with_few_rows_in_a_cell(n, levels, classes):
    codes = np.tile(np.arange(n)[:, None] % levels, 20_000)
    shuffled = np.random.default_rng(0).permuted(codes, axis=0)
    table = cu.rank_features(shuffled, np.arange(n) % classes, "mutual_info", bins=levels)
    assert 0.007 < np.mean(table["p_value"] < 0.01) < 0.013


def test_log_p_values_hold_where_p_values_underflow():
    statistic = np.array([1500.0, 1e5])
    assert np.allclose(log_p_chi2(statistic, 2), -statistic / 2)
    assert np.allclose(log_p_chi2(statistic, 1), np.log(2) + special.log_ndtr(-(statistic**0.5)))
    assert np.allclose(log_p_f(np.array([0.5]), 2, 5000), 2500 * np.log(0.5))
    law = stats.beta(2500, 2.5)
    scaled = integrate.quad(lambda x: np.exp(law.logpdf(x) - law.logpdf(0.5)), 0.48, 0.5)[0]
    assert np.allclose(log_p_f(np.array([0.5]), 5, 5000), law.logpdf(0.5) + np.log(scaled))


FOLDS = np.arange(100) % 5


def held_out(model, X, y):
    return np.array(
        [cross_val_predict(model, x[:, None], y, cv=PredefinedSplit(FOLDS)) for x in X.T]
    )


def test_trees_have_the_held_out_errors_of_scikit_learn():
    X, y = base()
    X, size = stats.rankdata(X[:, :3], axis=0), {"max_leaf_nodes": 8, "min_samples_leaf": 5}
    misses = held_out(DecisionTreeRegressor(**size), X, y) - y
    for metric, wanted in [("mse", misses**2), ("mae", abs(misses))]:
        found = in_order(X, y, "tree", metric=metric, folds=FOLDS)
        assert np.allclose(found["score"], wanted.mean(axis=1))
    wrong = held_out(DecisionTreeClassifier(**size), X[:, :1], y > 0) != (y > 0)
    assert in_order(X, y > 0, "tree", folds=FOLDS)["score"].iloc[0] == pytest.approx(wrong.mean())


def test_the_polynomial_is_a_cubic_and_the_baseline_is_the_training_mean():
    X, y = base()
    x, misses = X[:, 0], np.empty(100)
    for test in (k == FOLDS for k in range(5)):
        inside = np.clip(x[test], x[~test].min(), x[~test].max())
        misses[test] = y[test] - np.polyval(np.polyfit(x[~test], y[~test], 3), inside)
    row = in_order(X, y, "polynomial", folds=FOLDS).iloc[0]
    assert row["score"] == pytest.approx(np.mean(misses**2))
    constant = held_out(LinearRegression(), np.ones((100, 1)), y)
    assert row["baseline"] == pytest.approx(np.mean((constant - y) ** 2))


def test_logistic_regression_matches_scikit_learn():
    X, y = base()
    X, c = X[:, :3], pd.qcut(y, 3, labels=False)
    model = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-10))
    errors = np.mean(held_out(model, X, c) != c, axis=1)
    assert np.allclose(in_order(X, c, "logistic", folds=FOLDS)["score"], errors)
    areas = cross_val_score(model, X[:, :1], c, cv=PredefinedSplit(FOLDS), scoring="roc_auc_ovr")
    found = in_order(X, c, "logistic", metric="auc", folds=FOLDS)["score"]
    assert found.iloc[0] == pytest.approx(areas.mean())


def test_a_model_of_a_nominal_input_predicts_the_mean_of_its_level():
    X, y = base()
    level = pd.DataFrame({"level": pd.qcut(X[:, 0], 3, labels=list("bca"))})
    dummies = pd.get_dummies(level, dtype=float)
    predicted = cross_val_predict(LinearRegression(), dummies, y, cv=PredefinedSplit(FOLDS))
    found = cu.rank_features(level, y, "tree", folds=FOLDS)["score"].item()
    assert found == pytest.approx(np.mean((y - predicted) ** 2))
