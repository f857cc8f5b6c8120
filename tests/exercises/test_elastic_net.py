"""The solutions must lead to the elastic net, and scikit-learn's defaults must be good enough."""

import numpy as np
import pytest
from sklearn.linear_model import ElasticNet, Lasso

import course_utils as cu
from course_utils.exercises.lessons.elastic_net import (
    QUESTIONS,
    augment,
    coordinate_update,
    sklearn_coef,
)
from tests.cases import reference

R_FITS = [fit for fit in reference("prostate_elastic_net")["fits"] if 0 < fit["alpha"] < 1]


@pytest.mark.parametrize("fit", R_FITS, ids=lambda fit: f"{fit['lambda']}-{fit['alpha']}")
def test_each_solution_leads_to_the_fit_from_r(fit):
    X, y = cu.load_prostate()
    Z, y = (X - X.mean()).to_numpy(), (y - y.mean()).to_numpy()
    penalty = fit["lambda"], fit["alpha"]

    b = np.zeros(8)
    for j in list(range(8)) * 200:
        b[j] = coordinate_update(Z, y, b, j, *penalty)
    Z_plus, y_plus, lam = augment(Z, y, *penalty)
    lasso = Lasso(lam / (2 * len(y_plus)), fit_intercept=False, tol=1e-10).fit(Z_plus, y_plus)

    for coef in (b, lasso.coef_, sklearn_coef(Z, y, *penalty)):
        assert np.allclose(coef, fit["coef"], atol=1e-7)


@pytest.mark.parametrize("seed", range(10))
def test_a_fit_with_the_default_tolerance_is_accepted(seed):
    def answer(Z, y, lam, l2_ratio):
        alpha = lam * (1 + l2_ratio) / (2 * len(y))
        return ElasticNet(alpha, l1_ratio=(1 - l2_ratio) / (1 + l2_ratio)).fit(Z, y).coef_

    (question,) = [question for question in QUESTIONS if question.name == "sklearn_coef"]
    assert question.judge(question.collect(answer, seed, None), seed, None).status == "correct"
