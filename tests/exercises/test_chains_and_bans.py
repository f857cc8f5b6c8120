"""An accepted answer serves where it is reused, and nothing is refused without notice."""

import numpy as np
import pytest

import course_utils as cu
from tests.exercises.solutions import QUESTIONS, cells, defined, position, source, verdict

DESCENT = """
def lasso_descent(Z, y, lam, sweeps):
    b = np.zeros(Z.shape[1])
    for j in list(range(len(b))) * sweeps:
        b[j] = soft_threshold({pull}, lam / 2) / len(y)
    return b
"""
PULL = "Z[:, j] @ (y - Z @ b) + len(y) * b[j]"


@pytest.mark.parametrize(
    ("body", "accepted"),
    [
        ("return [np.sign(a) * max(abs(a) - t, 0) for a in z]", False),
        ("return [np.sign(a) * max(abs(a) - t, 0) for a in np.atleast_1d(z)]", False),
        ("s = z - t * np.sign(z); s[abs(z) < t] = 0; return s", False),
        ("return z - z.clip(-t, t)", False),
        ("return pd.Series(z - np.clip(z, -t, t))", False),
        ("return np.where(abs(z) > t, z - t * np.sign(z), 0)", True),
        ("return np.vectorize(lambda a: a - min(max(a, -t), t), otypes=[float])(z)", True),
        ("return (z - np.clip(z, -t, t)).tolist()", True),
    ],
)
def test_a_soft_threshold_is_accepted_only_if_coordinate_descent_can_use_it(body, accepted):
    code = f"def soft_threshold(z, t):\n    {body}\n"
    key = "lasso/soft_threshold"
    assert verdict(QUESTIONS[key], defined(key, code)).credit == accepted
    for pull in [PULL, f"float({PULL})"] * accepted:
        descent = defined("lasso/lasso_descent", code + DESCENT.format(pull=pull))
        assert verdict(QUESTIONS["lasso/lasso_descent"], descent).status == "correct"


def test_coordinate_descent_may_call_the_courses_threshold_but_not_its_solver():
    question = QUESTIONS["lasso/lasso_descent"]
    code = DESCENT.format(pull=PULL).replace("soft_threshold", "cu.soft_threshold")
    assert verdict(question, defined("lasso/lasso_descent", code)).status == "correct"
    found = verdict(question, lambda Z, y, lam, _: cu.lasso_path(Z, y).at(lam=lam).coef)
    assert "calls course_utils" in found.message and "cu.lasso_path(Z, y)" in found.message
    assert (
        "for you to write" in verdict(QUESTIONS["lasso/soft_threshold"], cu.soft_threshold).message
    )


def test_the_bisection_may_call_the_learners_own_df():
    code = source("ridge/lam_for_df").replace(
        "np.sum(d**2 / (d**2 + middle))", "effective_df(d, middle)"
    )
    answer = defined("ridge/lam_for_df", source("ridge/effective_df") + code)
    assert verdict(QUESTIONS["ridge/lam_for_df"], answer).status == "correct"


def test_df_must_work_without_a_penalty_as_its_text_says():
    def by_the_dual(X, lam):
        d2 = np.r_[np.linalg.svd(X - X.mean(axis=0), compute_uv=False) ** 2, 0]
        return np.sum(d2 / (d2 + lam))

    assert "NaN" in verdict(QUESTIONS["homework ridge/df"], by_the_dual).message


def test_the_conversion_to_scikit_learn_may_not_be_handed_over():
    from sklearn.linear_model import ElasticNet

    def answer(Z, y, lam, l2_ratio):
        return ElasticNet(**cu.to_sklearn(lam, len(y), l2_ratio)).fit(Z, y).coef_

    assert "calls course_utils" in verdict(QUESTIONS["elastic_net/sklearn_coef"], answer).message


@pytest.mark.parametrize("key", QUESTIONS)
def test_the_text_states_each_ban_and_each_exception(key):
    question = QUESTIONS[key]
    text = " ".join(cells(key.split("/")[0])[position(key) - 1].source.split("### ")[-1].split())
    assert ("without `cu`" in text) == question.own_work
    banned = question.own_work and "sklearn" not in question.allowed
    assert ("scikit-learn or statsmodels" in text) == banned
    assert ("may call `cu.soft_threshold`" in text) == ("soft_threshold" in question.allowed)
