import pytest

from tests.grading.stored_runs import use_stored_runs


@pytest.fixture
def out(tmp_path, monkeypatch):
    """The grading folder `out` in an empty working folder. No kernel starts."""
    use_stored_runs(monkeypatch)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "out"
