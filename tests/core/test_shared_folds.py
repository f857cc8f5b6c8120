"""`folds`, `row_groups` and `seed` mean the same in every function that takes them."""

import tracemalloc
from functools import partial, wraps

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GroupKFold, KFold, LeaveOneOut, PredefinedSplit, TimeSeriesSplit

import course_utils as cu
from course_utils.core import make_splits
from tests.cases import base

OLS = LinearRegression()


def tuned(X, y, **options):
    cv = cu.cross_validate(cu.forward_stepwise, X, y, **options)
    return cv.mean[-1], cv.se[-1]


def searched(X, y, **options):
    found = cu.search_subsets(OLS, X, y, size=X.shape[1], **options)
    return found.error, found.se


def nested(X, y, **options):
    found = cu.nested_cross_validate(OLS, X, y, "backward", X.shape[1], **options)
    return found.error, found.se


def compared(X, y, **options):
    found = cu.compare_methods(X, y, methods="least squares", **options)
    return found.error.item(), found.se.item()


def ranked(X, y, **options):
    return cu.rank_features(X, y, "polynomial", **options)["score"].to_numpy()


def regressor(X, y, row_groups=None, **options):
    return cu.PathRegressor(cu.ridge_path, **options).fit(X, y, groups=row_groups).coef_


def wrapper_selector(X, y, row_groups=None, **options):
    return cu.WrapperSelector(OLS, **options).fit(X, y, groups=row_groups).by_size_["error"]


def rank_selector(X, y, row_groups=None, **options):
    selector = cu.RankSelector("polynomial", options=options)
    return selector.fit(X, y, groups=row_groups).ranking_["score"]


LEAST_SQUARES = [tuned, searched, nested, compared]  # each gives the full fit's error and its se
EVERY = [*LEAST_SQUARES, ranked, regressor, wrapper_selector, rank_selector]


def sites():
    """Six sites. The inputs give away the site, and y is noise that each site shares."""
    rng, site = np.random.default_rng(0), np.repeat(np.arange(6), 10)
    X = rng.normal(size=(6, 5))[site] + 0.05 * rng.normal(size=(60, 5))
    y = rng.normal(size=6)[site] + 0.05 * rng.normal(size=60)
    return pd.DataFrame(X).add_prefix("x"), pd.Series(y), pd.Series(site).map("site {}".format)


@pytest.mark.slow
@pytest.mark.parametrize("method", LEAST_SQUARES)
@pytest.mark.parametrize(
    "folds",
    [
        lambda: 4,
        lambda: KFold(3).split(range(100)),
        lambda: PredefinedSplit(np.arange(100) % 4),
        lambda: TimeSeriesSplit(3),
        lambda: list(TimeSeriesSplit(3, gap=2).split(range(100))),
        lambda: list("abc" * 33 + "a"),
    ],
    ids=["number", "generator", "predefined", "time", "listed time", "labels"],
)
def test_every_form_of_folds_gives_the_error_and_se_worked_by_hand(method, folds):
    (X, y), splits = base(), make_splits(folds(), 100)
    errors = [np.mean((OLS.fit(X[a], y[a]).predict(X[b]) - y[b]) ** 2) for a, b in splits]
    rows = [len(test) for _, test in splits]
    mean = np.average(errors, weights=rows)
    se = np.sqrt(np.average((errors - mean) ** 2, weights=rows) / (len(rows) - 1))
    assert method(X, y, folds=folds()) == pytest.approx((mean, se))


@pytest.mark.parametrize("method", EVERY)
def test_listing_the_same_folds_again_changes_nothing(method):
    once = list(KFold(4).split(range(100)))
    assert np.allclose(method(*base(), folds=3 * once), method(*base(), folds=once))


@pytest.mark.slow
def test_repeated_folds_do_not_make_the_one_standard_error_rule_keep_more():
    X, y = cu.load_diabetes()
    folds = 20 * list(PredefinedSplit(np.arange(len(y)) % 5).split())
    once, again = (cu.cross_validate(cu.forward_stepwise, X, y, f) for f in (folds[:5], folds))
    assert np.allclose(again.se, once.se) and again.one_se.df == once.one_se.df == 3
    selector = cu.WrapperSelector(OLS, rule="one_se", folds=folds).fit(X, y)
    assert selector.selected_ == selector.set_params(folds=folds[:5]).fit(X, y).selected_


@pytest.mark.parametrize("method", EVERY)
@pytest.mark.parametrize("option", ["folds", "row_groups"])
@pytest.mark.parametrize("array", [False, True])
def test_labels_in_another_order_than_the_rows_are_refused(method, option, array):
    X, y, site = sites()
    X = X.sample(frac=1, random_state=0)
    y, X = y[X.index], X.to_numpy() if array else X
    with pytest.raises(ValueError, match=f"and {option} have different pandas indexes"):
        method(X, y, **{option: site})


@pytest.mark.parametrize("method", EVERY)
@pytest.mark.parametrize("folds", [6, 10, "loo", GroupKFold(6)])
@pytest.mark.slow
def test_row_groups_are_held_out_whole(method, folds):
    X, y, site = sites()
    assert np.allclose(method(X, y, folds=folds, row_groups=site), method(X, y, folds=site))


@pytest.mark.parametrize("method", LEAST_SQUARES)
def test_row_groups_stop_the_sites_from_leaking(method):
    X, y, site = sites()
    assert (
        method(X, y, folds=3)[0]
        < 0.1 * y.var()
        < y.var()
        < method(X, y, folds=3, row_groups=site)[0]
    )


@pytest.mark.parametrize("method", EVERY)
def test_folds_that_divide_a_group_are_refused(method):
    X, y, site = sites()
    with pytest.raises(ValueError, match="divide row_groups: row 0 is held out"):
        method(X, y, folds=np.arange(60) % 3, row_groups=site)


@pytest.mark.parametrize("folds", [3, "loo", GroupKFold(3), np.arange(60) // 20])
def test_inner_folds_keep_the_groups_whole_too(folds):
    groups = np.arange(60) // 5
    outer = make_splits(folds, 60, row_groups=groups)
    for rows, _ in outer:
        inner = outer.inner(rows)
        assert len(inner) > 1
        assert all(set(groups[rows[a]]).isdisjoint(groups[rows[b]]) for a, b in inner)


def test_groups_with_a_rare_class_are_spread_over_the_folds():
    groups, classes = np.arange(120) // 4, np.isin(np.arange(120), [1, 50, 99]) * 1
    for seed in range(10):
        splits = make_splits(3, 120, seed=seed, classes=classes, row_groups=groups)
        assert [classes[test].sum() for _, test in splits] == [1, 1, 1]


def test_stability_selection_keeps_row_groups_in_one_half():
    (X, y, site), seen = sites(), []

    def watched(X, y):
        seen.append(site[X.index].value_counts().tolist())
        return cu.lasso_path(X, y)

    cu.stability_selection(watched, X, y, row_groups=site, pairs=4)
    assert seen == 8 * [[10, 10, 10]]


@pytest.mark.parametrize("method", EVERY)
def test_a_seed_is_a_whole_number_or_a_generator(method):
    first, again = (method(*base(), seed=np.random.default_rng(1)) for _ in range(2))
    assert np.array_equal(first, again)
    with pytest.raises(ValueError, match="seed must be a whole number"):
        method(*base(), seed=0.5)


@pytest.mark.parametrize(
    "path", [cu.lasso_path, cu.elastic_net_path, cu.relaxed_lasso_path, cu.ridge_path]
)
def test_penalties_that_are_bound_to_the_function_are_the_steps(path):
    lams = [1000, 100, 10]
    wanted = cu.cross_validate(path, *base(), lams=lams, standardize=False)
    bound = partial(path, lams=lams, standardize=False)
    for function in [bound, lambda X, y: bound(X, y)]:
        cv = cu.cross_validate(function, *base())
        assert cv.path.lam.tolist() == lams and np.allclose(cv.errors, wanted.errors, rtol=1e-3)
        assert cu.PathRegressor(function).fit(*base()).fit_.lam == wanted.best.lam


def test_a_wrapper_does_not_inherit_what_a_function_declares():
    rows_seen = []

    @wraps(cu.lasso_path)
    def wrapped(X, y):
        rows_seen.append(len(X))
        return cu.lasso_path(X, y)

    cu.cross_validate(wrapped, *base(), folds=2)
    assert rows_seen == [100, 50, 50]


@pytest.mark.parametrize("folds", ["loo", LeaveOneOut()])
def test_leaving_one_out_stores_no_training_rows(folds):
    tracemalloc.start()
    splits = make_splits(folds, 1000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(splits[7][0]) == 999 and peak < 1e6  # the training rows would take 8e6


def test_too_many_folds_are_refused_with_the_alternative():
    X = np.random.default_rng(0).normal(size=(100_001, 2))
    with pytest.raises(ValueError, match=r"limit is 100,000.*\.loo"):
        cu.cross_validate(cu.ridge_path, X, X[:, 0], "loo")


def test_pooled_results_print_as_tables():
    cv, outer = cu.cross_validate(cu.pcr_path, *base()), cu.nested_cross_validate(OLS, *base())
    assert repr(cv).startswith("PCR: 10-fold") and "outer_error" in repr(outer)
