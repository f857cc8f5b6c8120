"""Right solutions as students write them earn the same in the notebook and from the teacher."""

import re

import nbformat
import pytest
from nbclient import NotebookClient

from course_utils.grading.work import read_work
from tests.cases import ROOT
from tests.grading.classes import course, running_options
from tests.grading.kernels import graded

pytestmark = pytest.mark.slow

HELPERS = """
import numpy as np

def centre(X):
    print("centring", np.shape(X))
    return X - np.mean(X, axis=0)
"""
RIDGE = [
    """
import warnings
import matplotlib.pyplot as plt
%matplotlib inline

def simulate(rho, n, rng):
    print(f"drawing {n} rows")
    a, b = rng.standard_normal((2, n))
    table = pd.DataFrame({"x1": a, "x2": rho * a + np.sqrt(1 - rho**2) * b})
    display(table.head())
    return table, 2 * table.x1 + table.x2 + rng.normal(0, 0.5**0.5, n)
""",
    """
from helpers import centre

def ridge(X, y, lam):
    Z = centre(X)
    print(Z.shape)
    warnings.warn("check this")
    return pd.Series(np.linalg.inv(Z.T @ Z + lam * np.eye(Z.shape[1])) @ Z.T @ centre(y))
""",
    """
import logging, sys

def df(X, lam):
    np.log(np.zeros(1))  # NumPy warns
    logging.warning("lam = %s", lam)
    print("df", file=sys.stderr, flush=True)
    Z = centre(X)
    return np.trace(Z @ np.linalg.solve(Z.T @ Z + lam * np.eye(Z.shape[1]), Z.T))
""",
    """
from scipy.optimize import brentq

def lam_for_df(X, target):
    if target >= X.shape[1]:
        return 0
    high = 1.0
    while df(X, high) > target:
        high *= 10
    return brentq(lambda lam: df(X, lam) - target, 0, high, xtol=1e-14)
""",
    """
%%time
from tqdm.auto import tqdm

profiles = []
for rho in tqdm(RHOS):
    inputs, target = hw.data[rho]
    profiles.append([ridge(inputs, target, lam_for_df(inputs, d)).values for d in DFS])
profiles = np.array(profiles)
plt.plot(DFS, profiles[1]);
""",
    """
shares = pd.DataFrame(index=RHOS, columns=["first", "second"])
for rho in RHOS:
    d2 = np.linalg.eigvalsh(np.cov(hw.data[rho][0].T) * 99)[::-1]
    shares.loc[rho] = d2 / (d2 + lam_for_df(hw.data[rho][0], 1))
shares.to_csv("shares.csv")
shares = pd.read_csv("shares.csv", index_col=0)
""",
    "!echo peaks\nturns = (profiles[1, :, 1].max(), profiles[2, :, 1].min())",
]
SELECTION = [
    "ranking = X.corrwith(y).abs().sort_values(ascending=False).head().index",
    None,
    """
import matplotlib.pyplot as plt

def residuals(v, Z):
    design = pd.DataFrame(Z).assign(one=1).to_numpy()
    return pd.Series(np.asarray(v) - design @ np.linalg.pinv(design) @ np.asarray(v))

def partial_correlation(x, y, Z):
    a, b = residuals(x, Z), residuals(y, Z)
    if len(a) != 400:
        plt.scatter(a, b)
        plt.show()
    print(a.describe())
    return a.corr(b)
""",
    *[None] * 4,
    """
def strongest(X, y, k):
    return pd.DataFrame(X).corrwith(pd.Series(y)).abs().nlargest(k).index

def honest_error(X, y, folds, k):
    errors = []
    for fold in set(folds):
        print("fold", fold)
        out = folds == fold
        design = np.c_[np.ones(len(y)), X[:, strongest(X[~out], y[~out], k)]]
        errors += list(y[out] - design[out] @ np.linalg.lstsq(design[~out], y[~out])[0])
    return np.mean(np.square(errors))
""",
]


def as_a_student(name, own_cells):
    """The model solution up to its marked part, with these exercise cells in place of its own."""
    notebook = nbformat.read(ROOT / "notebooks" / "solutions" / name, as_version=4)
    end = next(k for k, cell in enumerate(notebook.cells) if "show and explain" in cell.source)
    notebook.cells[end:] = [nbformat.v4.new_code_cell("print(hw.score()['points'].to_json())")]
    exercises = [cell for cell in notebook.cells if "exercise" in cell.metadata.get("tags", [])]
    for cell, source in zip(exercises, own_cells, strict=False):
        cell.source = (source or cell.source).strip()
    notebook.cells[1].source = notebook.cells[1].source.replace("model-solution", "S 1234")
    return notebook


@pytest.mark.parametrize(
    ("name", "own_cells"),
    [("11_homework_ridge.ipynb", RIDGE), ("12_homework_selection.ipynb", SELECTION)],
    ids=["ridge", "selection"],
)
def test_the_notebook_the_check_and_the_teacher_agree_on_full_points(tmp_path, name, own_cells):
    notebook = as_a_student(name, own_cells)
    (tmp_path / "helpers.py").write_text(HELPERS)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    nbformat.write(notebook, tmp_path / name)
    shown = dict(re.findall(r'"([\w ]+)":"(\d+)"', notebook.cells[-1].outputs[0].text))
    assert shown.pop("automatic total") == "70", shown

    said = course("check", tmp_path / name, *running_options())
    assert dict(re.findall(r"(\w+) +(\d+) / \d+ +correct", said)) == shown

    work = read_work((tmp_path / name).read_bytes(), {"helpers.py": HELPERS.encode})
    result = graded([work], tmp_path / "out")[0].result
    assert {question: f"{result.answers[question].points:g}" for question in shown} == shown
    assert result.errors == []
