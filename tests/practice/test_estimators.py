import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.feature_selection import SelectKBest, SequentialFeatureSelector, f_classif
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks as checks

import course_utils as cu
from tests.cases import base
from tests.practice.tables import TRUTH, outcomes, shop


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:X .*feature names")  # the checks mix arrays and frames
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize(
    "estimator",
    [
        cu.PathRegressor(folds=3),
        cu.PathRegressor(cu.best_subset, folds=2, options={"max_size": 2}),
        cu.PathClassifier(folds=2, options={"n_lams": 10}),
        cu.RankSelector(size=2),
        cu.WrapperSelector(LinearRegression(), size=1, folds=2),
    ],
    ids=["lasso", "best subset", "classifier", "ranking", "wrapper"],
)
def test_scikit_learns_checks_pass(estimator):
    checks.check_estimator(estimator)
    if hasattr(estimator, "transform"):
        checks.check_set_output_transform_pandas("selector", estimator)
        checks.check_global_output_transform_pandas("selector", estimator)
        checks.check_set_output_transform_polars("selector", estimator)
        checks.check_transformer_get_feature_names_out_pandas("selector", estimator)


def test_pandas_output_takes_an_array_with_a_series():
    X, y = base()
    model = make_pipeline(cu.Preparation(), cu.RankSelector(size=3), cu.PathRegressor(folds=2))
    wanted = model.fit(X, y).predict(X)
    for index in (range(500, 600), range(99, -1, -1)):
        model.set_output(transform="pandas").fit(X, pd.Series(y, index))
        assert np.allclose(model.predict(X), wanted)


@pytest.mark.parametrize("family", ["binomial", "multinomial"])
def test_the_classifier_at_one_penalty_is_scikit_learns(family):
    X, y = outcomes(family)  # its categories are not in alphabetical order
    X = X[["age", "noise"]] / X[["age", "noise"]].std(ddof=0)
    ours = cu.PathClassifier(cu.ridge_path, folds=None, options={"lams": 4}).fit(X, y)
    theirs = LogisticRegression(C=1 / 4, solver="newton-cg", tol=1e-10).fit(X, y)
    assert list(ours.classes_) == list(theirs.classes_)
    assert np.allclose(ours.coef_, theirs.coef_, atol=1e-5)
    assert np.allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-5)
    assert np.array_equal(ours.predict(X), theirs.predict(X))


def test_routed_groups_and_weights_reach_the_inner_folds():
    (X, y), site = base(), np.arange(100) % 10
    weights, outer = np.arange(100) % 3 + 1, GroupKFold(2)
    with config_context(enable_metadata_routing=True):
        model = cu.PathRegressor(folds="loo").set_fit_request(sample_weight=True)
        found = cross_validate(
            make_pipeline(cu.Preparation(), model), X, y, cv=outer, return_estimator=True,
            scoring=lambda *_: 0.0, params={"groups": site, "sample_weight": weights},
        )  # fmt: skip
    for (train, _), fitted in zip(outer.split(X, y, site), found["estimator"], strict=True):
        rows = np.repeat(train, weights[train])
        wanted = cu.cross_validate(cu.lasso_path, X[rows], y[rows], site[rows]).best
        assert np.allclose(fitted[-1].coef_, wanted.coef)


@pytest.mark.slow
@pytest.mark.parametrize("scale", [1, 0.37, 1e6])
def test_the_selectors_heed_their_weights(scale):
    X, y = base()
    heavy = np.arange(100) < 30
    y, weights = np.where(heavy, 3 * X[:, 4], y), scale * np.where(heavy, 40, 1)
    scaled = make_pipeline(StandardScaler(), LinearRegression())
    for selector in (cu.RankSelector("pearson", 1), cu.WrapperSelector(scaled, size=1)):
        assert selector.fit(X, y).selected_ != ["x4"]
        assert selector.fit(X, y, sample_weight=weights).selected_ == ["x4"]


@pytest.mark.slow
@pytest.mark.parametrize("rule", ["best", "one_se"])
@pytest.mark.parametrize("method", [cu.best_subset, cu.ridge_path, cu.relaxed_lasso_path])
def test_the_regressor_is_the_fit_that_cross_validation_chooses(method, rule):
    X, y = cu.load_prostate()
    model = cu.PathRegressor(method, rule=rule, folds=5, seed=3).fit(X, y)
    fit = getattr(cu.cross_validate(method, X, y, 5, 3), rule)
    assert np.allclose(model.coef_, fit.coef) and model.selected_ == fit.selected
    assert np.allclose(model.predict(X[X.columns[::-1]]), X @ model.coef_ + model.intercept_)


def test_columns_labelled_by_numbers_are_matched_by_label_too():
    X, y = base()
    table = pd.DataFrame(X)
    model, selector = cu.PathRegressor().fit(table, y), cu.RankSelector(size=2).fit(table, y)
    assert np.allclose(model.predict(table.iloc[:, ::-1]), model.predict(X))
    assert np.array_equal(selector.transform(table.iloc[:, ::-1]), selector.transform(X))


def test_a_grid_search_over_exact_subset_sizes_finds_the_truth_and_pickles():
    X, y = base()
    grid = {"options": [{"max_size": k} for k in (1, 2, 3)]}
    search = GridSearchCV(cu.PathRegressor(cu.best_subset, folds=None), grid).fit(X, y)
    loaded = pickle.loads(pickle.dumps(search))
    assert loaded.best_estimator_.selected_ == ["x0", "x1", "x2"]
    assert np.allclose(loaded.predict(X), LinearRegression().fit(X[:, :3], y).predict(X[:, :3]))


def test_a_pickled_regressor_does_not_carry_the_training_rows():
    X, y = base()
    longer = cu.PathRegressor().fit(np.tile(X, (50, 1)), np.tile(y, 50))
    assert len(pickle.dumps(longer)) < X.nbytes


@pytest.mark.slow
def test_the_selectors_agree_with_scikit_learns():
    X, y = cu.load_iris()
    ours, theirs = cu.RankSelector("anova", 3).fit(X, y), SelectKBest(f_classif, k=3).fit(X, y)
    assert list(ours.get_feature_names_out()) == list(theirs.get_feature_names_out())
    X, y = cu.load_diabetes()
    X, y, folds = X[:440], y[:440], KFold(4)
    ours = cu.WrapperSelector(LinearRegression(), size=3, folds=folds).fit(X, y)
    theirs = SequentialFeatureSelector(
        LinearRegression(), n_features_to_select=3, cv=folds, scoring="neg_mean_squared_error"
    ).fit(X, y)
    assert np.array_equal(ours.transform(X[X.columns[::-1]]), theirs.transform(X))


@pytest.mark.slow
def test_a_filter_takes_a_raw_table_inside_a_tuned_pipeline():
    X, y = shop()
    pipeline = make_pipeline(cu.RankSelector(), cu.Preparation(), LinearRegression())
    search = GridSearchCV(pipeline, {"rankselector__size": [1, 2, 3]}, cv=3).fit(X, y)
    loaded = pickle.loads(pickle.dumps(search.best_estimator_))
    assert loaded[0].selected_ == TRUTH
    assert loaded.score(*shop(seed=1)) > 0.85


@pytest.mark.parametrize(
    "searcher",
    [
        cu.PathRegressor(cu.best_subset, folds=None, options={"max_size": 3}),
        cu.PathRegressor(cu.relaxed_lasso_path, rule="one_se"),
        cu.WrapperSelector(LinearRegression(), size=3),
        cu.WrapperSelector(LinearRegression(), rule="one_se"),
    ],
)
def test_the_dummies_of_a_variable_enter_together_and_count_once(searcher):
    searcher = make_pipeline(cu.Preparation(), searcher).fit(*shop())[-1]
    used = searcher.coef_ != 0 if hasattr(searcher, "coef_") else searcher.get_support()
    assert searcher.selected_ == TRUTH
    assert list(searcher.feature_names_in_[used]) == [*TRUTH[:2], "region::east", "region::north"]


def test_the_wrappers_one_standard_error_rule_gives_up_a_marginal_variable():
    X, y = cu.load_prostate()
    best = cu.WrapperSelector(LinearRegression()).fit(X, y)
    simple = cu.WrapperSelector(LinearRegression(), rule="one_se").fit(X, y)
    table = best.by_size_
    limit = table.loc[len(best.selected_), ["error", "se"]].sum()
    assert len(simple.selected_) == table.index[table["error"] <= limit][0] < len(best.selected_)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (cu.PathRegressor("lasso"), "path function itself"),
        (cu.PathRegressor(rule="min"), "rule must be"),
        (cu.PathRegressor(), "text or categories in 'region'"),
        (cu.PathClassifier(cu.best_subset), "has no option for family"),
        (cu.RankSelector(size=0), "size must be"),
    ],
)
def test_misuse_names_its_cause(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(*shop())


def test_rows_that_may_not_belong_together_are_refused():
    X, y = cu.load_prostate()
    with pytest.raises(ValueError, match="different pandas indexes"):
        cu.PathRegressor().fit(X, y[::-1])
