"""The solutions against independent answers, and other ways in which learners write them."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

import course_utils as cu
from course_utils.exercises.lessons import classes_and_counts as solved
from tests.exercises.solutions import QUESTIONS, verdict


def test_newtons_steps_end_at_scikit_learns_fit_and_its_log_loss():
    X, y = cu.datasets.classes_and_counts.screening(500)
    A, b = np.c_[np.ones(500), X], np.zeros(11)
    for _ in range(12):
        b = solved.newton_step(A, y, b)
    theirs = LogisticRegression(C=np.inf, tol=1e-10).fit(X, y)
    assert np.allclose(b, np.r_[theirs.intercept_, theirs.coef_[0]], atol=1e-4)
    assert solved.deviance(y, A @ b) == pytest.approx(1000 * log_loss(y, theirs.predict_proba(X)))


def test_undoing_the_weights_gives_each_groups_share_back():
    x, y = np.repeat([[0], [1]], 10, axis=0), np.r_[[1] * 1, [0] * 9, [1] * 4, [0] * 6]
    fit = LogisticRegression(C=np.inf, tol=1e-10, class_weight={1: 7}).fit(x, y)
    assert np.allclose(solved.unweighted(fit.predict_proba([[0], [1]])[:, 1], 7), [0.1, 0.4])


def test_the_poisson_path_begins_at_lam_max():
    Z, y, t = QUESTIONS["classes_and_counts/poisson_lam_max"].cases(np.random.default_rng(1))[1]
    lams = solved.poisson_lam_max(Z, y, t) * np.array([1.001, 0.999])
    assert cu.lasso_path(Z, y, lams, family="poisson", offset=np.log(t)).size.tolist() == [0, 1]


@pytest.mark.parametrize("threshold", [1, 6])
def test_the_group_threshold_minimises_the_penalised_square(threshold):
    def criterion(b):
        return np.sum((b - a) ** 2) / 2 + threshold * np.linalg.norm(b)

    a = np.array([3.0, -4])
    found = minimize(criterion, a, method="Nelder-Mead").x
    assert np.allclose(solved.group_threshold(a, threshold), found, atol=1e-3)


def by_the_hessian(A, y, b):
    mu = expit(A @ b)
    return b + np.linalg.inv(A.T @ np.diag(mu * (1 - mu)) @ A) @ A.T @ (y - mu)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("deviance", lambda y, eta: -2 * log_expit(np.where(y == 1, eta, -eta)).sum()),
        ("newton_step", by_the_hessian),
        ("unweighted", lambda mu, k: expit(logit(mu) - np.log(k))),
        ("group_threshold", lambda a, t: a * max(0, 1 - t / np.linalg.norm(a))),
    ],
)
def test_another_right_way_is_accepted(name, answer):
    assert verdict(QUESTIONS[f"classes_and_counts/{name}"], answer).status == "correct"


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("deviance", lambda y, eta: 2 * np.sum(np.log(1 + np.exp(eta)) - y * eta), "not finite"),
        ("deviance", lambda y, eta: -2 * np.log(abs(1 - y - expit(eta))).sum(), "not finite"),
        ("deviance", lambda y, eta: -2 * np.log(abs(1 - y - expit(eta)) + 1e-15).sum(), "expected"),
        ("group_threshold", lambda a, t: a / (n := np.linalg.norm(a)) * max(n - t, 0), "NaN"),
    ],
)
def test_a_natural_first_try_is_told_what_went_wrong(name, answer, words):
    assert words in verdict(QUESTIONS[f"classes_and_counts/{name}"], answer).message
