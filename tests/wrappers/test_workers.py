"""The result does not depend on who does the work."""

import socket

import joblib
import pytest
from pandas.testing import assert_frame_equal
from sklearn.linear_model import LinearRegression
from sklearn.tree import ExtraTreeRegressor

import course_utils as cu
from course_utils.wrappers.search import STRATEGIES
from tests.cases import mixed

LOOPBACK = "127.0.0.1"
RANDOM_MODEL = ExtraTreeRegressor()  # unseeded: the search must seed it


def history(model, strategy, n_jobs):
    found = cu.search_subsets(model, *mixed(0), strategy, folds=3, n_jobs=n_jobs, budget=24)
    return found.history


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("model", [LinearRegression(), RANDOM_MODEL], ids=["fast", "black box"])
@pytest.mark.slow
def test_any_number_of_workers_tries_the_same_subsets_with_the_same_errors(model, strategy):
    with joblib.parallel_config(backend="threading"):
        shared = history(model, strategy, 3)
    assert_frame_equal(shared, history(model, strategy, 1), check_exact=True)


@pytest.mark.slow
def test_worker_processes_give_the_same_result():
    shared = history(RANDOM_MODEL, "forward", 2)
    assert_frame_equal(shared, history(RANDOM_MODEL, "forward", 1), check_exact=True)


@pytest.mark.slow
def test_a_dask_cluster_does_the_work_and_gives_the_same_result(monkeypatch, tmp_path):
    connect = socket.socket.connect

    def connect_on_loopback(self, address):
        assert address[0] == LOOPBACK
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", connect_on_loopback)
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=False,
        protocol="tcp://",  # so that the work is serialised, as between machines
        host=LOOPBACK,
        dashboard_address=None,
        local_directory=tmp_path,
        scheduler_kwargs={"dashboard_address": f"{LOOPBACK}:0"},  # its health page, on a free port
    )
    with cluster, distributed.Client(cluster), joblib.parallel_config(backend="dask"):
        shared = history(RANDOM_MODEL, "forward", -1)
        assert sum(worker.state.executed_count for worker in cluster.workers.values()) > 0
        compared = cu.compare_methods(*cu.load_prostate(), methods="lasso", n_jobs=-1).errors
    assert_frame_equal(compared, cu.compare_methods(*cu.load_prostate(), methods="lasso").errors)
    assert_frame_equal(shared, history(RANDOM_MODEL, "forward", 1), check_exact=True)
