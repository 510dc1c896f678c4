"""Puts the entries of data frames, series and dicts in the order of the strategies."""

from __future__ import annotations

import numbers
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from egtlab._values import items, refusal
from egtlab._vector import Vector

Labels = Sequence[Any] | None
# Finding the names can take work, so they are asked for only if there are labels to match.
Names = Callable[[], Sequence[str]]


def name_of(label: object) -> str:
    """A label of several levels, such as a role and its strategy, is joined with dots."""
    return ".".join(map(str, label)) if isinstance(label, tuple) else str(label)


def is_numbering(labels: Labels) -> bool:
    """Whether these may be only the numbers that pandas gives to rows, perhaps with some dropped."""
    own = labels or []
    return all(isinstance(label, numbers.Integral) for label in own) and list(own) == sorted(own)


def axes(value: Any) -> list[Labels]:
    """The labels along each axis of a pandas, xarray or Polars object."""
    if not hasattr(value, "to_numpy"):
        return []
    if hasattr(value, "dims") and hasattr(value, "indexes"):
        found = [value.indexes.get(dimension) for dimension in value.dims]
    else:
        found = (
            value.axes
            if hasattr(value, "axes")
            else [None, value.columns]
            if hasattr(value, "columns")
            else []
        )
    return [None if labels is None else list(labels) for labels in found]


def is_collection(value: Any) -> bool:
    """Whether it is a list, a generator or the like, whose items may have labels of their own."""
    return (
        isinstance(value, Iterable) and not isinstance(value, str | bytes | set | Mapping) and not axes(value)
    )


def _shown(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names[:10]) + (", ..." if len(names) > 10 else "")


def _places(labels: Sequence[Any], names: Sequence[str]) -> list[int] | None:
    """The place among the labels of each name, if they are the same names."""
    places = {name_of(label).strip(): place for place, label in enumerate(labels)}
    wanted = [name.strip() for name in names]
    # A strategy of a role may go without that role.
    for candidates in (wanted, [name.partition(".")[2] for name in wanted]):
        if len(labels) == len(candidates) and sorted(candidates) == sorted(places):
            return [places[name] for name in candidates]
    return None


def order(labels: Labels, names: Names, where: str) -> list[int] | None:
    """The place among the labels of each name, or None if the entries go by position."""
    if labels is None:
        return None
    if (places := _places(labels, names())) is not None:
        return places
    own = [name_of(label).strip() for label in labels]
    are_unrelated = set(own).isdisjoint(name.strip() for name in names())
    if list(labels) == list(range(len(labels))) or is_numbering(labels) and are_unrelated:
        return None
    mismatch = f"`{where}` has the labels {_shown(own)}, where it needs {_shown(names())}"
    cure = "label it with those names, in any order, or use .to_numpy() to go by position"
    if not are_unrelated or len(own) != len(names()):
        raise refusal(mismatch, cure)
    warnings.warn(f"{mismatch}, so it was read by position; {cure}", stacklevel=2)
    return None


def _picked(entries: list[Any], places: list[int] | None) -> list[Any]:
    return entries if places is None else [entries[place] for place in places]


def _field_names(value: Any) -> Sequence[str]:
    """Those of a list or a tuple that also has names."""
    if isinstance(value, Vector):
        return value.names if len(value.names) == len(value) else ()
    if getattr(value, "ndim", 0) == 0:
        return getattr(value, "_fields", None) or getattr(getattr(value, "dtype", None), "names", None) or ()
    return ()


def vector(value: Any, names: Names, where: str) -> Any:
    """One entry for each name. Anything without labels stays as it is."""
    if isinstance(value, Mapping):
        if (places := _places(list(value), names())) is None:
            keys = _shown([name_of(key) for key in value])
            raise refusal(
                f"`{where}` has the keys {keys}, where it needs {_shown(names())}",
                "use those names as its keys, or give a list",
            )
        return _picked(list(value.values()), places)
    if len(labels := axes(value)) == 1:
        return _picked(items(value), order(labels[0], names, where))
    if own := _field_names(value):
        # It is a plain sequence too, and so may stand for the strategies of another game.
        places = _places(own, names())
        if places is None and any(a != b and a in names() for a, b in zip(own, names(), strict=False)):
            message = f"`{where}` is for {_shown(own)}, but was read by position as {_shown(names())}"
            warnings.warn(message, stacklevel=2)
        return _picked([value[place] for place in range(len(own))], places)
    return value


def vectors(value: Any, names: Names, where: str) -> Any:
    """One vector, or several. A frame has one in each row."""
    if len(labels := axes(value)) == 2:
        columns = order(labels[1], names, where)
        if columns is None and not is_numbering(labels[0]) and _places(labels[0] or [], names()):
            raise refusal(f"`{where}` has a strategy in each row", "give each a column instead, as .T does")
        return [_picked(items(row), columns) for row in items(value)]
    if is_collection(value) and not _field_names(value) and getattr(value, "ndim", None) != 0:
        return [vector(item, names, where) for item in items(value)]
    return vector(value, names, where)


def matrix(value: Any, rows: Names, columns: Names, where: str) -> Any:
    """If `rows` is `columns`, a frame with labels on one side only has the other in the same order."""
    if isinstance(value, Mapping):
        raise refusal(
            f"`{where}` cannot be a dict, which does not show whether its keys are rows or columns",
            "make a data frame of it",
        )
    if len(labels := axes(value)) == 2:
        if rows is columns and value.shape[0] != value.shape[1]:
            raise refusal(f"`{where}` is not square", "if a column holds the names, use .set_index()")
        down, across = order(labels[0], rows, where), order(labels[1], columns, where)
        if rows is columns and down is None and across is None and labels[0] and labels[1]:
            across = _places(labels[1], [name_of(label) for label in labels[0]])
        elif rows is columns:
            down, across = down or across, across or down
        return [_picked(items(row), across) for row in _picked(items(value), down)]
    value = vector(value, rows, where)
    if not is_collection(value) or hasattr(value, "ndim"):
        return value
    # A row that was taken from a frame remembers its label.
    listed = items(value)
    own = [getattr(row, "name", None) for row in listed]
    places = None if None in own else _places(own, rows())
    return [vector(row, columns, where) for row in _picked(listed, places)]


def by_name(value: Any) -> Any:
    """A frame or a series with names as dicts, for the places where a scenario takes those."""
    labels = axes(value)
    if len(labels) not in (1, 2):
        return value

    def named(entries: list[Any], own: Labels) -> Any:
        return (
            entries
            if own is None or is_numbering(own)
            else dict(zip(map(name_of, own), entries, strict=True))
        )

    entries = [named(items(row), labels[1]) for row in items(value)] if labels[1:] else items(value)
    return named(entries, labels[0])
