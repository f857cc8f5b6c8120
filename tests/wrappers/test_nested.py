"""Nested cross-validation."""

import numpy as np
import pytest
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline

import course_utils as cu
from tests.cases import base, mixed


@pytest.mark.slow
def test_it_equals_cross_validation_of_a_pipeline_that_selects():
    (X, y), inner = mixed(4), KFold(2)
    selector = SequentialFeatureSelector(
        LinearRegression(), n_features_to_select=2, cv=inner, scoring="neg_mean_squared_error"
    )
    predicted = cross_val_predict(make_pipeline(selector, LinearRegression()), X, y, cv=KFold(3))
    nested = cu.nested_cross_validate(
        LinearRegression(), X, y, size=2, folds=KFold(3), inner_folds=inner
    )
    assert nested.error == pytest.approx(np.mean((predicted - y) ** 2))
    kept = [selector.fit(X[train], y[train]).get_support() for train, _ in KFold(3).split(X)]
    assert np.allclose(nested.frequency, np.mean(kept, axis=0))


@pytest.mark.parametrize("seed", range(3))
def test_pure_noise_looks_predictive_to_the_search_but_not_from_outside(seed):
    normal = np.random.default_rng(seed).standard_normal
    X, y = normal((40, 100)), normal(40)
    nested = cu.nested_cross_validate(LinearRegression(), X, y, size=5)
    assert nested.inner_errors.mean() < 0.6 * y.var() and nested.error > 0.9 * y.var()


def test_fold_labels_keep_rows_together_in_the_inner_loop_too():
    (X, y), labels = base(), np.arange(100) // 25
    nested = cu.nested_cross_validate(LinearRegression(), X, y, folds=labels)
    first = cu.search_subsets(LinearRegression(), X[25:], y[25:], folds=labels[25:])
    assert nested.to_frame().loc[1, "inner_error"] == pytest.approx(first.error)
    with pytest.raises(ValueError, match="fewer than two of the given folds"):
        cu.nested_cross_validate(LinearRegression(), X, y, folds=labels // 2)
