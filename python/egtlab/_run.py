"""The functions of the package."""

from __future__ import annotations

import numbers
import os
import warnings
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal

from egtlab import _cluster, _native
from egtlab._report import Report
from egtlab._values import fraction, items, number_text, to_toml

if TYPE_CHECKING:
    from distributed import Client


def run(
    scenario: str | os.PathLike[str] | Mapping[str, Any],
    *,
    parameters: Mapping[str, Any] | None = None,
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    client: Client | None = None,
) -> Report:
    """Does all that a scenario says.

    Args:
        scenario: a path, the name of a built-in example, or a dict shaped like the TOML. It may hold
            NumPy arrays and `Fraction`s; a float means its shortest decimal.
        parameters: numbers or expressions that redefine the scenario's parameters.
        seed: overrides the scenario's seed.
        out: the folder under which to write the files. Without it, nothing is written.
        client: a Dask client on whose workers to run the scenario's sweep.

    Returns:
        The report. Its warnings are also issued, and so is the reason if it is not complete.

    Raises:
        ScenarioError: the input is bad, or past a limit.
    """
    loaded = _open(scenario, parameters)
    if seed is not None:
        if not isinstance(seed, numbers.Integral) or not 0 <= int(seed) < 2**64:
            raise _native.ScenarioError(
                f"the seed cannot be {seed!r}\n  help: give an int from 0 to 2**64 - 1"
            )
        loaded.set_seed(int(seed))
    return _with_warnings(loaded.run(out) if client is None else _cluster.run_sweep(loaded, client, out))


def export(
    scenario: str | os.PathLike[str] | Mapping[str, Any],
    to: Literal["nfg", "csv", "latex"],
    *,
    parameters: Mapping[str, Any] | None = None,
) -> str:
    """The scenario's final game, as the text that `egtlab export` prints.

    Args:
        scenario: as for `run`.
        to: Gambit's strategic form, a matrix with names, or LaTeX tables of the payoffs and the equilibria.
        parameters: as for `run`.

    Raises:
        ScenarioError: the input is bad, or has no game that this format can hold.
    """
    return _open(scenario, parameters).export(to)


def _open(
    scenario: str | os.PathLike[str] | Mapping[str, Any], parameters: Mapping[str, Any] | None
) -> _native.Scenario:
    loaded = (
        _native.Scenario.from_toml(to_toml(scenario))
        if isinstance(scenario, Mapping)
        else _native.Scenario.open(scenario)
    )
    for name, value in (parameters or {}).items():
        loaded.set_parameter(name, number_text(value))
    return loaded


def load(path: str | os.PathLike[str]) -> Report:
    """Opens a report that this release or an earlier one wrote, and issues its warnings.

    Args:
        path: the folder of a run, which brings its tables and charts, or a JSON file alone.

    Raises:
        ScenarioError: it cannot be read, or is of a newer format.
    """
    return _with_warnings(_native.Report.open(path))


def _with_warnings(native: _native.Report) -> Report:
    report = Report(native)
    for warning in report.get("warnings", []):
        warnings.warn(warning, stacklevel=3)
    if not report["complete"]:
        warnings.warn(f"the report is not complete: {report.get('stopped')}", stacklevel=3)
    return report


def ess(matrix: Iterable[Iterable[Any]]) -> list[tuple[Fraction, ...]]:
    """Every evolutionarily stable strategy of a symmetric game, exactly and in ascending order.

    >>> ess([[-1.5, 2], [0, 1]])
    [(Fraction(2, 5), Fraction(3, 5))]

    Args:
        matrix: what the row earns against the column. A float means its shortest decimal.

    Raises:
        ScenarioError: it is not a square matrix of finite numbers.
    """
    rows = [[number_text(entry) for entry in items(row)] for row in items(matrix)]
    return [tuple(map(fraction, x)) for x in _native.ess(rows)]
