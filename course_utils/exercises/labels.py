"""Putting the entries of an answer in the order of the solution's, by their labels."""

from collections.abc import Sequence
from typing import Any

from .comparing import same
from .plain import LABELS, UNORDERED, VALUES, bare, in_order

Labels = list[float | str]


class WrongLabels(Exception):
    """The answer and the solution both have labels, and not the same ones."""


def aligned(given: Any, wanted: Any, rows: Sequence[Any] = ()) -> Any:
    """`given` as bare data that can be compared with `bare(wanted)`, position by position.

    Where either has no labels, the positions count. `rows` are labels that `given` may carry
    although `wanted` has none.

    >>> aligned({"b": 2, "a": 1}, [1, 2], rows=["a", "b"])
    [1, 2]
    """
    values, labels = _parts(given)
    wanted_values, wanted_labels = _parts(wanted)
    if not isinstance(values, list) or not isinstance(wanted_values, list):
        return bare(values)
    if isinstance(wanted, dict) and UNORDERED in wanted:
        return in_order(bare(values))

    if labels and not wanted_labels:
        values = _by_implied_labels(values, labels[0], bare(wanted_values), rows)
    for axis, (ours, theirs) in enumerate(zip(labels, wanted_labels, strict=False)):
        order = _order(ours, theirs)
        if order is not None:
            values = [values[k] for k in order] if axis == 0 else _columns(values, order)
    if len(values) == len(wanted_values) and any(map(_is_container, values)):
        values = [aligned(*pair) for pair in zip(values, wanted_values, strict=True)]
    if labels and isinstance(wanted, dict) and VALUES not in wanted and len(values) == len(wanted):
        return dict(zip(wanted, bare(values), strict=True))
    return bare(values)


def _parts(value: Any) -> tuple[Any, list[Labels]]:
    """The values, and the labels of each axis. A table of one row or column counts as a Series."""
    if not isinstance(value, dict):
        return value, []
    if VALUES not in value:
        return list(value.values()), [_comparable(value)]
    values, labels = value[VALUES], [_comparable(axis) for axis in value.get(LABELS, [])]
    if len(labels) == 2 and 1 in map(len, labels):
        return [item for row in values for item in row], [max(labels, key=len)]
    return values, labels


def _comparable(labels: Any) -> Labels:
    """The labels with "0" and "0.0" as one."""

    def number_or_text(label: str) -> float | str:
        return float(label) if label.removeprefix("-").replace(".", "", 1).isdecimal() else label

    return [number_or_text(str(label)) for label in labels]


def _order(labels: Labels, wanted: Labels) -> list[int] | None:
    """Where each wanted label is, or None to go by position. 0, 1, 2, ... are no labels."""
    positions = list(range(len(wanted)))
    if labels in (wanted, positions) or len(labels) != len(wanted):
        return None
    where = {label: k for k, label in enumerate(labels)}
    if len(where) == len(labels) and where.keys() == set(wanted):
        return [where[label] for label in wanted]
    if wanted == positions or len(set(wanted)) < len(wanted):
        return None
    raise WrongLabels


def _by_implied_labels(values: list, labels: Labels, wanted: list, rows: Sequence[Any]) -> list:
    """Undo a sorting, which shows in labels that are the known rows or the positions, shuffled."""
    where = {label: k for k, label in enumerate(labels)}
    if len(values) == len(rows) and where.keys() == set(_comparable(rows)):
        return [values[where[label]] for label in _comparable(rows)]
    sorting_was_asked_for = same(bare(values), wanted, 0.01)
    if where.keys() == set(range(len(values))) and not sorting_was_asked_for:
        return [values[where[k]] for k in range(len(values))]
    return values


def _columns(rows: list[list], order: list[int]) -> list[list]:
    return [[row[k] for k in order] for row in rows]


def _is_container(value: Any) -> bool:
    return isinstance(value, list | dict)
