"""The default figures of a path stay readable whatever the units and the collinearity."""

import numpy as np
import pytest
from matplotlib.figure import Figure

import course_utils as cu
from course_utils.plots.paths import plot_path

X, y = cu.load_diabetes()


def named(ax):
    return {line.get_label(): line for line in ax.lines if not line.get_label().startswith("_")}


@pytest.mark.parametrize("method", [cu.lasso_path, cu.ridge_path, cu.forward_stepwise])
def test_the_picture_does_not_depend_on_the_units(method):
    tables = X, X * 10.0 ** np.arange(-5, 5)
    usual, scaled = (named(method(table, y).plot(ax=Figure().subplots())) for table in tables)
    assert usual["bmi"].get_ydata()[-1] == pytest.approx(24.73, abs=0.1)
    assert np.allclose(usual["bmi"].get_xydata(), scaled["bmi"].get_xydata())


def test_the_penalty_is_on_a_log_scale_with_the_models_size_above():
    path = cu.lasso_path(X, y)
    for ax in [
        path.plot(ax=Figure().subplots()),
        cu.cross_validate(cu.lasso_path, X, y).plot(ax=Figure().subplots()),
    ]:
        (top,) = ax.child_axes
        sizes = [len(path.at(lam=lam).selected) for lam in top.get_xticks()]
        assert ax.get_xscale() == "log" and len(sizes) > 5
        assert [int(label.get_text()) for label in top.get_xticklabels()] == sizes


def test_an_error_that_falls_a_long_way_is_on_a_log_scale():
    cv = cu.cross_validate(cu.pls_path, *cu.load_gasoline(), 3)
    assert cv.plot(ax=Figure().subplots()).get_yscale() == "log"


def test_a_multinomial_path_has_a_line_for_each_class_and_variable():
    inputs, species = cu.load_iris()
    path = cu.lasso_path(inputs, species, lams=[10, 1], family="multinomial")
    line = named(plot_path(path, ax=Figure().subplots()))["petal_width: virginica"]
    assert np.allclose(line.get_ydata(), path.coef[:, 2, 3] * inputs["petal_width"].std(ddof=0))
