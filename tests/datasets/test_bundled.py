import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets

import course_utils as cu
from tests.cases import reference

R = reference("prostate_least_squares")


def test_the_prostate_correlations_are_table_3_1():
    X, y = cu.load_prostate()
    assert (X.columns.tolist(), y.name) == (R["predictors"], "lpsa")
    assert_allclose(X.corr(), R["table_3_1"]["correlation"], rtol=1e-8)


def test_the_books_units_are_the_raw_ones_standardised_over_all_97_men():
    for rows in ("train", "test", "all"):
        raw, book = cu.load_prostate(rows, units="raw")[0], cu.load_prostate(rows)[0]
        assert_allclose(book, (raw - R["scaling_mean"]) / R["scaling_sd"], atol=1e-8)


def test_the_training_and_test_men_are_all_the_men():
    (X, y), (X_test, y_test) = cu.load_prostate("train"), cu.load_prostate("test")
    assert (len(X), len(X_test)) == (67, 30) and X.index.equals(y.index)
    assert pd.concat([X, X_test]).sort_index().equals(cu.load_prostate("all")[0])
    assert np.mean((y_test - y.mean()) ** 2) == pytest.approx(R["test_mse_of_training_mean"], 1e-8)


def test_the_prostate_weight_in_row_32_is_the_corrected_one():
    X, _ = cu.load_prostate("all", units="raw")
    assert np.exp(X["lweight"][31]) == pytest.approx(44.9, abs=0.01)


@pytest.mark.parametrize("option", [{"rows": "training"}, {"units": "standard"}])
def test_an_unknown_option_lists_the_known_ones(option):
    with pytest.raises(ValueError, match="must be one of '(train|book)'"):
        cu.load_prostate(**option)


def test_diabetes_and_iris_are_those_of_scikit_learn():
    diabetes, iris = datasets.load_diabetes(scaled=False), datasets.load_iris()
    X, y = cu.load_diabetes()
    assert X.columns.tolist() == reference("diabetes_subsets")["predictors"]
    assert_allclose(np.c_[X, y], np.c_[diabetes.data, diabetes.target])
    flowers, species = cu.load_iris()
    assert_allclose(flowers, iris.data)
    assert species.tolist() == iris.target_names[iris.target].tolist()


def test_the_spectra_have_a_column_for_each_wavelength():
    X, y = cu.load_gasoline()
    assert X.columns.tolist() == [f"nm{length}" for length in range(900, 1701, 2)]
    assert len(X) == 60 and np.isfinite(X.to_numpy()).all() and y.between(83, 90).all()


def test_the_penguins_keep_their_gaps():
    X, y = cu.load_penguins()
    assert y.value_counts().to_dict() == {"Adelie": 152, "Gentoo": 124, "Chinstrap": 68}
    assert sorted(X.isna().sum()) == [0, 0, 2, 2, 2, 2, 11]
    assert X.select_dtypes(exclude="number").columns.tolist() == ["island", "sex"]


def test_the_streptomycin_counts_are_those_given_to_r():
    table, expected = cu.load_streptomycin(), reference("streptomycin_chi2")
    assert (table.index.tolist(), table.columns.tolist()) == (expected["rows"], expected["columns"])
    assert_array_equal(table, expected["observed"])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("load", [cu.load_prostate, cu.load_iris])
def test_a_loaded_table_is_the_learners_own_to_change(load):
    X, _ = load()
    before = X.copy()
    X["extra"] = X.iloc[0, 0] = 99.0
    assert load()[0].equals(before)


def test_the_tumours_are_scikit_learns_with_named_classes_in_two_halves():
    theirs, (X, y) = datasets.load_breast_cancer(), cu.load_tumours("all")
    assert_array_equal(X, theirs.data)
    assert y.value_counts().to_dict() == {"benign": 357, "malignant": 212}
    train, test = cu.load_tumours("train")[0], cu.load_tumours("test")[0]
    assert (len(train), len(test)) == (285, 284) and pd.concat([train, test]).sort_index().equals(X)


def test_the_ships_give_the_fit_of_rs_glm_to_the_table_in_mass():
    ships, incidents = cu.load_ships()
    X = pd.get_dummies(ships.drop(columns="months"), drop_first=True)
    fit = cu.maximum_likelihood(X, incidents, family="poisson", offset=np.log(ships["months"]))
    coef = [-0.543344, -0.687402, -0.075961, 0.325579, 0.697140, 0.818427, 0.453427, 0.384467]
    assert_allclose([fit.intercept, *fit.coef], [-6.405902, *coef], atol=1e-5)
    assert (len(X), fit.deviance) == (34, pytest.approx(38.695052))
