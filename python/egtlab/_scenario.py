"""From a path or a dict to the engine's scenario."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from egtlab import _games, _graphs, _labels, _native
from egtlab._values import fraction, items, number_text, to_toml
from egtlab._vector import Vector

Tables = dict[str, Any]

_DEEPEST_EXPECTATION = 20


def open_scenario(scenario: str | os.PathLike[str] | Mapping[str, Any], parameters: Any) -> _native.Scenario:
    if not isinstance(scenario, Mapping):
        return _with_parameters(_native.Scenario.open(scenario), parameters)
    tables = {key: _own_copy(value) for key, value in scenario.items()}
    mixed: Any = _table(tables, "game").get("mixed")
    if hasattr(mixed, "iterrows"):
        tables["game"]["mixed"] = dict(mixed.iterrows())
    for name, key in (("game", "mixed"), ("population", "simulation")):
        if key in (table := _table(tables, name)):
            table[key] = _own_copy(table[key])
    for name, prepare in (("game", _games.game), ("group", _games.group)):
        if table := _table(tables, name):
            prepare(table)
    _match_labels(tables, _Strategies(tables, parameters))
    files = {name: _graphs.take(tables[name], name) for name in ("network", "arena") if _table(tables, name)}
    loaded = _native.Scenario.from_toml(to_toml(tables))
    for name, contents in files.items():
        if contents is not None:
            loaded.add_file(tables[name]["file"], contents)
    return _with_parameters(loaded, parameters)


def _with_parameters(scenario: _native.Scenario, parameters: Any) -> _native.Scenario:
    for name, value in ({} if parameters is None else dict(parameters)).items():
        scenario.set_parameter(name, number_text(value))
    return scenario


def _own_copy(value: Any) -> Any:
    """A table that can be changed and read more than once, without the keys that are None."""
    table = value if isinstance(value, Mapping) else _labels.by_name(value)
    if not isinstance(table, Mapping):
        return value
    kept = ((key, item) for key, item in table.items() if item is not None)
    return {key: list(item) if hasattr(item, "__next__") else item for key, item in kept}


def _table(tables: Tables, *path: str) -> Tables:
    """The table at this path, or an empty one."""
    for key in path:
        inner = tables.get(key)
        tables = inner if isinstance(inner, dict) else {}
    return tables


class _Strategies:
    """The names of a scenario's strategies. The engine is asked if a file or a formula gives them."""

    def __init__(self, tables: Tables, parameters: Any) -> None:
        self._tables, self._parameters = tables, parameters

    @cached_property
    def _game(self) -> Mapping[str, Any]:
        table = next(
            filter(None, (_table(self._tables, name) for name in ("repeated", "group", "field", "game"))), {}
        )
        if isinstance(roles := table.get("roles"), Mapping):
            return {
                "strategies": [f"{role}.{name}" for role, names in roles.items() for name in items(names)]
            }
        if "strategies" in table or not table:
            listed = items(table.get("strategies", []))
            return {
                "strategies": [str(own.get("name") if isinstance(own, Mapping) else own) for own in listed]
            }
        if "rows" in table and "columns" in table:
            return {key: _games.stated_names(table, key)() for key in ("rows", "columns")}
        bare: Tables = {
            "parameters": self._tables.get("parameters"),
            "game": {**_table(self._tables, "game"), "mixed": None},
            "analysis": {"compute": []},
        }
        scenario = _with_parameters(_native.Scenario.from_toml(to_toml(bare)), self._parameters)
        game: Mapping[str, Any] = scenario.run(_native.Options(threads=1)).get("game", fraction, Vector)
        return game

    def pure(self) -> Sequence[str]:
        names: Sequence[str] = self._game.get("rows") or self._game["strategies"]
        return names

    def all(self) -> Sequence[str]:
        return [*self.pure(), *map(str, _table(self._tables, "game", "mixed"))]

    def columns(self) -> Sequence[str]:
        return self._game.get("columns") or self.all()


def _match_labels(tables: Tables, strategies: _Strategies) -> None:
    """Puts all that has an entry for each strategy in the order of the strategies."""
    everyone = strategies.all
    if "payoffs" in (field := _table(tables, "field")):
        field["payoffs"] = _games.by_strategy(field, field["payoffs"], "field.payoffs")
    for path, key, match, names in (
        (("dynamics",), "initial", _labels.vectors, everyone),
        (("dynamics",), "column_initial", _labels.vectors, strategies.columns),
        (("analysis",), "test", _labels.vectors, everyone),
        (("network",), "initial", _labels.vector, everyone),
        (("population", "simulation"), "initial_counts", _labels.vector, everyone),
        (("charts",), "colors", _labels.vector, everyone),
        (("repeated",), "costs", _labels.vector, strategies.pure),
    ):
        if key in (table := _table(tables, *path)):
            table[key] = match(table[key], names, ".".join((*path, key)))
    for name in tables.keys() & {"dynamics", "population", "network"}:
        if "mutation" in (table := _table(tables, name)):
            table["mutation"] = _labels.matrix(table["mutation"], everyone, everyone, f"{name}.mutation")
    for name, weights in (mixed := _table(tables, "game", "mixed")).items():
        mixed[name] = _labels.vector(weights, strategies.pure, f"game.mixed.{name}")
    if isinstance(players := _table(tables, "repeated").get("strategies"), list | tuple):
        tables["repeated"]["strategies"] = [_memory_one(player) for player in players]
    if "expect" in tables:
        tables["expect"] = _expected(tables["expect"], _DEEPEST_EXPECTATION)


def _memory_one(player: Any) -> Any:
    if not isinstance(player, Mapping) or "after" not in player:
        return player
    return {
        **player,
        "after": _labels.vector(
            player["after"], lambda: ["CC", "CD", "DC", "DD"], "repeated.strategies.after"
        ),
    }


def _expected(value: Any, depth: int) -> Any:
    if depth and isinstance(value, Mapping):
        return {key: _expected(item, depth - 1) for key, item in value.items()}
    if depth and isinstance(value, list | tuple):
        return [_expected(item, depth - 1) for item in value]
    return _labels.by_name(value)
