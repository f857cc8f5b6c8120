"""Signs and lengths that the mathematics leaves free are free in the answers too."""

from dataclasses import replace

import numpy as np
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import course_utils as cu
from course_utils.exercises.lessons.feature_extraction import QUESTIONS
from tests.exercises.solutions import verdict

exercises = cu.exercises.for_lesson("feature_extraction")


def by_eigenvectors(X, k):
    return (X - X.mean(axis=0)) @ np.linalg.eigh(np.cov(X.T))[1][:, ::-1][:, :k]


def test_components_may_have_either_sign_but_only_as_whole_columns():
    assert exercises.check("pca_scores", lambda X, k: -by_eigenvectors(X, k)).status == "correct"
    assert exercises.check("pca_scores", lambda X, k: abs(by_eigenvectors(X, k))).credit == 0


def test_fishers_direction_may_come_from_least_squares_but_may_not_be_zero():
    def regression(X, y):
        return -7 * np.linalg.lstsq(X - X.mean(axis=0), y)[0]

    assert exercises.check("fisher_direction", regression).status == "correct"
    assert exercises.check("fisher_direction", lambda X, y: np.zeros(X.shape[1])).credit == 0


def test_scikit_learns_answers_are_accepted():
    peers = {
        "pca_scores": lambda X, k: PCA(k).fit_transform(X),
        "fisher_direction": lambda X, y: LinearDiscriminantAnalysis().fit(X, y).coef_,
    }
    for question in (q for q in QUESTIONS if q.name in peers):
        assert verdict(replace(question, own_work=False), peers[question.name]).credit == 1
