"""No module or package imports, however indirectly, one that imports it."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

from tests.cases import ROOT

FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for pattern in ("*.py", "*.pyi")  # a stub lists what its package loads when asked
    for path in (ROOT / "course_utils").rglob(pattern)
}


def imported_by(module):
    """Imports in functions and for type checking count too, but not those of `plot` methods."""
    path = FILES[module]
    package = module if path.stem == "__init__" else module.rpartition(".")[0]
    nodes = [ast.parse(path.read_text(encoding="utf-8"))]
    for node in nodes:
        if not (isinstance(node, ast.FunctionDef) and node.name.startswith("plot")):
            nodes.extend(ast.iter_child_nodes(node))
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        if isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            inside = (f"{source}.{alias.name}" for alias in node.names)
            yield from (name if name in FILES else source for name in inside)


@pytest.mark.slow
@pytest.mark.parametrize("depth", [None, 2], ids=["modules", "packages"])
def test_there_are_no_import_circles(depth):
    def unit(module):
        return ".".join(module.split(".")[:depth])

    order = TopologicalSorter()
    for module in FILES:
        needed = {unit(name) for name in imported_by(module) if name in FILES}
        order.add(unit(module), *needed - {unit(module)})
    assert "course_utils.core" in order.static_order()  # a CycleError names the circle


def test_the_core_imports_no_method():
    inside = [module for module in FILES if module.startswith("course_utils.core")]
    used = {
        name.split(".")[1] for module in inside for name in imported_by(module) if name in FILES
    }
    assert used == {"core", "arrays", "progress"}
