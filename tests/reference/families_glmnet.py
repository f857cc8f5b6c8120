"""Write families_glmnet.json. Needs R with glmnet: python -m tests.reference.families_glmnet"""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from tests.linear.outcomes import FAMILIES, sample

LAMBDAS = [0.1, 0.03, 0.005]
FACTORS = [0, 2, 1, 0.5, 1.5, 1]  # glmnet scales its factors to a mean of 1, which these have
CASES = {
    "lasso": "alpha = 1",
    "elastic net": "alpha = 0.4",
    "ridge": "alpha = 0",
    "as given": "alpha = 1, standardize = FALSE",
    "everything": f"alpha = 1, weights = w, offset = o, penalty.factor = c{tuple(FACTORS)}",
    "wide": "alpha = 1",
}
SCRIPT = """
suppressMessages(library(glmnet))
read <- function(name) drop(as.matrix(read.table(name)))
X <- read("X"); y <- read("y"); w <- read("w"); o <- read("o")
arguments <- list(X, y, family = "{family}", lambda = c{lambdas}, thresh = 1e-20, maxit = 1e7, {case})
fit <- do.call(glmnet, arguments)
first <- if (is.matrix(o)) o[1:5, ] else o[1:5]
cat(format(predict(fit, X[1:5, ], type = "response", newoffset = first), digits = 12), "\\n")
cat(format(deviance(fit), digits = 12), "\\n")
cat(format(do.call(cv.glmnet, c(arguments, list(foldid = 0:(nrow(X) - 1) %% 4 + 1)))$cvm, digits = 12))
"""  # noqa: E501


def data(family, case):
    return sample(family, 40, 100) if case == "wide" else sample(family)


def run(family, case):
    """The means of the first five rows in R's order; the deviances; the cross-validated ones."""
    script = SCRIPT.format(family=family, lambdas=tuple(LAMBDAS), case=CASES[case])
    with tempfile.TemporaryDirectory() as folder:
        for name, values in zip("Xywo", data(family, case), strict=True):
            np.savetxt(Path(folder, name), values)
        Path(folder, "fit.R").write_text(script)
        lines = subprocess.check_output(["Rscript", "fit.R"], cwd=folder, text=True).splitlines()
    values = [list(map(float, line.split())) for line in lines]
    return dict(zip(["mean", "deviance", "cv"], values, strict=True))


if __name__ == "__main__":
    found = {f"{family}, {case}": run(family, case) for family in FAMILIES for case in CASES}
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in found.items())
    Path(__file__).with_suffix(".json").write_text(f"{{\n{lines}\n}}\n")
