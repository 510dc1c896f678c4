"""The functions of the package."""

from __future__ import annotations

import numbers
import os
import warnings
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal

from egtlab import _cluster, _games, _native, keys
from egtlab._progress import Progress
from egtlab._report import Report
from egtlab._scenario import open_scenario
from egtlab._values import fraction, items, number_text, refusal

if TYPE_CHECKING:
    from distributed import Client

_QUIET_SECONDS = 2.0


def run(
    scenario: str | os.PathLike[str] | keys.Scenario | Mapping[str, Any],
    *,
    parameters: Mapping[str, Any] | None = None,
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    client: Client | None = None,
    threads: int | None = None,
    resume: bool = False,
    progress: bool | None = None,
) -> Report:
    """Does all that a scenario says.

    >>> game = {"strategies": ["Hawk", "Dove"], "payoffs": [["(R-P)/2", "R"], [0, "R/2"]]}
    >>> report = run({"parameters": {"R": 2, "P": 5}, "game": game, "dynamics": {"time": 50}})
    >>> round(report["dynamics"]["final"]["Hawk"], 3)
    0.4

    `help(egtlab.keys.Scenario)` lists the tables of a scenario, such as `game`, `dynamics`, `population`,
    `network` and `sweep`. Each has its own help, as in `help(egtlab.keys.Dynamics)`.

    Args:
        scenario: a path, the name of a built-in example, or a dict shaped like the TOML. It may hold
            NumPy arrays, `Fraction`s, a NetworkX graph, and frames and series, which are matched to the
            strategies by label. A float means its shortest decimal.
        parameters: numbers or expressions that redefine the scenario's parameters.
        seed: overrides the scenario's seed.
        out: the folder under which to write the files. Without it, nothing is written.
        client: a Dask client on whose workers to run the scenario's sweep.
        threads: how many to use in this process; one for each core by default. No result depends on it.
        resume: whether a sweep goes on from the checkpoint that a stopped one left under `out`.
        progress: whether to say on standard error how far long work has got. By default it does so in a
            terminal or a notebook, and always for a cluster.

    Returns:
        The report. Its warnings are also issued, and so is the reason if it is not complete.

    Raises:
        ScenarioError: the input is bad, or past a limit.
        RuntimeError: a worker lacks this version of egtlab, or the workers keep dying.
    """
    loaded = open_scenario(scenario, parameters)
    if seed is not None:
        if not isinstance(seed, numbers.Integral) or not 0 <= int(seed) < 2**64:
            raise refusal(f"the seed cannot be {seed!r}", "give an int from 0 to 2**64 - 1")
        loaded.set_seed(int(seed))
    if resume and out is None:
        raise refusal("there is nothing to resume without `out`", "give the `out` of the stopped sweep")
    meter = Progress(progress, _QUIET_SECONDS) if client is None else Progress(progress is not False, 0)
    watch = None if progress is False else meter.watch
    options = _native.Options(out, _thread_count(threads), bool(resume), watch)
    try:
        native = loaded.run(options) if client is None else _cluster.run_sweep(loaded, client, options, meter)
    finally:
        meter.clear()
    return _with_warnings(native)


def _thread_count(threads: int | None) -> int:
    if threads is not None and (not isinstance(threads, numbers.Integral) or not 0 <= threads < 2**32):
        raise refusal(f"`threads` cannot be {threads!r}", "give a positive int, or None for all cores")
    return int(threads or 0)


def export(
    scenario: str | os.PathLike[str] | keys.Scenario | Mapping[str, Any],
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
    return open_scenario(scenario, parameters).export(to)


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
    stopped = [] if report["complete"] else [f"the report is not complete: {report.get('stopped')}"]
    for warning in [*report.get("warnings", []), *stopped]:
        warnings.warn(warning.replace("--resume", "resume=True"), stacklevel=3)
    return report


def ess(matrix: Iterable[Iterable[Any]], *, threads: int | None = None) -> list[tuple[Fraction, ...]]:
    """Every evolutionarily stable strategy of a symmetric game, exactly and in ascending order.

    >>> ess([[-1.5, 2], [0, 1]])
    [(Fraction(2, 5), Fraction(3, 5))]

    Args:
        matrix: what the row earns against the column. A float means its shortest decimal. The columns of
            a frame are matched to its rows by label, and each ESS is in the order of the rows.
        threads: as for `run`.

    Raises:
        ScenarioError: it is not a square matrix of finite numbers.
    """
    game: dict[str, Any] = {"payoffs": matrix}
    _games.game(game)
    rows = [[number_text(entry) for entry in items(row)] for row in items(game["payoffs"])]
    return [tuple(map(fraction, x)) for x in _native.ess(rows, _thread_count(threads))]
