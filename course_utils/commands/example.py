"""`course example`: a small class to try the grader on, named as in a Moodle download."""

from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from ..grading.spreadsheets import table_text

_CELLS = {
    "open": "import matplotlib.pyplot as plt\n\nimport course_utils as cu\n\n"
    'hw = cu.homework("warmup", student="{student}")',
    "mean": 'hw.answer("mean", hw.data["y"].mean())',
    "standardise": 'hw.answer("standardise", lambda x: (x - x.mean()) / x.std())',
    "scatter": 'hw.answer("scatter", hw.data.plot.scatter("x", "y", figsize=(5, 3.4)))',
    "description": 'hw.answer("description", "{essay}")',
}
_ESSAYS = [
    "y rises with x, by about half a unit for each unit. The points scatter widely, so the "
    "relation is moderate. With 40 rows the slope is uncertain.",
    "There is a positive relation.",
    "The correlation is positive and fairly strong, which shows that x causes y.",
    "y grows with x, though far from exactly. Few points have x below 7, so I would not "
    "extrapolate there.",
    "The points rise from left to right.",
]
_CHANGES: list[dict[str, str]] = [
    {},
    {"standardise": 'hw.answer("standardise", lambda x: (x - x.mean()) / x.var())'},
    {"standardise": 'hw.answer("standardise", lambda x: (x - x.mean()) / x.var())', "mean": ""},
    {"mean": 'hw.answer("mean", hw.data["y"].mean()'},
    {"scatter": "import os\n\nos._exit(1)  # the kernel dies"},
    {"open": _CELLS["open"].format(student="s1")},
    {"open": _CELLS["open"].format(student="your id")},
]


def make_example(folder: Path) -> None:
    """Write submissions with typical accidents, and Moodle's worksheet for them."""
    if folder.exists() and any(folder.iterdir()):
        raise ValueError(f"{folder} is not empty. Name a new folder.")
    rows = []
    for k, changes in enumerate([*_CHANGES, {}], start=1):
        own = {"student": f"s{k}", "essay": _ESSAYS[(k - 1) % len(_ESSAYS)]}
        cells = [cell.format(**own) for cell in (_CELLS | changes).values() if cell]
        text = nbformat.writes(new_notebook(cells=list(map(new_code_cell, cells))))
        path = folder / "submissions" / f"Student {k}_{100 + k}_assignsubmission_file/warmup.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(text if k <= len(_CHANGES) else text[:200], encoding="utf-8")
        rows.append([f"Participant {100 + k}", f"Student {k}", "", "10.00", "-", ""])
    header = ["Identifier", "Full name", "Grade", "Maximum grade", "Last modified (grade)"]
    worksheet = table_text([*header, "Feedback comments"], rows)
    (folder / "worksheet.csv").write_bytes(worksheet.encode())
