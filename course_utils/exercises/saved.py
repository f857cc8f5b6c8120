"""Which saved file is the notebook that this kernel runs, and whether it is up to date.

A kernel is not told. Jupyter gives it a name at its start, which a rename or Save As outdates, so
the cells that were run decide and the name only settles ties.
"""

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from IPython import get_ipython

_last_run: dict[str, float] = {}  # the time at which each cell's source was last run


def follow_cells() -> str:
    """Note what is run, from the running cell on. Returns that cell."""
    shell = get_ipython()
    if shell is None or not hasattr(shell, "kernel"):
        return ""
    running = shell.kernel.get_parent("shell").get("content", {}).get("code", "").strip()
    if not _last_run:
        shell.events.register("pre_run_cell", _note)
    _last_run[running] = time.time()
    return running


def _note(cell: Any) -> None:
    if (source := cell.raw_cell.strip()) not in ("", "hw.check()"):
        _last_run[source] = time.time()


def this_notebook(folder: Path, opening: str) -> Path | None:
    """The notebook that holds the `opening` cell, and then the cells that were run last."""
    shell = get_ipython()
    in_vs_code = shell and shell.user_ns.get("__vsc_ipynb_file__")
    named = Path(in_vs_code or os.environ.get("JPY_SESSION_NAME", ""))
    wanted = [opening, *sorted(_last_run, key=_last_run.__getitem__, reverse=True)]
    cells = {path: _cells(path) for path in [named, *_newest_first(folder)]}
    likely = [path for path in cells if opening in cells[path] or (path == named and cells[path])]
    return max(likely, key=lambda path: [cell in cells[path] for cell in wanted], default=None)


def unsaved_cells(notebook: Path) -> list[str]:
    """The cells that were run after the file was saved, and are not in it."""
    saved, cells = notebook.stat().st_mtime, _cells(notebook)
    return [cell for cell, when in _last_run.items() if when > saved and cell and cell not in cells]


def _newest_first(folder: Path) -> list[Path]:
    return sorted(filter(Path.is_file, folder.glob("*.ipynb")), key=os.path.getmtime, reverse=True)


def _cells(notebook: Path) -> set[str]:
    with suppress(OSError, ValueError, LookupError, TypeError):
        cells = json.loads(notebook.read_bytes())["cells"]
        return {"".join(cell["source"]).strip() for cell in cells} - {""}
    return set()
