"""The results of a run."""

from __future__ import annotations

import html
import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from egtlab import _native
from egtlab._values import fraction

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class Chart:
    """A chart, as SVG text and as PNG bytes. It displays in a notebook."""

    name: str
    svg: str = field(repr=False)
    png: bytes = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg

    def _repr_png_(self) -> bytes:
        return self.png


def _unguarded(cell: Any) -> Any:
    """Drops the apostrophe that keeps a spreadsheet from running a name."""
    return cell[1:] if isinstance(cell, str) and cell[:2] in ("'=", "'+", "'-", "'@") else cell


class Report(Mapping[str, Any]):
    """The keys of `report.json`, with exact quantities as `Fraction`s. `run` or `load` makes one.

    Attributes:
        summary: what the command line prints.
        expectations_hold: whether nothing in `[expect]` was found false.
        charts: the charts by name, the main one first.
        files: the contents of every file of the run, by name.
    """

    def __init__(self, native: _native.Report) -> None:
        self._data = native.data(fraction)
        self.summary: str = native.summary()
        self.expectations_hold: bool = native.expectations_hold()
        self.files: dict[str, bytes] = dict(native.files())
        self.charts: dict[str, Chart] = {
            name: Chart(name, self.files[f"{name}.svg"].decode(), self.files[f"{name}.png"])
            for name in native.chart_names()
            if f"{name}.svg" in self.files
        }

    def table(self, name: str) -> pandas.DataFrame:
        """One of the run's CSV tables, such as "frequencies" or "sweep"."""
        import pandas

        if f"{name}.csv" not in self.files:
            known = [file.removesuffix(".csv") for file in self.files if file.endswith(".csv")]
            raise KeyError(f"this run has no table {name!r}; it has {known}")
        text = io.BytesIO(self.files[f"{name}.csv"])
        options: dict[str, Any] = {"keep_default_na": False, "na_values": [""], "low_memory": False}
        # Older versions lose the last digit of a float unless told not to.
        if tuple(map(int, pandas.__version__.split(".")[:2])) < (3, 1):
            options["float_precision"] = "round_trip"
        frame: pandas.DataFrame = pandas.read_csv(text, **options)
        for column in frame.select_dtypes(exclude=["number", "bool"]).columns:
            frame[column] = frame[column].map(_unguarded)
        return frame.rename(columns=_unguarded)

    def __getitem__(self, key: str) -> Any:
        return self._data[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._data)

    def __len__(self) -> int:
        return len(self._data)

    def __repr__(self) -> str:
        return self.summary

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self.summary)}</pre>" + "".join(
            chart.svg for chart in self.charts.values()
        )
