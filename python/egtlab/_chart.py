"""A chart, as pictures and as data."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from egtlab import _native
from egtlab._files import Files

if TYPE_CHECKING:
    import pandas


def _cells(grid: dict[Any, Any]) -> pandas.DataFrame:
    """A row for each cell of a grid."""
    import numpy
    import pandas

    rows, columns = numpy.divmod(numpy.arange(len(grid["cells"])), len(grid["x"]))
    inks = numpy.array(grid["cells"])
    places = {"series": inks, "colour": inks, "x": columns, "y": rows, "x_name": columns, "y_name": rows}
    cells = {key: grid[key] for key in ("panel",) if key in grid}
    cells |= {key: pandas.Series(grid[key]).array[at] for key, at in places.items() if key in grid}
    return pandas.DataFrame(cells | ({"value": grid["value"]} if grid["value"] else {}))


@dataclass(frozen=True)
class Chart:
    """A chart, as SVG text, as PNG bytes and as data frames. It displays in a notebook.

    It always has `svg`. `png` is empty if `[charts] formats` leaves that out, and a PDF is in `Report.files`.
    """

    name: str
    svg: str = field(repr=False)
    png: bytes = field(repr=False)

    @classmethod
    def _on_demand(cls, name: str, native: _native.Report, files: Files) -> Chart:
        """A chart whose `svg` and `png` stay unset until `__getattr__` fetches them from `files`."""
        chart = object.__new__(cls)
        vars(chart).update(name=name, _native=native, _files=files)
        return chart

    # Type checkers would take this to mean that a chart has every attribute.
    if not TYPE_CHECKING:

        def __getattr__(self, key: str) -> str | bytes:
            if key not in ("svg", "png"):
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {key!r}")
            fetch = self._files.svg if key == "svg" else self._files.png
            return vars(self).setdefault(key, fetch(self.name))

    def _columns(self) -> dict[str, dict[str, list[Any]]] | None:
        native: _native.Report | None = vars(self).get("_native")
        return vars(self).get("_data") if native is None else native.chart_data(self.name)

    @cached_property
    def frames(self) -> dict[str, pandas.DataFrame]:
        """What the chart draws, with a frame for each kind of mark that it has.

        The kinds are "lines", "markers", "error_bars", "cells", "areas", "arrows", "labels", "levels",
        "moments", "nodes" and "edges", and "axes" has the labels and scales. Places are in the columns `x`
        and `y`, `series` is what the legend calls a mark, and `panel` is the heading of its panel.

        Raises:
            LookupError: the chart comes from `load`, which has only its pictures.
        """
        import pandas

        if (tables := self._columns()) is None:
            raise LookupError(
                "a stored chart has only its pictures; use `Report.table`, or run the scenario again"
            )
        frames = {kind: pandas.DataFrame(columns) for kind, columns in tables.items()}
        if "grids" in frames:
            grids = [_cells(grid.dropna().to_dict()) for _, grid in frames.pop("grids").iterrows()]
            frames["cells"] = pandas.concat(grids, ignore_index=True)
        # A column that has no value at all is still one of numbers.
        return {
            kind: frame.astype({key: float for key in ("x", "y", "value") if key in frame})
            for kind, frame in frames.items()
        }

    def __getstate__(self) -> dict[str, Any]:
        return {"name": self.name, "svg": self.svg, "png": self.png, "_data": self._columns()}

    def _repr_svg_(self) -> str:
        return self.svg

    def _repr_png_(self) -> bytes | None:
        return self.png or None
