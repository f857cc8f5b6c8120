"""The errors of single subsets: against Weka, scikit-learn, and the slow way."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import KFold, cross_val_predict, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.estimator_checks import check_estimator

import course_utils as cu
from course_utils.wrappers.black_box import BlackBoxScorer
from course_utils.wrappers.least_squares import LeastSquaresScorer
from tests.cases import base, reference

IRIS = reference("iris_leave_one_out")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("variant", "k"), [("fisher", 3), ("uci", 3), ("fisher", 1), ("fisher", 5)]
)
def test_all_16_iris_counts_are_wekas(variant, k):
    X, y = cu.load_iris()
    if variant == "uci":
        X.iloc[[34, 37]] = [4.9, 3.1, 1.5, 0.1]
    tried = cu.search_subsets(cu.TieVotingKNN(k), X, y, "exhaustive", folds="loo").history
    assert list(map(list, tried["subset"])) == IRIS["subsets"]
    assert np.allclose(150 * tried["error"], IRIS[variant]["weka"][f"ibk_k{k}"])


def test_tie_voting_is_a_scikit_learn_classifier_that_ignores_row_order():
    check_estimator(cu.TieVotingKNN(), on_skip=None)
    X, y = cu.load_iris()
    X = X[["sepal_length"]]
    forwards, backwards = cu.TieVotingKNN().fit(X, y), cu.TieVotingKNN().fit(X[::-1], y[::-1])
    assert np.array_equal(forwards.predict_proba(X), backwards.predict_proba(X))


@pytest.mark.parametrize(
    "model", [LinearRegression(), KNeighborsRegressor(), DecisionTreeRegressor(random_state=1)]
)
def test_errors_are_scikit_learns_pooled_over_unequal_folds(model):
    (X, y), folds = base(), KFold(3, shuffle=True, random_state=0)
    found = cu.search_subsets(model, X, y, "exhaustive", size=2, folds=folds)
    for names, error in zip(found.history["subset"], found.history["error"], strict=True):
        inputs = X[:, [int(name[1:]) for name in names]]
        assert error == pytest.approx(
            np.mean((cross_val_predict(model, inputs, y, cv=folds) - y) ** 2)
        )


@pytest.mark.parametrize(("scoring", "perfect"), [("roc_auc", 1), ("neg_log_loss", 0)])
def test_a_named_scorer_becomes_an_error_with_its_standard_error(scoring, perfect):
    (X, y), model = base(), LogisticRegression()
    found = cu.search_subsets(model, X, y > 0, "backward", 5, KFold(4), scoring=scoring)
    scores = cross_val_score(model, X, y > 0, cv=KFold(4), scoring=scoring)
    assert found.error == pytest.approx(perfect - scores.mean())
    assert found.se == pytest.approx(scores.std(ddof=1) / 2)


def design(kind):
    rng = np.random.default_rng(1)
    X = rng.standard_normal((6 if kind == "wide" else 31, 5 if kind == "wide" else 3))
    y = X[:, 0] - X[:, 1] + rng.standard_normal(len(X))
    changed = {
        "tied": X.round(),
        "duplicate": X[:, [0, 1, 0]],
        "nearly duplicate": np.c_[X[:, :2], X[:, 0] + 1e-7 * X[:, 2]],
        "constant": np.c_[X[:, :2], np.full(len(X), 0.1)],
        "offset": X + 1e9,
        "units": X * np.geomspace(1e-7, 1e3, X.shape[1]),
    }
    return changed.get(kind, X), y


@pytest.mark.slow
@pytest.mark.parametrize(
    "kind",
    ["plain", "wide", "tied", "duplicate", "nearly duplicate", "constant", "offset", "units"],
)
@pytest.mark.parametrize(
    "model",
    [
        LinearRegression(),
        make_pipeline(StandardScaler(), LinearRegression()),
        KNeighborsRegressor(2),
        make_pipeline(MinMaxScaler(), KNeighborsClassifier(2)),
        cu.TieVotingKNN(2),
    ],
    ids=["least squares", "scaled least squares", "k-NN", "scaled k-NN classes", "tie voting"],
)
def test_a_fast_scorer_equals_the_slow_way(model, kind):
    X, y = design(kind)
    y = y > np.median(y) if hasattr(model, "predict_proba") else y
    objective = cu.search_subsets(model, X, y, "exhaustive", folds=3).objective
    subsets, fast = list(objective.error), objective.scorer
    assert type(fast) is not BlackBoxScorer
    slow = BlackBoxScorer(fast.task).errors(subsets, 0)
    assert np.allclose(fast.errors(subsets, 0), slow, rtol=1e-5 if kind == "offset" else 1e-8)
    if kind == "plain":
        assert np.isfinite(fast.shortcut(subsets[1:], 0)).all()  # so the model was not called


class Doubled(LinearRegression):
    def predict(self, X):
        return 2 * super().predict(X)


@pytest.mark.parametrize(
    "model",
    [
        Doubled(),
        Ridge(),
        LinearRegression(fit_intercept=False),
        LinearRegression(positive=True),
        make_pipeline(PolynomialFeatures(), LinearRegression()),
        KNeighborsRegressor(weights="distance"),
        KNeighborsRegressor(p=1),
    ],
)
def test_a_model_that_only_resembles_a_fast_one_gets_its_own_error(model):
    X, y = base()
    found = cu.search_subsets(model, X, y, "backward", size=5, folds=KFold(2))
    predicted = cross_val_predict(model, X, y, cv=KFold(2))
    assert found.error == pytest.approx(np.mean((predicted - y) ** 2))


def awkward(kind):
    rng = np.random.default_rng(2)
    X = rng.standard_normal((12 if kind == "wide" else 60, 14 if kind == "wide" else 7))
    y = X[:, 0] - X[:, 1] + 0.5 * X[:, 5] + rng.standard_normal(len(X))
    rare = np.arange(len(X))[:, None] == [0, 1]
    changed = {
        "copies": np.c_[X, X[:, [0, 0, 5]]],
        "all dummies": np.c_[X, np.eye(3)[rng.integers(3, size=len(X))]],
        "constant in a fold": np.c_[X, rare, np.full(len(X), 0.1)],
        "copies in a fold": np.c_[X, X[:, 0] + rare[:, 0]],
        "nearly copies": np.c_[X, X[:, :2] + [1e-7, 1e-3] * rng.standard_normal((len(X), 2))],
        "units": X * np.geomspace(1e-7, 1e3, X.shape[1]),
        "offset": X + 1e5,
    }
    return changed.get(kind, X), y


@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize("strategy", ["floating", "backward"])
@pytest.mark.parametrize(
    "kind",
    [
        "plain",
        "copies",
        "all dummies",
        "constant in a fold",
        "copies in a fold",
        "nearly copies",
        "units",
        "offset",
        "wide",
    ],
)
@pytest.mark.slow
def test_updated_fits_equal_refits(kind, strategy, grouped):
    X, y = awkward(kind)
    strategy = "forward" if kind == "wide" and strategy == "backward" else strategy
    groups = np.arange(X.shape[1]) % 5 if grouped else None
    found = cu.search_subsets(
        LinearRegression(), X, y, strategy, folds=2, groups=groups, patience=9
    )
    subsets = list(map(found.objective.space.columns, found.objective.error))
    task, errors = found.objective.scorer.task, found.history["error"].to_numpy()
    slow = task.splits.score(lambda fold: BlackBoxScorer(task).errors(subsets[::3], fold))
    assert np.allclose(errors[::3], slow.mean, rtol=1e-7)


@pytest.mark.parametrize("kind", ["plain", "copies", "all dummies", "constant in a fold"])
def test_a_stepwise_search_solves_only_its_first_subset_afresh(kind, monkeypatch):
    solved, solve = set(), LeastSquaresScorer.shortcut

    def watched(self, subsets, fold):
        solved.update(subsets)
        return solve(self, subsets, fold)

    monkeypatch.setattr(LeastSquaresScorer, "shortcut", watched)
    cu.search_subsets(LinearRegression(), *awkward(kind), "backward", size=1)
    assert len(solved) == 1


@pytest.mark.parametrize("pipeline", [False, True])
@pytest.mark.slow
def test_a_scoring_function_may_look_at_the_coefficients(pipeline):
    def penalised(model, X, y):
        coef = (model[-1] if pipeline else model).coef_
        return -np.mean((model.predict(X) - y) ** 2) - 2 * np.count_nonzero(coef)

    X, y = base()
    model = make_pipeline(StandardScaler(), LinearRegression()) if pipeline else LinearRegression()
    found = cu.search_subsets(model, X, y, scoring=penalised)
    assert found.selected == ["x0", "x1"]
    assert found.history["error"][0] == pytest.approx(y.var(), rel=0.1)
    assert (
        cu.WrapperSelector(model, options={"scoring": penalised}).fit(X, y).selected_
        == found.selected
    )


@pytest.mark.parametrize("size_of", [np.max, lambda coef: coef[0]])
def test_a_scoring_function_may_expect_at_least_one_coefficient(size_of):
    def penalised(model, X, y):
        return -np.mean((model.predict(X) - y) ** 2) - 0.01 * size_of(np.abs(model.coef_))

    X, y = base()
    found = cu.search_subsets(LinearRegression(), X, y, size=1, scoring=penalised)
    assert found.selected == cu.search_subsets(LinearRegression(), X, y, size=1).selected
    assert found.history["error"][0] == pytest.approx(y.var(), rel=0.1)
