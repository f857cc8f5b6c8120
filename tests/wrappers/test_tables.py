"""Real tables, the result's methods, and input that cannot be used."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import course_utils as cu
from course_utils.wrappers.search import STRATEGIES
from tests.cases import base


def shops():
    """Sales depend on the region and the size, which is sometimes missing."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"age": rng.normal(size=90), "size": rng.normal(size=90)})
    X = X.assign(region=rng.choice(["east", "north", "west"], 90), sign=rng.choice(["a", "b"], 90))
    y = 2 * X["size"] + X["region"].map({"east": 0, "north": 4, "west": -4}) + rng.normal(size=90)
    X.loc[::10, "size"] = np.nan
    return X, y


def preparing(numbers=None):
    columns = make_column_transformer(
        (SimpleImputer(), numbers or make_column_selector(dtype_include="number")),
        (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_exclude="number")),
    )
    return make_pipeline(columns, LinearRegression())


def test_a_pipeline_encodes_and_imputes_inside_the_folds():
    X, y = shops()
    found = cu.search_subsets(preparing(), X, y, size=2, folds=KFold(3))
    assert found.selected == ["size", "region"]
    chosen = X[found.selected]
    predicted = cross_val_predict(preparing(), chosen, y, cv=KFold(3))
    assert found.error == pytest.approx(np.mean((predicted - y) ** 2))
    assert np.allclose(found.predict(X.iloc[:, ::-1]), preparing().fit(chosen, y).predict(chosen))


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_dummies_of_a_variable_enter_and_leave_together(strategy):
    X, y = shops()
    X = pd.get_dummies(X.fillna(0), drop_first=True)
    groups = {"region_north": "region", "region_west": "region"}
    found = cu.search_subsets(LinearRegression(), X, y, strategy, 2, groups=groups, force="age")
    assert found.selected == ["age", "region_north", "region_west"]
    assert found.selected_groups == ["age", "region"]
    assert all(("region_north" in s) == ("region_west" in s) for s in found.history["subset"])


@pytest.mark.parametrize("force", ["ends", "x4", 4, [0, "x4"]])
def test_a_group_is_forced_by_its_label_or_by_any_of_its_columns(force):
    groups = ["ends", "b", "c", "d", "ends"]
    found = cu.search_subsets(LinearRegression(), *base(), size=2, groups=groups, force=force)
    assert found.selected == ["x0", "x1", "x4"]


def test_predictions_match_columns_by_name():
    X, y = cu.load_prostate()
    found = cu.search_subsets(LinearRegression(), X, y, size=2)
    wanted = LinearRegression().fit(X[found.selected], y).predict(X[found.selected])
    assert np.allclose(found.predict(X.iloc[:, ::-1]), wanted)
    assert np.allclose(found.predict(X.to_numpy()), wanted)
    with pytest.raises(ValueError, match="lacks the columns 'lcavol'"):
        found.predict(X.drop(columns="lcavol"))


def test_with_no_variables_the_prediction_is_the_mean():
    X, y = base()
    assert np.allclose(cu.search_subsets(LinearRegression(), X, y, size=0).predict(X), y.mean())


def test_the_plot_and_the_table_show_the_best_subset_of_each_size():
    found = cu.search_subsets(LinearRegression(), *base(), "exhaustive")
    least = found.history.groupby("size")["error"].min()
    tried, best, chosen = found.plot(ax=Figure().subplots()).lines
    assert len(tried.get_xdata()) == 32
    assert np.allclose(best.get_ydata(), least) and np.allclose(found.to_frame()["error"], least)
    assert chosen.get_xydata().tolist() == [[least.idxmin(), least.min()]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model": LinearRegression}, "with brackets"),
        ({"model": SimpleImputer()}, "model that predicts"),
        ({"model": LogisticRegression()}, "Use a regressor"),
        ({"model": LogisticRegression(), "y": np.ones(100)}, "only one class"),
        ({"y": ["a", "b"] * 50}, "use a classifier"),
        ({"y": np.ones(99)}, "different lengths"),
        ({"y": np.r_[np.nan, np.ones(99)]}, "1 of 100 rows"),
        ({"X": np.r_[[[1, np.nan]], np.ones((99, 2))]}, "1 of 100 rows, in the columns 'x1'"),
        ({"X": pd.DataFrame({"code": pd.Categorical([1, 2] * 50)})}, "categories in 'code'"),
        ({"X": pd.DataFrame({"pi": ["3,14", "2,5"] * 50})}, "decimal=','"),
        ({"strategy": "sideways"}, "strategy must be one of"),
        ({"size": 6}, "size must be a number from 0 to 5"),
        ({"size": 1, "force": [0, 1]}, "counts the 2 forced"),
        ({"force": "x9"}, "force names 'x9'"),
        ({"groups": [1, 2]}, "each of the 5 columns"),
        ({"groups": {"x9": "a"}}, "X lacks 'x9'"),
        ({"size": 4, "budget": 3}, "budget of 3 subsets ran out"),
        ({"n_jobs": 0}, "n_jobs must be"),
        ({"scoring": "luck"}, "scoring must be one of"),
    ],
)
def test_unusable_input_is_refused_with_its_cause(change, message):
    X, y = base()
    with pytest.raises(ValueError, match=message):
        cu.search_subsets(**{"model": LinearRegression(), "X": X, "y": y} | change)


def test_a_transformer_tied_to_column_names_is_told_to_use_a_selector():
    with pytest.raises(ValueError, match="make_column_selector"):
        cu.search_subsets(preparing(["age", "size"]), *shops())


@pytest.mark.filterwarnings("ignore:R.2 score is not well-defined")
def test_an_undefined_error_stops_the_search_and_names_the_cause():
    with pytest.raises(ValueError, match="undefined in fold 1.*single row"):
        cu.search_subsets(LinearRegression(), *base(), folds="loo", scoring="r2")


def test_a_target_as_large_as_a_timestamp_hides_no_gain():
    X, y = base()
    assert cu.search_subsets(LinearRegression(), X[:, :3], y + 2e12).selected == ["x0", "x1", "x2"]


@pytest.mark.parametrize("offset", [0, 1e6, 2e12])
def test_rounding_adds_nothing_to_a_perfect_fit(offset):
    X, _ = base()
    found = cu.search_subsets(LinearRegression(), X, X[:, 1] - X[:, 3] + offset, "exhaustive")
    assert found.selected == ["x1", "x3"]
