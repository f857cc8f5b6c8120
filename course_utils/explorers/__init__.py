"""Figures with sliders: a module for each lesson, as in `cu.explorers.ridge.profiles()`.

`ALL` maps the name of every explorer to the function that builds it.
"""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

_MODULES = [module.name for module in iter_modules(__path__)]
_LESSONS = [name for name in _MODULES if name not in ("engine", "controls", "screen")]


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"{__name__}.{name}")
    if name == "ALL":
        modules = {lesson: __getattr__(lesson) for lesson in _LESSONS}
        return {
            f"{lesson}.{explorer}": getattr(module, explorer)
            for lesson, module in modules.items()
            for explorer in module.__all__
        }
    raise AttributeError(f"There is no lesson {name!r} with explorers. Try one of {_LESSONS}.")


def __dir__() -> list[str]:
    return ["ALL", *_LESSONS]
