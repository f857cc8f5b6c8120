import numpy as np
import pytest
from sklearn.linear_model import ElasticNet, Lasso, lars_path

import course_utils as cu
from tests.cases import base, reference

R_FITS = reference("prostate_elastic_net")["fits"]
TIGHT = {"tol": 1e-14, "max_iter": 100_000}


def assert_optimal(Z, y, b, lam, l2_ratio):
    """The optimality conditions of our objective, with some coefficients zero and some not."""
    pull = 2 * (Z - Z.mean(axis=0)).T @ (y - Z @ b) - 2 * lam * l2_ratio * b
    price = lam * (1 - l2_ratio)
    assert np.allclose(pull[b != 0], price * np.sign(b[b != 0]), atol=1e-5 * lam)
    assert np.all(np.abs(pull[b == 0]) <= price)
    assert b.any() and (l2_ratio == 1 or not b.all())


@pytest.mark.parametrize("fit", R_FITS, ids=lambda fit: f"{fit['lambda']}-{fit['alpha']}")
def test_converted_parameters_give_the_fits_and_the_arguments_recorded_from_r(fit):
    X, y = cu.load_prostate()
    model = ElasticNet(**cu.to_sklearn(fit["lambda"], len(y), fit["alpha"]), **TIGHT).fit(X, y)
    assert np.allclose(model.coef_, fit["coef"], atol=1e-8)
    # R was given y / sd, which divides its lambda by sd and leaves its alpha alone.
    sd = np.std(y)
    assert cu.to_glmnet(fit["lambda"], len(y), fit["alpha"], y_sd=sd) == pytest.approx(
        {"lambda": fit["glmnet_lambda"] * sd, "alpha": fit["glmnet_alpha"]}
    )


def test_the_default_is_the_lasso():
    X, y = base()
    assert_optimal(X, y, Lasso(cu.to_sklearn(60, 100)["alpha"], **TIGHT).fit(X, y).coef_, 60, 0)
    assert cu.to_glmnet(60, 100) == pytest.approx({"lambda": 0.3, "alpha": 1})


@pytest.mark.parametrize("l1_ratio", [0.5, 0.9, 1])
def test_a_scikit_learn_fit_is_optimal_for_our_converted_objective(l1_ratio):
    X, y = base()
    b = ElasticNet(alpha=0.5, l1_ratio=l1_ratio, **TIGHT).fit(X, y).coef_
    assert_optimal(X, y, b, **cu.from_sklearn(0.5, 100, l1_ratio))


@pytest.mark.parametrize("fit", reference("base_glmnet")["fits"])
def test_glmnet_given_the_raw_data_minimises_our_converted_objective(fit):
    X, y = base()
    ours = cu.from_glmnet(fit["lambda"], 100, fit["alpha"], y_sd=np.std(y))
    sd = X.std(axis=0)
    assert_optimal(X / sd, y, fit["coef"] * sd, **ours)


def test_the_lambda_of_esl_is_the_largest_inner_product_with_the_lasso_residual():
    X, y = base()
    X, y = X - X.mean(axis=0), y - y.mean()
    b = lars_path(X, y, method="lasso", alpha_min=0.3)[2][:, -1]
    theirs = np.abs(X.T @ (y - X @ b)).max()
    assert_optimal(X, y, b, cu.from_esl(theirs), 0)
    assert cu.to_esl(cu.from_esl(theirs)) == theirs
    assert cu.to_esl(7, l2_ratio=1) == cu.from_esl(7, l2_ratio=0.2) == 7


@pytest.mark.parametrize("lam", [0, 1e-9, 30])
@pytest.mark.parametrize("l2_ratio", [0, 0.2, 1])
def test_converting_there_and_back_changes_nothing(lam, l2_ratio):
    ours = pytest.approx({"lam": lam, "l2_ratio": l2_ratio})
    assert cu.from_sklearn(n=67, **cu.to_sklearn(lam, 67, l2_ratio)) == ours
    theirs = cu.to_glmnet(lam, 67, l2_ratio, y_sd=4)
    assert cu.from_glmnet(theirs["lambda"], 67, theirs["alpha"], y_sd=4) == ours


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cu.to_sklearn(-1, 10), "lam must be"),
        (lambda: cu.to_sklearn(np.inf, 10), "finite"),
        (lambda: cu.to_sklearn(1, 0), "n must be the number of rows"),
        (lambda: cu.to_sklearn(1, 10, 2), "l2_ratio must be"),
        (lambda: cu.from_sklearn(1, 10, -0.1), "l1_ratio must be"),
        (lambda: cu.to_glmnet(1, 10, 0.5), "y_sd=np.std"),
        (lambda: cu.from_glmnet(1, 10, 0.5, y_sd=0), "y_sd=np.std"),
        (lambda: cu.to_esl(np.nan), "lam must be"),
    ],
)
def test_unusable_parameters_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
