"""A pytest plugin: when nbval has run a notebook, its kernel runs each cell again, last to first.

nbval compares the first run's text with the stored text. The second run must repeat the first,
pictures included. `test_notebooks.py` rules out the reused names that this order could hide.
"""

import pytest
from nbval.plugin import IPyNbCell, IPyNbFile


class CellRunAgain(IPyNbCell):
    def __init__(self, *, name, parent, first):
        super().__init__(name, parent, first.cell_num, first.cell, first.options)
        self.first = first

    def compare_outputs(self, test, ref):
        skipped = [key for key in self.parent.skip_compare if not key.startswith("image/")]
        return super().compare_outputs(test, self.first.test_outputs, skipped)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if isinstance(collector, IPyNbFile) and report.passed:
        collector.add_marker("slow")
        report.result += [
            CellRunAgain.from_parent(collector, name=f"{cell.name} again", first=cell)
            for cell in reversed(report.result)
        ]
    return report
