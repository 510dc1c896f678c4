"""Runs egtlab as a whole process, and measures it."""

import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

PROGRAM = Path(__file__).parents[1] / "target" / "release" / "egtlab"
T = TypeVar("T")
Tables = dict[str, Any]


@dataclass
class Measured:
    seconds: float
    megabytes: float
    report: dict[str, Any]


def stopwatch(work: Callable[[], T]) -> tuple[float, T]:
    began = time.perf_counter()
    result = work()
    return time.perf_counter() - began, result


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value)


def matrix_game(payoffs: Any) -> dict[str, Any]:
    return {"strategies": [f"s{k}" for k in range(len(payoffs))], "payoffs": payoffs}


def measure(
    tables: Tables, threads: int = 1, repeats: int = 3, weighs: bool = False, with_charts: bool = False
) -> Measured:
    """The median time of a scenario, written to and run in the working folder."""
    Path("bench.toml").write_text(
        "".join(f"{key} = {_toml(value)}\n" for key, value in {"seed": 1, **tables}.items())
    )
    command = [str(PROGRAM), "run", "bench.toml", "--json", "--threads", str(threads)]
    command += [] if with_charts else ["--no-charts"]
    runs = [_once(command, weighs) for _ in range(repeats)]
    return Measured(statistics.median(run.seconds for run in runs), runs[0].megabytes, runs[0].report)


def _once(command: list[str], weighs: bool) -> Measured:
    peak = 0.0
    with open("report.json", "wb") as report:
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=report, stderr=subprocess.DEVNULL)
        # A child's resource usage would include the memory of this process, so the kernel's own mark is read.
        while weighs and process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text().splitlines()
            peak = max([peak, *(int(line.split()[1]) / 1000 for line in status if line.startswith("VmHWM"))])
            time.sleep(0.005)
        if process.wait():
            raise RuntimeError(f"egtlab ended with {process.returncode} in {os.getcwd()}")
        seconds = time.perf_counter() - began
    return Measured(seconds, peak, json.loads(Path("report.json").read_text()))


def duration(seconds: float) -> str:
    scale, unit = next(
        (pair for pair in [(1, "s"), (1e-3, "ms"), (1e-6, "µs")] if seconds >= pair[0]), (1e-9, "ns")
    )
    return f"{seconds / scale:.3g} {unit}"
