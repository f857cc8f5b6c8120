"""Cross-validated lasso and elastic net, leave-one-out ridge and PLS, beside their peers.

All run on one thread with the same ten folds. The data are those of ESL's Figure 3.6, with its
correlation 0.85 and also with none, where coordinate descent is at its best. LassoCV and
ElasticNetCV get our penalties; LassoLarsCV and cv.glmnet choose their own. The lasso's peers keep
their default tolerance, and ElasticNetCV gets tol=1e-8, while our fits are exact or, in
folds of nearly uncorrelated columns, right to about 1e-8. The peers' coordinate descent is cut off
at max_iter, converged or not, so its times are lower bounds.

cv.glmnet takes part if R and its glmnet package are installed.
"""

import shutil
import subprocess
import tempfile
import tracemalloc
import warnings
from pathlib import Path

import numpy as np
from sklearn.cross_decomposition import PLSRegression
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import ElasticNetCV, LassoCV, LassoLarsCV, RidgeCV
from sklearn.model_selection import PredefinedSplit
from threadpoolctl import threadpool_limits
from timing import best_time, compare, heading

import course_utils as cu

SHAPES = [(300, 31), (2000, 200), (20_000, 100), (100, 2000)]
GLMNET = """
suppressMessages(library(glmnet))
arguments <- commandArgs(trailingOnly = TRUE)
file <- arguments[1]
table <- matrix(readBin(file, "double", file.size(file) / 8), as.integer(arguments[2]))
folds <- table[, 1]; y <- table[, 2]; X <- table[, -(1:2)]
cat(min(replicate(3, system.time(cv.glmnet(X, y, foldid = folds))[["elapsed"]])))
"""


def simulate(n, p, rho):
    truth = cu.simulate_linear(n, cu.simulate_esl(n, p).coef, rho=rho, noise_sd=2.5)
    return (truth.X - truth.X.mean(axis=0)) / truth.X.std(axis=0), truth.y


def time_glmnet(X, y, folds):
    """{"cv.glmnet": seconds}, or nothing if it cannot be run."""
    if shutil.which("Rscript") is None:
        return {}
    with tempfile.TemporaryDirectory() as folder:
        script, data = Path(folder, "time.R"), Path(folder, "data")
        script.write_text(GLMNET)
        np.column_stack([folds + 1, y, X]).T.tofile(data)
        run = subprocess.run(["Rscript", script, data, str(len(y))], capture_output=True, text=True)
    return {"cv.glmnet": float(run.stdout)} if run.returncode == 0 else {}


def time_fit(model, X, y):
    return {type(model).__name__: best_time(lambda: model.fit(X, y), budget=1)}


def descent_options(cv, folds, l2_ratio):
    n, p = cv.path.problem.Z.shape
    alphas = [cu.to_sklearn(lam, n, l2_ratio)["alpha"] for lam in cv.path.lam if lam > 0]
    return {"alphas": alphas, "cv": PredefinedSplit(folds), "max_iter": 1000 if n > p else 100}


def lasso(X, y, folds, label):
    def ours():
        return cu.cross_validate(cu.lasso_path, X, y, folds)

    peers = {
        **time_glmnet(X, y, folds),
        **time_fit(LassoCV(**descent_options(ours(), folds, 0)), X, y),
        **time_fit(LassoLarsCV(cv=PredefinedSplit(folds)), X, y),
    }
    compare(f"lasso CV, {label}", best_time(ours), peers, 2 if len(X) > X.shape[1] else 1)


def elastic_net(X, y, folds, label):
    def ours():
        return cu.cross_validate(cu.elastic_net_path, X, y, folds, l2_ratio=0.5)

    l1_ratio = cu.to_sklearn(1, len(y), 0.5)["l1_ratio"]
    peer = ElasticNetCV(l1_ratio=l1_ratio, tol=1e-8, **descent_options(ours(), folds, 0.5))
    compare(f"elastic net CV, {label}", best_time(ours, budget=1), time_fit(peer, X, y), 2)


def ridge(X, y, _, label):
    lams = np.geomspace(1e5, 1e-2, 100)
    ours = best_time(lambda: cu.ridge_path(X, y, lams).loo, budget=1)
    compare(f"ridge, 100 penalties, leave-one-out, {label}", ours, time_fit(RidgeCV(lams), X, y), 3)


def pls():
    X, y = simulate(3000, 3000, 0)
    peer = time_fit(PLSRegression(3, scale=False), X, y)
    compare("PLS, 3 directions, 3,000 x 3,000", best_time(lambda: cu.pls_path(X, y, 3)), peer, 1)


def memory():
    """The peak memory of fitting and printing, as a multiple of the size of X."""
    print("\n| fit and print | rows x columns | peak memory over X |\n| --- | --- | --- |")
    for function, n, p, options in [
        (cu.coordinate_descent, 100_000, 10, {"lam": 100}),
        (cu.ridge_path, 1_000_000, 10, {}),
        (cu.ridge_posterior, 100, 20_000, {"sigma": 1, "tau": 1}),
    ]:
        X = np.random.default_rng(0).standard_normal((n, p))
        y = X[:, 0] + np.random.default_rng(1).standard_normal(n)
        tracemalloc.start()
        repr(function(X, y, **options))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"| {function.__name__} | {n:,} x {p:,} | {peak / X.nbytes:.1f} |")


def main():
    warnings.simplefilter("ignore", ConvergenceWarning)
    every = [(n, p, rho) for rho in (0.85, 0) for n, p in SHAPES]
    heading()
    for race, cases in [(lasso, every), (elastic_net, every), (ridge, every[:3])]:
        for n, p, rho in cases:
            race(*simulate(n, p, rho), np.arange(n) % 10, f"{n:,} x {p:,}, correlation {rho}")
    pls()
    memory()


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
