"""What a path function can do, as it declares it, for the functions that call it in folds."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

# Kept by function, and not on it: functools.wraps would copy it to a wrapper that does more.
_DECLARED: list[tuple[Callable[..., Any], Collection[str], bool]] = []


def path_function(takes: Collection[str] = (), refits: bool = False) -> Callable[[F], F]:
    """Declare what a function `f(X, y, **options) -> Path` can do. It stays the same function.

    takes   The options that its callers may set for it, such as "lams", "groups" or "weights".
    refits  Whether its path has `held_out_predictions`, which is quicker than calling it again.

    A function that declares nothing works too. It is called with the user's options alone.
    """

    def declare(function: F) -> F:
        _DECLARED.append((function, takes, refits))
        return function

    return declare


@dataclass(frozen=True)
class PathMethod:
    """A path function with the user's options, and what it has declared."""

    function: Callable[..., Any]
    options: dict[str, Any]
    takes: Collection[str] = ()
    refits: bool = False

    @classmethod
    def of(cls, function: Any, options: dict[str, Any] | None = None) -> Self:
        """The keywords of a functools.partial count as options."""
        options = options or {}
        if isinstance(function, partial) and not function.args:
            return cls.of(function.func, function.keywords | options)
        if not callable(function):
            raise ValueError(
                "The method must be a path function itself, such as cu.lasso_path with no quotes "
                f"and no brackets, not a {type(function).__name__}."
            )
        declared = (abilities for known, *abilities in _DECLARED if known is function)
        return cls(function, options, *next(declared, ()))  # type: ignore[arg-type]

    def given(self, **offered: Any) -> Self:
        """The method with those of these options that it takes and the user has not set."""
        unset = {name for name in self.takes if self.options.get(name) is None}
        return replace(self, options=self.options | {k: offered[k] for k in unset & set(offered)})

    def __call__(self, X: Any, y: Any, **options: Any) -> Any:
        return self.function(X, y, **self.options | options)
