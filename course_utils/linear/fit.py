"""Printing has moved to `core`. This goes once its last importers have followed."""

from ..core import PrintsAsTable as PrintsAsTable
from ..core import number as number
