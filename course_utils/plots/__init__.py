"""Figures: functions that draw on an Axes, in one style.

A lesson's own figures are in a module named after it, as in `cu.plots.ridge`.
"""

from pkgutil import iter_modules

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submodules=[module.name for module in iter_modules(__path__)],
    submod_attrs={
        "display": ["use_style"],
        "style": ["panels", "colour", "colours"],
        "labels": ["label_ends"],
    },
)
