"""One piece of work, with the times of the peers that have done it."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from harness import Tables, stopwatch

T = TypeVar("T")


@dataclass
class Peer:
    name: str
    # For one item of the work.
    seconds: float
    # Whether egtlab's report has the same answer.
    agrees: Callable[[Any], Any]


@dataclass
class Contest:
    work: str
    tables: Tables
    # The tool that people usually pick, if it is not also the fastest.
    usual: Peer | None
    fastest: Peer
    # egtlab's time is divided by this.
    items: float = 1


def compiled(work: Callable[[], T]) -> tuple[float, T]:
    """The median time of three runs, after one in which the peer compiles its code."""
    result = work()
    return statistics.median(stopwatch(work)[0] for _ in range(3)), result


def written_table(name: str) -> Any:
    """A table of egtlab's last run."""
    return np.genfromtxt(f"outputs/bench/{name}.csv", delimiter=",", names=True, deletechars="")
