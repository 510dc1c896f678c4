"""Games as people hold them in Python: frames, arrays of outcomes, and functions for a group's payoffs."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from functools import cache
from typing import Any

from egtlab import _labels
from egtlab._labels import Names, axes, is_numbering, name_of
from egtlab._values import items, plain, refusal
from egtlab._vector import Vector

# The engine's own limit, which is checked here before a function is called that often.
_MOST_GROUP_PAYOFFS = 2_000_000


def stated_names(table: Mapping[str, Any], key: str) -> Names:
    return lambda: [str(name) for name in items(table.get(key, []))]


def game(table: dict[str, Any]) -> None:
    if "outcomes" in table:
        _outcomes(table)
    _take_names(table)
    rows = stated_names(table, "strategies" if "strategies" in table else "rows")
    columns = rows if "strategies" in table else stated_names(table, "columns")
    if "strategies" in table and "values" in table and not isinstance(table["values"], Mapping):
        table["values"] = _labels.vector(table["values"], rows, "game.values")
    for key in ("payoffs", "column_payoffs"):
        if key in table and ("strategies" in table or "rows" in table and "columns" in table):
            table[key] = _labels.matrix(table[key], rows, columns, f"game.{key}")


def _take_names(table: dict[str, Any]) -> None:
    """Takes the names that are not given from the labels of the payoffs."""
    payoffs: Any = table.get("payoffs")
    if "strategies" in table:
        return
    if len(labels := axes(payoffs)) == 2:
        sides = [own or range(size) for own, size in zip(labels, payoffs.shape, strict=True)]
    elif isinstance(payoffs, list | tuple) and payoffs and len(labels := axes(payoffs[0])) == 1 and labels[0]:
        own = [getattr(row, "name", None) for row in payoffs]
        sides = [range(len(own)) if None in own else own, labels[0]]
    else:
        return
    rows, columns = ([name_of(label) for label in side] for side in sides)
    if table.get("zero_sum") or not table.keys().isdisjoint(("rows", "columns", "column_payoffs")):
        table.setdefault("rows", rows)
        table.setdefault("columns", columns)
    elif is_numbering(sides[0]) and set(rows) != set(columns):
        table["strategies"] = columns
    else:
        table["strategies"] = rows


def _outcomes(table: dict[str, Any]) -> None:
    outcomes, roles = table["outcomes"], table.get("roles")
    if isinstance(outcomes, Mapping):
        table["outcomes"] = _by_role(outcomes, lambda: [str(role) for role in roles or []])
        return
    cure = (
        "give an array with an axis for each role's strategies, and a last axis for the payoff to each role"
    )
    if not hasattr(outcomes, "shape"):
        # With two strategies each, one array for each role would have the same shape, and another meaning.
        raise refusal(
            f"`game.outcomes` cannot be a {type(outcomes).__name__}",
            f"{cure}; numpy.stack(arrays, axis=-1) makes it from one array for each role",
        )
    if not all(map(is_numbering, axes(outcomes))):
        raise refusal("the labels of `game.outcomes` cannot be matched", f"{cure}, without labels")
    shape = tuple(outcomes.shape)
    if roles is None:
        roles = {f"Player {k + 1}": [str(i + 1) for i in range(size)] for k, size in enumerate(shape[:-1])}
        table["roles"] = roles
    if not isinstance(roles, Mapping):
        return
    strategies = [items(names) for names in roles.values()]
    wanted = (*map(len, strategies), len(strategies))
    if shape != wanted:
        raise refusal(f"`game.outcomes` has the shape {shape}, where it needs {wanted}", cure)

    def nested(array: Any, role: int) -> Any:
        if role == len(strategies):
            return array
        return {
            name: nested(part, role + 1) for name, part in zip(strategies[role], items(array), strict=True)
        }

    table["outcomes"] = nested(outcomes, 0)


def _by_role(outcomes: Any, roles: Names, depth: int = 0) -> Any:
    if not isinstance(outcomes, Mapping):
        return _labels.vector(outcomes, roles, "game.outcomes")
    if depth > len(roles()):
        return outcomes
    return {name: _by_role(inner, roles, depth + 1) for name, inner in outcomes.items()}


def group(table: dict[str, Any]) -> None:
    payoffs: Any = table.get("payoffs")
    if len(labels := axes(payoffs)) > 2 and not all(map(is_numbering, labels)):
        raise refusal("the labels of `group.payoffs` cannot be matched", "give an array without labels")
    if len(labels) == 2:
        # The strategies may be on either side, and the other side counts members.
        is_by_columns = any(isinstance(label, str) for label in labels[1] or [])
        counts = labels[0 if is_by_columns else 1]
        payoffs = payoffs.T if is_by_columns else payoffs
        places = _labels.order(counts, lambda: [str(k) for k in range(payoffs.shape[1])], "group.payoffs")
        rows = [items(row) if places is None else [row[k] for k in places] for row in items(payoffs)]
        own = labels[1 if is_by_columns else 0]
        payoffs = rows if own is None or is_numbering(own) else dict(zip(own, rows, strict=True))
    payoffs = by_strategy(table, payoffs, "group.payoffs")
    if "strategies" not in table and payoffs is not None:
        raise refusal("`group` needs `strategies`", "add their names")
    if payoffs is None or isinstance(payoffs, str | numbers.Number):
        return
    names = stated_names(table, "strategies")()
    if callable(payoffs):
        function = payoffs
        for_all = cache(lambda counts: _all_payoffs(function, Vector(counts, names)))
        payoffs = [lambda counts, own=own: for_all(tuple(counts))[own] for own in range(len(names))]
    table["payoffs"] = [_listed(entry, own, names, table) for own, entry in enumerate(items(payoffs))]


def by_strategy(table: dict[str, Any], payoffs: Any, where: str) -> Any:
    """The payoffs in the order of the strategies, whose names they may also give."""
    if "strategies" not in table and isinstance(named := _labels.by_name(payoffs), Mapping):
        table["strategies"] = [name_of(name) for name in named]
    return _labels.vector(payoffs, stated_names(table, "strategies"), where)


def _all_payoffs(function: Callable[[Vector], Any], counts: Vector) -> list[Any]:
    found = _called(function, counts)
    if isinstance(found, Mapping):
        found = {name: 0 for name, count in counts.to_dict().items() if not count} | dict(found)
    found = _labels.vector(found, lambda: counts.names, "the result of group.payoffs")
    if isinstance(found, numbers.Number | None) or len(found := items(found)) != len(counts):
        raise refusal(
            f"the function for `group.payoffs` must return {len(counts)} payoffs, one for each strategy",
            "return a list or a dict, or give a list with a function for each strategy",
        )
    return list(found)


def _called(function: Callable[[Vector], Any], counts: Vector) -> Any:
    try:
        return function(counts)
    except Exception as error:
        if type(error).__module__ == "egtlab":
            raise
        raise refusal(
            f"the function for `group.payoffs` failed in a group with {counts.to_dict()}: {error!r}",
            "it is called with one argument, the head counts of the whole group, by position or by name",
        ) from error


def _listed(entry: Any, own: int, names: Sequence[str], table: Mapping[str, Any]) -> Any:
    """One strategy's payoffs from a function or an array, by the counts of the other members."""
    is_array = getattr(entry, "ndim", 0) > 1
    if not callable(entry) and not is_array or own >= len(names):
        return _labels.vector(entry, lambda: [str(k) for k in range(len(entry))], "group.payoffs")
    size = table.get("size")
    if not isinstance(size, numbers.Integral) or int(size) < 2:
        raise refusal(
            "`group.size` must be an int of at least 2 when the payoffs are a function or an array",
            "to vary the size, run once for each, or write the payoffs as expressions",
        )
    others = int(size) - 1
    if math.comb(others + len(names) - 1, others) * len(names) > _MOST_GROUP_PAYOFFS:
        raise refusal(
            f"the table of payoffs for groups of {size} is past the limit of {_MOST_GROUP_PAYOFFS} entries",
            "use smaller groups, or fewer strategies",
        )
    if is_array and entry.shape != (size,) * (len(names) - 1):
        raise refusal(
            f"the payoffs of `{names[own]}` have the shape {entry.shape}, not {(size,) * (len(names) - 1)}",
            "give an axis to each strategy but the last, for the number of other members who play it",
        )

    if is_array and axes(entry):
        if not all(map(is_numbering, axes(entry))):
            raise refusal(
                f"the payoffs of `{names[own]}` have labels that are not rising counts", "sort them"
            )
        entry = entry.to_numpy()

    def nested(counts: tuple[int, ...], left: int) -> Any:
        if len(counts) < len(names) - 1:
            return [nested((*counts, count), left - count) for count in range(left + 1)]
        if is_array:
            return entry[counts]
        heads = Vector((count + (i == own) for i, count in enumerate((*counts, left))), names)
        payoff = plain(_called(entry, heads))
        is_float = isinstance(payoff, numbers.Real | Decimal) and not isinstance(payoff, numbers.Rational)
        if not (math.isfinite(payoff) if is_float else isinstance(payoff, str | numbers.Rational)):
            raise refusal(
                f"the payoff of `{names[own]}` is {payoff!r} in a group with {heads.to_dict()}",
                "return a finite number, or an expression in the parameters",
            )
        return int(payoff) if isinstance(payoff, bool) else payoff

    return nested((), others)
