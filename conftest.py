"""Settings for every test: the unit tests, the docstring examples and the notebooks."""

import os

import pytest

pytest_plugins = ["tests.reruns"]

os.environ["TQDM_DISABLE"] = "1"  # a bar appears only on a slow machine, so outputs would differ
for library in ("OMP", "OPENBLAS", "MKL"):
    os.environ.setdefault(f"{library}_NUM_THREADS", "1")  # the tests run side by side


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs the browser and bubblewrap, so there a skipped test is a failure."""
    report = yield
    if report.skipped and os.environ.get("COURSE_FORBID_SKIPS"):
        report.outcome = "failed"
    return report
