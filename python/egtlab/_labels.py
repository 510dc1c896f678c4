"""Puts the entries of data frames, series and dicts in the order of the strategies."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from egtlab._values import items, refusal
from egtlab._vector import Vector

Labels = Sequence[Any] | None
# Finding the names can take work, so they are asked for only if there are labels to match.
Names = Callable[[], Sequence[str]]


def name_of(label: object) -> str:
    """A label of several levels, such as a role and its strategy, is joined with dots."""
    return ".".join(map(str, label)) if isinstance(label, tuple) else str(label)


def _are_numbers(labels: Sequence[Any]) -> bool:
    return all(isinstance(label, numbers.Integral) for label in labels)


def axes(value: Any) -> list[Labels]:
    """The labels along each axis of a pandas, xarray or Polars object. Numbering from 0 counts as none."""
    if hasattr(value, "dims") and hasattr(value, "indexes"):
        found = [value.indexes.get(dimension) for dimension in value.dims]
    elif hasattr(value, "to_numpy") and hasattr(value, "axes"):
        found = value.axes
    elif hasattr(value, "to_numpy") and hasattr(value, "columns"):
        found = [None, value.columns]
    else:
        return []
    listed = [[] if labels is None else list(labels) for labels in found]
    return [None if _are_numbers(own) and own == list(range(len(own))) else own for own in listed]


def _shown(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names[:10]) + (", ..." if len(names) > 10 else "")


def order(labels: Labels, names: Names, where: str) -> list[int] | None:
    """The place among the labels of each name, or None if the entries go by position."""
    if labels is None:
        return None
    wanted = [name.strip() for name in names()]
    places = {name_of(label).strip(): place for place, label in enumerate(labels)}
    if len(places) < len(labels):
        raise refusal(f"two entries of `{where}` have the same label", "give each its own")
    # A strategy of a role may go without that role.
    for candidates in (wanted, [name.partition(".")[2] for name in wanted]):
        if sorted(candidates) == sorted(places):
            return [places[name] for name in candidates]
    # Rows that were picked out of a larger frame keep their numbers.
    if _are_numbers(labels) and list(labels) == sorted(labels) and places.keys().isdisjoint(wanted):
        return None
    raise refusal(
        f"`{where}` has the labels {_shown(list(places))}, where it needs {_shown(wanted)}",
        "label it with those names, in any order, or use .to_numpy() to go by position",
    )


def _picked(entries: list[Any], places: list[int] | None) -> list[Any]:
    return entries if places is None else [entries[place] for place in places]


def vector(value: Any, names: Names, where: str) -> Any:
    """One entry for each name. Anything without labels stays as it is."""
    if isinstance(value, Mapping):
        return _picked(list(value.values()), order([name_of(key) for key in value], names, where))
    if isinstance(value, Vector):
        # It is a list too, and so may stand for the strategies of another game.
        is_of_this_game = len(value.names) == len(value) and sorted(value.names) == sorted(names())
        return [value[name] for name in names()] if is_of_this_game else value
    if len(labels := axes(value)) == 1:
        return _picked(items(value), order(labels[0], names, where))
    return value


def vectors(value: Any, names: Names, where: str) -> Any:
    """One vector, or several. A frame has one in each row."""
    if len(labels := axes(value)) == 2:
        columns = order(labels[1], names, where)
        if columns is None and labels[0] and {name_of(label) for label in labels[0]} == set(names()):
            raise refusal(f"`{where}` has a strategy in each row", "give each a column instead, as .T does")
        return [_picked(items(row), columns) for row in items(value)]
    if type(value) in (list, tuple):
        return [vector(item, names, where) for item in value]
    return vector(value, names, where)


def matrix(value: Any, rows: Names, columns: Names, where: str) -> Any:
    """If `rows` is `columns`, a frame with labels on one side only has the other in the same order."""
    if len(labels := axes(value)) == 2:
        down, across = order(labels[0], rows, where), order(labels[1], columns, where)
        if rows is columns and value.shape[0] == value.shape[1]:
            down, across = down or across, across or down
        elif rows is columns:
            raise refusal(f"`{where}` is not square", "if a column holds the names, use .set_index()")
        return [_picked(items(row), across) for row in _picked(items(value), down)]
    if isinstance(value, Vector):
        value = vector(value, rows, where)
    return [vector(row, columns, where) for row in value] if isinstance(value, list | tuple) else value


def by_name(value: Any) -> Any:
    """A frame or a series with names as dicts, for the places where a scenario takes those."""
    labels = axes(value)
    if len(labels) not in (1, 2):
        return value

    def named(entries: list[Any], own: Labels) -> Any:
        return (
            entries
            if own is None or _are_numbers(own)
            else dict(zip(map(name_of, own), entries, strict=True))
        )

    entries = [named(items(row), labels[1]) for row in items(value)] if labels[1:] else items(value)
    return named(entries, labels[0])
