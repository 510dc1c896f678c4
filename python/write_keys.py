"""Writes `egtlab/keys.py` from the scenario's JSON Schema. Run it after a change to the schema."""

import json
import keyword
import textwrap
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
WIDTH = 106
HEAD = '''"""The keys of a scenario, for `help` and for an editor's completion.

`Scenario` lists the tables, and each table has a class of its own, such as `Dynamics`. They describe plain
dicts. A number may also be an expression in a string, and a list may also be an array, a series or a frame.
"""

# This file is written by python/write_keys.py, from the JSON Schema.

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal, SupportsFloat, TypedDict

# The others would each repeat the methods of a dict in this module's help.
__all__ = ["Scenario"]

Number = SupportsFloat | str
'''
# These also take what only Python can hold.
EXTRAS = {
    ("Network", "graph"): "a NetworkX graph, with its directions and weights",
    ("Arena", "edges"): "a NetworkX graph",
    ("Game", "outcomes"): "an array with an axis for each role, and a last axis for their payoffs",
    ("Game", "mixed"): "a frame with a row for each",
    ("Group", "payoffs"): "an array, or a function of the head counts",
}


def annotation(schema: dict[str, Any], name: str, classes: list[str]) -> str:
    """The type of a value. That of a table is added to `classes` under `name`."""
    kind = schema.get("type")
    if "enum" in schema:
        return f"Literal[{', '.join(map(json.dumps, schema['enum']))}]"
    if "properties" in schema and not any(map(keyword.iskeyword, schema["properties"])):
        classes.append(typed_dict(schema, name, classes))
        return name
    if kind == "object":
        return "Mapping[str, Any]"
    return "Number" if isinstance(kind, list) else {"string": "str", "boolean": "bool"}.get(str(kind), "Any")


def inner_keys(schema: Any) -> list[str]:
    """The keys of the tables inside a list, a map or a choice of shapes."""
    if not isinstance(schema, dict):
        return []
    parts = [*schema.get("anyOf", []), schema.get("items"), schema.get("additionalProperties")]
    return [*schema.get("properties", {}), *(key for part in parts for key in inner_keys(part))]


def typed_dict(schema: dict[str, Any], name: str, classes: list[str]) -> str:
    about = schema.get("description", "all that a scenario can say")
    lines, fields = textwrap.wrap(f"{about[0].upper()}{about[1:]}.", WIDTH - 3), []
    lines += ["", "Keys:"]
    for key, own in schema["properties"].items():
        inner = ("" if name == "Scenario" else name) + key.title().replace("_", "")
        kind, text = annotation(own, inner, classes), own["description"]
        if kind == inner:
            text += f"; see `{inner}`"
        elif within := inner_keys(own):
            text += f"; its tables have the keys {', '.join(within)}"
        if "enum" in own:
            text += f"; one of {', '.join(own['enum'])}"
        if (name, key) in EXTRAS:
            kind, text = "Any", f"{text}; or {EXTRAS[name, key]}"
        lines += textwrap.wrap(f"{key}: {text}.", WIDTH, initial_indent=" " * 4, subsequent_indent=" " * 8)
        fields.append(f"{key}: {kind}")
    body = "\n".join(['"""' + lines[0], *lines[1:], '"""', "", *fields])
    return f"class {name}(TypedDict, total=False):\n{textwrap.indent(body, ' ' * 4)}\n"


def text() -> str:
    classes: list[str] = []
    annotation(json.loads((ROOT / "docs" / "scenario.schema.json").read_text()), "Scenario", classes)
    return "\n\n".join([HEAD, *classes])


if __name__ == "__main__":
    (ROOT / "python" / "egtlab" / "keys.py").write_text(text())
