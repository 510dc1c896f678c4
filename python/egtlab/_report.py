"""The results of a run."""

from __future__ import annotations

import html
import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from egtlab import _native
from egtlab._values import fraction

if TYPE_CHECKING:
    import pandas


class _EngineFiles(Mapping[str, bytes]):
    """The files that the engine holds. Looking up a picture draws it."""

    def __init__(self, native: _native.Report) -> None:
        self._native = native
        self._names = native.file_names()

    def __getitem__(self, name: str) -> bytes:
        contents = self._native.file(name)
        if contents is None:
            raise KeyError(name)
        return contents

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def svg(self, chart: str) -> str:
        file = self.get(f"{chart}.svg")
        return file.decode() if file else self._native.chart_svg(chart) or ""

    def png(self, chart: str) -> bytes:
        return self.get(f"{chart}.png", b"")


def _read_all(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Leaves out what cannot be read."""
    return {name: contents for name in files if (contents := files.get(name)) is not None}


@dataclass(frozen=True)
class Chart:
    """A chart, as SVG text and as PNG bytes. It displays in a notebook.

    It always has `svg`. `png` is empty if `[charts] formats` leaves that out, and a PDF is in `Report.files`.
    """

    name: str
    svg: str = field(repr=False)
    png: bytes = field(repr=False)

    @classmethod
    def _on_demand(cls, name: str, files: _EngineFiles) -> Chart:
        """A chart whose `svg` and `png` stay unset until `__getattr__` fetches them from `files`."""
        chart = object.__new__(cls)
        vars(chart).update(name=name, _files=files)
        return chart

    # Type checkers would take this to mean that a chart has every attribute.
    if not TYPE_CHECKING:

        def __getattr__(self, key: str) -> str | bytes:
            if key not in ("svg", "png"):
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {key!r}")
            fetch = self._files.svg if key == "svg" else self._files.png
            return vars(self).setdefault(key, fetch(self.name))

    def __getstate__(self) -> dict[str, Any]:
        state = {**vars(self), "svg": self.svg, "png": self.png}
        state.pop("_files", None)
        return state

    def _repr_svg_(self) -> str:
        return self.svg

    def _repr_png_(self) -> bytes | None:
        return self.png or None


def _unguarded(cell: Any) -> Any:
    """Drops the apostrophe that keeps a spreadsheet from running a name."""
    return cell[1:] if isinstance(cell, str) and cell[:2] in ("'=", "'+", "'-", "'@") else cell


class Report(Mapping[str, Any]):
    """The keys of `report.json`, with exact quantities as `Fraction`s. `run` or `load` makes one.

    Attributes:
        summary: what the command line prints with --details.
        expectations_hold: whether nothing in `[expect]` was found false.
        charts: the charts by name, the main one first. Each is drawn when it is first looked at.
    """

    def __init__(self, native: _native.Report) -> None:
        self._data = native.data(fraction)
        self.summary: str = native.summary()
        self.expectations_hold: bool = native.expectations_hold()
        files = _EngineFiles(native)
        self._source: Mapping[str, bytes] = files
        self.charts: dict[str, Chart] = {name: Chart._on_demand(name, files) for name in native.chart_names()}
        if native.has_folder():
            # The folder may change or go, so it is read now.
            self._source = _read_all(files)
            self.charts = {
                name: Chart(name, svg, files.png(name)) for name in self.charts if (svg := files.svg(name))
            }

    @cached_property
    def files(self) -> dict[str, bytes]:
        """The contents of every file of the run, by name. Asking for them draws every picture."""
        return _read_all(self._source)

    def __getstate__(self) -> dict[str, Any]:
        state = {**vars(self), "files": self.files}
        state.pop("_source", None)
        return state

    def table(self, name: str) -> pandas.DataFrame:
        """One of the run's CSV tables, such as "frequencies" or "sweep"."""
        import pandas

        files = self.files if "files" in vars(self) else self._source
        if f"{name}.csv" not in files:
            known = [file.removesuffix(".csv") for file in files if file.endswith(".csv")]
            raise KeyError(f"this run has no table {name!r}; it has {known}")
        text = io.BytesIO(files[f"{name}.csv"])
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
