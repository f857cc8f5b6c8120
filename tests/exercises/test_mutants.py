"""Each solution with one slip in it: what the learner is told must be true."""

import inspect
import warnings
from dataclasses import replace

import numpy as np
import pytest

from tests.exercises.mutants import mutants
from tests.exercises.solutions import QUESTIONS, defined, source, verdict


def behaves_like(question, function, other):
    """Whether the two agree on inputs that the check did not use."""
    fresh = [case for seed in (11, 12) for case in question.cases(np.random.default_rng(seed))]
    comparison = replace(
        question, solution=other, fixed=fresh, cases=lambda _: [], mistakes=(), own_work=False
    )
    with warnings.catch_warnings(action="ignore"):
        return verdict(comparison, function).credit == 1


@pytest.mark.slow
@pytest.mark.parametrize("key", QUESTIONS)
def test_a_mutant_is_named_on_evidence_or_shown_a_failing_case(key):
    question = QUESTIONS[key]
    solution = defined(key, source(key))
    assert len(mutants(source(key))) >= 7
    for line, code in mutants(source(key)).items():
        mutant = defined(key, code)
        found = verdict(question, mutant)
        sentence, *rows = found.message.splitlines() or [""]
        named = [mistake for mistake in question.mistakes if mistake.message in sentence]

        if found.status == "correct":
            assert behaves_like(question, mutant, solution), line
        elif named:
            assert len({mistake.message for mistake in named}) == 1, line
            if named[0].pattern is None and named[0].recognise is None:
                assert behaves_like(question, mutant, named[0].example), (line, sentence)
        elif "return" not in code.splitlines()[-1]:
            assert "return" in sentence, line
        elif "returns nothing" not in sentence:
            shown = [row.split()[0] for row in rows if not row.startswith(" ")]
            inputs = list(inspect.signature(solution).parameters)
            assert shown[: len(inputs)] == inputs, line
            assert ("expected" in shown) == (question.accept is None), line
            assert ("returned" in shown) != ("raised" in sentence), line
            assert len(found.message) < 1500 and max(map(len, rows)) <= 100, line


def told(key, right, wrong):
    assert right in source(key)
    return verdict(QUESTIONS[key], defined(key, source(key).replace(right, wrong))).message


AUC = "univariate_criteria/auc_from_ranks"


def test_missing_brackets_get_a_case_that_can_be_worked_by_hand():
    assert told(AUC, "/ (n1 * n0)", "/ n1 * n0").splitlines() == [
        "The result differs from the right one.",
        "x         [1, 4, 6, 9, 2]",
        "positive  [False, True, False, True, False]",
        "expected  0.833333",  # five of the six pairs
        "returned  7.5",
    ]


@pytest.mark.parametrize(
    "ranks", ["np.argsort(np.argsort(x)) + 1", "np.array([np.sum(x <= v) for v in x])"]
)
def test_ties_are_blamed_when_they_are_the_cause(ranks):
    assert "ties" in told(AUC, "pd.Series(x).rank().to_numpy()", ranks)


@pytest.mark.parametrize("steps", range(1, 15))
@pytest.mark.parametrize("end", ["middle", "low", "high"])
def test_a_short_bisection_is_not_told_that_it_is_reversed(steps, end):
    code = source("ridge/lam_for_df").replace("100", str(steps))
    answer = defined("ridge/lam_for_df", code.replace("return middle", f"return {end}"))
    found = verdict(QUESTIONS["ridge/lam_for_df"], answer)
    assert found.message.startswith("The result differs") and "expected" in found.message


@pytest.mark.parametrize(
    ("key", "right", "wrong", "words"),
    [
        ("ridge/lam_for_df", "> df", "< df", "runs to one end"),
        ("lasso/lasso_descent", " / n", "", "explode"),
        ("lasso/violation", "b != 0", "b > 0", "result differs"),
        (
            "lasso/violation",
            "np.abs(c - lam / 2 * np.sign(b))",
            "c - lam / 2 * np.sign(b)",
            "differs",
        ),
        ("subset_selection/one_se_size", "ddof=1", "ddof=2", "result differs"),
        ("homework selection/honest_error", " / X.std(axis=0)", "", "[0, 0, 0, 0, 1, 1, 1, 1]"),
        ("homework ridge/simulate", "np.sqrt(0.5)", "0", "variance 0.5"),
        ("homework ridge/simulate", "np.sqrt(0.5)", "5", "variance 0.5"),
    ],
)
def test_slips_that_are_easily_taken_for_others(key, right, wrong, words):
    assert words in told(key, right, wrong)
