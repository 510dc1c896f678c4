"""The results of a run."""

from __future__ import annotations

import html
import io
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from egtlab import _native
from egtlab._chart import Chart
from egtlab._files import Files
from egtlab._values import fraction
from egtlab._vector import Vector

if TYPE_CHECKING:
    import pandas

_UNREAD = object()


def _unguarded(cell: Any) -> Any:
    """Drops the apostrophe that keeps a spreadsheet from running a name."""
    return cell[1:] if isinstance(cell, str) and cell[:2] in ("'=", "'+", "'-", "'@") else cell


class Report(Mapping[str, Any]):
    """The keys of `report.json`, with exact quantities as `Fraction`s. `run` or `load` makes one.

    A list with an item for each strategy is a `Vector`, so `report["dynamics"]["final"]["Hawk"]` works too.

    Attributes:
        expectations_hold: whether nothing in `[expect]` was found false.
    """

    def __init__(self, native: _native.Report) -> None:
        self._native = native
        self._data: dict[str, Any] = dict.fromkeys(native.keys(), _UNREAD)
        self.expectations_hold: bool = native.expectations_hold()
        if native.folder() is not None:
            # The folder may change or go, so it is read now.
            self.charts = {name: chart for name, chart in self.charts.items() if chart.svg}

    @cached_property
    def _source(self) -> Files:
        return Files(self._native)

    @cached_property
    def summary(self) -> str:
        """What the command line prints with --details."""
        return self._native.summary()

    @cached_property
    def charts(self) -> dict[str, Chart]:
        """The charts by name, the main one first. Each is drawn when it is first looked at."""
        return {
            name: Chart._on_demand(name, self._native, self._source) for name in self._native.chart_names()
        }

    @cached_property
    def files(self) -> dict[str, bytes]:
        """The contents of every file of the run, by name. Asking for them draws every picture."""
        return {name: contents for name in self._source if (contents := self._source.get(name)) is not None}

    def __getstate__(self) -> dict[str, Any]:
        state = {**vars(self), "_data": dict(self), "summary": self.summary}
        state.update(charts=self.charts, files=self.files)
        return {key: value for key, value in state.items() if key not in ("_native", "_source")}

    def table(self, name: str) -> pandas.DataFrame:
        """One of the run's CSV tables, such as "frequencies" or "sweep"."""
        import pandas

        files: Mapping[str, bytes] = self.files if "files" in vars(self) else self._source
        if (contents := files.get(f"{name}.csv")) is None:
            known = [file.removesuffix(".csv") for file in files if file.endswith(".csv")]
            raise KeyError(f"this run has no table {name!r}; it has {known}")
        texts = _native.text_columns(contents)
        options: dict[str, Any] = {"keep_default_na": False, "na_values": [""], "low_memory": False}
        if texts:
            options["dtype"] = dict.fromkeys(texts, str)
        # Older versions lose the last digit of a float unless told not to.
        if tuple(map(int, pandas.__version__.split(".")[:2])) < (3, 1):
            options["float_precision"] = "round_trip"
        frame: pandas.DataFrame = pandas.read_csv(io.BytesIO(contents), **options)
        if b"'" in contents:
            for column in frame.columns[texts]:
                frame[column] = frame[column].map(_unguarded)
            frame = frame.rename(columns=_unguarded)
        return frame

    def __getitem__(self, key: str) -> Any:
        if self._data[key] is _UNREAD:
            self._data[key] = self._native.get(key, fraction, Vector)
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
