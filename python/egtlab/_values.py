"""Python's values as a scenario's text, and the report's numbers as Python's."""

import json
import numbers
import os
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from egtlab._native import ScenarioError

_DEEPEST = 100
_ENCODER = json.JSONEncoder(ensure_ascii=False)


def refusal(message: str, cure: str) -> ScenarioError:
    return ScenarioError(f"{message}\n  help: {cure}")


def fraction(text: str) -> Fraction:
    numerator, _, denominator = text.partition("/")
    # Going through Decimal lifts Python's limit on the digits of an integer's text.
    return Fraction(int(Decimal(numerator)), int(Decimal(denominator or 1)))


def number_text(value: object) -> str:
    """A number exactly, a float as its shortest decimal, or an expression as it is."""
    if isinstance(value, numbers.Rational):
        numerator, denominator = (
            format(Decimal(int(part)), "f") for part in (value.numerator, value.denominator)
        )
        return numerator if denominator == "1" else f"{numerator}/{denominator}"
    if isinstance(value, numbers.Real | Decimal | str):
        return str(value)
    raise refusal(f"a {type(value).__name__} is not a number", "give an int, a float or a Fraction")


def plain(value: Any) -> Any:
    """The number or the flag inside an array that has no axis."""
    if getattr(value, "ndim", None) != 0 or isinstance(value, numbers.Number | str):
        return value
    if getattr(value, "mask", False):
        raise refusal("an entry of an array is masked", "fill it in, as .filled(0) does")
    return value.item()


def items(value: Any) -> list[Any]:
    """The items of a list or an array, or the rows of a data frame."""
    if isinstance(value, str | bytes | set | Mapping) or not isinstance(value, Iterable):
        raise refusal(f"a {type(value).__name__} cannot stand for a list", "give a list or an array")
    array: Any = value
    # The row of a numpy.matrix is a matrix again, and its `A` is the plain array.
    return list(
        array.to_numpy() if hasattr(array, "to_numpy") else array.A if hasattr(array, "A1") else array
    )


def _quoted(text: object) -> str:
    return _ENCODER.encode(str(text)).replace("\x7f", "\\u007f")


def _pairs(table: Mapping[Any, Any], depth: int) -> list[str]:
    return [f"{_quoted(key)} = {_inline(item, depth + 1)}" for key, item in table.items() if item is not None]


def _inline(value: Any, depth: int) -> str:
    if depth > _DEEPEST:
        raise ScenarioError(f"the nesting of this scenario is past the limit of {_DEEPEST} levels")
    # The commonest types come first, because the checks for the others are slow.
    if type(value) is float or type(value) is int and value.bit_length() < 64:
        return str(value)
    if type(value) is list:
        return "[" + ", ".join([_inline(item, depth + 1) for item in value]) + "]"
    value = plain(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str | os.PathLike):
        return _quoted(os.fspath(value))
    if isinstance(value, numbers.Number):
        text = number_text(value)
        return _quoted(text) if "/" in text else text
    if isinstance(value, Mapping):
        return "{ " + ", ".join(_pairs(value, depth)) + " }"
    return _inline(items(value), depth)


def to_toml(scenario: Mapping[str, Any]) -> str:
    """One key to a line, so that an error shows the key at fault. A key whose value is None is left out."""
    tables = {key: value for key, value in scenario.items() if isinstance(value, Mapping)}
    lines = _pairs({key: value for key, value in scenario.items() if key not in tables}, 0)
    for key, table in tables.items():
        lines += [f"[{_quoted(key)}]", *_pairs(table, 1)]
    return "\n".join(lines)
