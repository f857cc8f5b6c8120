import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import PredefinedSplit, TimeSeriesSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import course_utils as cu
from course_utils.linear.tuning import CrossValidation
from tests.cases import base, mixed, wide

SPARSE = [cu.lasso_path, cu.elastic_net_path, cu.relaxed_lasso_path]


@pytest.mark.parametrize(
    ("method", "model"),
    [(cu.ridge_path, Ridge(0.8 * 12)), (cu.lasso_path, Lasso(12 / 200, tol=1e-13))],
)
def test_folds_are_scaled_afresh_and_get_their_share_of_the_penalty(method, model):
    (X, y), labels = base(), np.arange(100) % 5
    pipeline, folds = make_pipeline(StandardScaler(), model), PredefinedSplit(labels)
    errors = -cross_val_score(pipeline, X, y, cv=folds, scoring="neg_mean_squared_error")
    cv = cu.cross_validate(method, X, y, labels, lams=12)
    assert_allclose(cv.errors[:, 0], errors)
    assert_allclose([cv.mean[0], cv.se[0]], [errors.mean(), errors.std(ddof=1) / np.sqrt(5)])


def awkward(name):
    X, y = base()
    first = np.arange(100) == 0
    return {
        "correlated": mixed(1),
        "wide": wide(),
        "copies": (np.c_[X, X[:, :2], np.ones(100)], y),
        "rare category": (np.c_[X, first], y),
        "outlier in X": (X + 1e6 * np.outer(first, [1, 0, 0, 0, 0]), y),
        "outlier in y": (X, y + 1e9 * first),
        "offset and units": (X * [1e-3, 1, 1, 1, 1e3] + 1e4, y),
    }[name]


@pytest.mark.parametrize("method", SPARSE)
@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize(
    "name",
    [
        "correlated",
        "wide",
        "copies",
        "rare category",
        "outlier in X",
        "outlier in y",
        "offset and units",
    ],
)
@pytest.mark.slow
def test_the_quick_fold_fits_equal_plain_refits(method, standardize, name):
    (X, y), options = awkward(name), {"folds": 4, "standardize": standardize}
    quick = cu.cross_validate(method, X, y, **options)
    plain = cu.cross_validate(lambda *data, **given: method(*data, **given), X, y, **options)
    assert quick.errors.shape == (4, 100)
    assert_allclose(quick.errors, plain.errors, rtol=1e-6)


@pytest.mark.parametrize(
    "folds",
    [TimeSeriesSplit(3), [([*range(80), *range(10)], range(90, 100)), (range(50), range(50, 100))]],
)
def test_folds_that_do_not_partition_the_rows_are_fitted_as_given(folds):
    quick = cu.cross_validate(cu.lasso_path, *base(), folds)
    plain = cu.cross_validate(lambda X, y: cu.lasso_path(X, y), *base(), folds)
    assert_allclose(quick.errors, plain.errors)


def test_a_function_that_wraps_the_lasso_is_rerun_in_every_fold():
    rows_seen = []

    def wrapped(X, y):
        rows_seen.append(len(X))
        return cu.lasso_path(X, y)

    cu.cross_validate(wrapped, *base(), folds=4)
    assert rows_seen == [100, 75, 75, 75, 75]


@pytest.mark.parametrize("method", [*SPARSE, cu.ridge_path, cu.pcr_path, cu.pls_path])
def test_sorted_rows_are_shuffled(method):
    X, y = base()
    cv = cu.cross_validate(method, X[np.argsort(y)], np.sort(y))
    assert 1 - cv.mean.min() / y.var() == pytest.approx(0.92, abs=0.015)


def test_the_seed_decides_the_folds():
    first, again, other = (cu.cross_validate(cu.pcr_path, *base(), seed=s).mean for s in (1, 1, 2))
    assert np.array_equal(first, again) and not np.allclose(first, other)


def test_the_one_standard_error_rule_takes_the_simplest_step_under_the_line():
    means = np.array([9, 3.1, 2.9, 2, 2, 4])
    cv = CrossValidation(np.array([means - 1, means + 1]), np.ones(2), path=cu.pcr_path(*base()))
    assert (cv.best.df, cv.one_se.df) == (3, 2)
    assert cv.to_frame()["cv_error"].tolist() == pytest.approx([2, 2.9])


def test_the_mean_is_over_rows_when_folds_differ_in_size():
    (X, y), few = base(), np.arange(100) < 10
    misses = np.where(few, y - y[~few].mean(), y - y[few].mean())
    assert cu.cross_validate(cu.pcr_path, X, y, few).mean[0] == pytest.approx(np.mean(misses**2))


def test_a_fold_whose_path_ends_early_stays_at_its_last_model():
    errors = cu.cross_validate(cu.pcr_path, *wide(), folds=4).errors
    assert errors.shape == (4, 20)
    assert np.all(errors[:, 14:] == errors[:, [14]]) and np.all(errors[:, 13] != errors[:, 14])


def test_a_failure_in_a_fold_says_so():
    X, y = wide()
    with pytest.raises(ValueError, match="In a fold with 10 training rows"):
        cu.cross_validate(cu.backward_stepwise, X[:, :15], y, folds=2)
