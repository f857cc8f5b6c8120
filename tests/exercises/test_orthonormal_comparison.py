"""Right answers that are worked out another way than the solutions must pass."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from sklearn.linear_model import lars_path

import course_utils as cu
from course_utils.exercises.lessons.orthonormal_comparison import QUESTIONS
from tests.exercises.solutions import verdict


def three_rules(a, lam):
    return np.array([cu.lq_threshold(a, lam, q) for q in (2, 1, 0)])


def budget_at_zero(a, j):
    Z = np.linalg.qr(np.random.default_rng(0).standard_normal((len(a), len(a)))).Q
    knots = lars_path(Z, Z @ a, method="lasso")[2].T
    return np.abs(knots[knots[:, j] == 0]).sum(axis=1).max()


def lq_estimate(a, lam, q):
    bounds = sorted([a / 20, a])
    found = minimize_scalar(lambda b: (a - b) ** 2 + lam * abs(b) ** q, bounds=bounds)
    return found.x if found.fun < a**2 else 0


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question.name)
def test_an_independent_answer_is_correct(question, seed):
    found = verdict(replace(question, own_work=False), globals()[question.name], seed)
    assert found.status == "correct", found
