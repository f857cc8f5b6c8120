import pickle

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

import course_utils as cu

PENALISED = [cu.ridge_path, cu.lasso_path, cu.elastic_net_path, cu.relaxed_lasso_path]
each_method = pytest.mark.parametrize("method", [*PENALISED, cu.pcr_path, cu.pls_path])
X, y = cu.load_prostate(units="raw")


@each_method
def test_arrays_fits_and_tables_agree_in_the_units_of_x(method):
    path = method(X, y)
    predictions = path.intercept + X.to_numpy() @ path.coef.T
    assert_allclose(path.predict(X), predictions)
    assert_allclose(path.rss, np.sum((y.to_numpy()[:, None] - predictions) ** 2, axis=0))
    assert_allclose([fit.predict(X) for fit in path], predictions.T)
    assert_allclose(path.to_frame()[list(X)], path.coef)
    assert path.rss[0] > path.rss[-1] == pytest.approx(cu.least_squares(X, y).rss)


@each_method
def test_columns_are_matched_by_name(method):
    path = method(X, y)
    assert_allclose(path.predict(X[X.columns[::-1]]), path.predict(X))
    with pytest.raises(ValueError, match="lacks the columns 'age'"):
        path[1].predict(X.drop(columns="age"))


@each_method
def test_a_path_prints_plots_and_pickles(method):
    path = method(X, y)
    assert repr(path).startswith(f"{path.method} path: {len(path)} steps, 8 variables")
    assert "lcavol" in path._repr_html_()
    lines = {line.get_label(): line for line in path.plot("df", ax=Figure().subplots()).lines}
    assert_allclose(
        lines["age"].get_xydata(), np.c_[path.df, path.coef[:, 2] * X["age"].std(ddof=0)]
    )
    assert_allclose(pickle.loads(pickle.dumps(path)).coef, path.coef)


@each_method
def test_missing_values_are_refused_by_name(method):
    with pytest.raises(ValueError, match="1 of 67 rows, in the columns 'age'"):
        method(X.assign(age=X["age"].mask(X.index == X.index[0])), y)


@pytest.mark.parametrize("method", PENALISED)
def test_a_fit_between_the_steps_is_exact(method):
    assert_allclose(method(X, y).at(lam=13.7).coef, method(X, y, lams=13.7).coef[0])
    with pytest.raises(ValueError, match="not negative"):
        method(X, y, lams=[1, -1])


def test_a_size_gives_the_least_shrunk_fit_with_that_many_variables():
    path = cu.lasso_path(X, y)
    fit = path.at(size=3)
    assert fit.selected == ["lcavol", "lweight", "svi"]
    assert len(path.at(lam=0.999 * fit.lam).selected) == 4


@pytest.mark.parametrize(
    ("method", "request_", "message"),
    [
        (cu.lasso_path, {}, "exactly one"),
        (cu.lasso_path, {"lam": 1, "s": 0.5}, "exactly one"),
        (cu.lasso_path, {"s": 1.2}, "from 0 to 1"),
        (cu.lasso_path, {"size": 9}, "run from 0 to 8"),
        (cu.ridge_path, {"size": 2}, "keeps every variable"),
        (cu.elastic_net_path, {"df": 8.5}, "from 0 to 8"),
        (cu.pcr_path, {"lam": 1}, "no penalty"),
        (cu.pcr_path, {"s": 0.5}, "no shrinkage factor"),
    ],
)
def test_a_fit_that_the_path_does_not_have_is_refused(method, request_, message):
    with pytest.raises(ValueError, match=message):
        method(X, y).at(**request_)
