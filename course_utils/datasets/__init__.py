"""The bundled data sets, and simulators that also return the truth."""

from pkgutil import iter_modules

import lazy_loader

_LOADERS = [
    "diabetes",
    "gasoline",
    "iris",
    "penguins",
    "prostate",
    "ships",
    "streptomycin",
    "tumours",
]
_public = {
    "bundled": [f"load_{name}" for name in _LOADERS],
    "regression": ["simulate_esl", "simulate_linear"],
}
__getattr__, __dir__, _ = lazy_loader.attach(
    __name__, [module.name for module in iter_modules(__path__)], _public
)
__all__ = [name for names in _public.values() for name in names]
