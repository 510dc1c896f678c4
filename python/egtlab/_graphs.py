"""A NetworkX graph as an edge list that travels with the scenario."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from egtlab._values import number_text, refusal

_RELABEL = "rename the nodes, as networkx.convert_node_labels_to_integers does"


def take(table: dict[str, Any], name: str) -> bytes | None:
    """Replaces a graph in the table `name` by the keys for a file, and gives the contents of that file."""
    key = next((key for key in ("graph", "edges", "file") if hasattr(table.get(key), "adj")), None)
    if key is None:
        return None
    graph = table.pop(key)
    if stray := table.keys() & {"file", "header", "columns", "layout"}:
        raise refusal(f"`{name}.{min(stray)}` is for a file, and cannot stand beside a graph", "remove it")
    _check_nodes(graph, name)
    rows = _moves(graph, table) if name == "arena" else _edges(graph, table)
    header = ["source", "target", "weight"][: 3 if table.get("weighted") else 2]
    # An edge that reads like the header would be skipped with it.
    names = {str(node).strip().casefold() for node in graph}
    while not names.isdisjoint(header):
        header = [f"{column}_" for column in header]
    table.update(file=f"{name}.networkx.csv", header=True, columns=header, layout="edges")
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def _identity(name: str) -> object:
    """What the reader of edge lists takes a name for: `7` and `7.0` are one node there."""
    if re.fullmatch(r"\s*[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?\s*", name, re.ASCII):
        number = Decimal(name)
        if number == number.to_integral_value():
            return number
    return unicodedata.normalize("NFC", re.sub(r"^'(?=[=+@-])", "", name.strip()))


def _check_nodes(graph: Any, name: str) -> None:
    seen: dict[object, object] = {}
    for node, degree in graph.degree():
        if degree == 0:
            raise refusal(
                f"the node {node!r} in `{name}` has no edge",
                "remove such nodes, as in graph.remove_nodes_from(list(networkx.isolates(graph)))",
            )
        if not str(node).strip() or not str(node).isprintable():
            raise refusal(f"the node {node!r} in `{name}` has no name that can be written", _RELABEL)
        if (other := seen.setdefault(_identity(str(node)), node)) is not node:
            raise refusal(f"the nodes {other!r} and {node!r} in `{name}` would have the same name", _RELABEL)


def _edges(graph: Any, table: dict[str, Any]) -> Iterable[tuple[str, ...]]:
    if graph.is_multigraph() and any(graph.number_of_edges(u, v) > 1 for u, v in graph.edges()):
        raise refusal(
            "the graph has parallel edges", "merge them into one, with a `weight` if they count more"
        )
    if table.setdefault("directed", graph.is_directed()) and not graph.is_directed():
        raise refusal("`network.directed` is true, but the graph has no directions", "remove `directed`")
    has_weights = any(weight is not None for *_, weight in graph.edges(data="weight"))
    if not table.setdefault("weighted", has_weights):
        return ((str(u), str(v)) for u, v in graph.edges())
    if not has_weights:
        raise refusal(
            "`network.weighted` is true, but no edge has a weight", "give the edges the attribute `weight`"
        )
    return (
        (str(u), str(v), number_text(1 if weight is None else weight))
        for u, v, weight in graph.edges(data="weight")
    )


def _moves(graph: Any, table: dict[str, Any]) -> Iterable[tuple[str, ...]]:
    """An edge without a direction is a move both ways."""
    for key in table.keys() & {"player0", "player1", "target"}:
        if isinstance(table[key], Iterable) and not isinstance(table[key], str):
            names = [str(node) for node in table[key]]
            table[key] = sorted(names) if isinstance(table[key], set | frozenset) else names
    if "start" in table:
        table["start"] = str(table["start"])
    return ((str(u), str(v)) for u, neighbours in graph.adj.items() for v in neighbours)
