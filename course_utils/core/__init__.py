"""The one place where users' input is checked. Bad input raises ValueError with the remedy."""

from .columns import is_nominal, listing, nominal_columns
from .numbers import check_new_rows, check_numbers, check_regression, check_response
from .options import check_choice, check_count, check_penalties, check_range
from .tables import as_table, as_target, check_classes
from .targets import holds_classes

__all__ = [
    "as_table",
    "as_target",
    "check_choice",
    "check_classes",
    "check_count",
    "check_new_rows",
    "check_numbers",
    "check_penalties",
    "check_range",
    "check_regression",
    "check_response",
    "holds_classes",
    "is_nominal",
    "listing",
    "nominal_columns",
]
