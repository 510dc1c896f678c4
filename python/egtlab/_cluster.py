"""A sweep in ranges on Dask's workers."""

from __future__ import annotations

import os
from typing import Any

from egtlab import _native

# Enough tasks to balance the workers and to lose little with one, yet few for the scheduler.
_TASKS_PER_THREAD = 16
_FEWEST_TASKS = 64
_MOST_POINTS_PER_TASK = 50_000


def _run_range(packed: bytes, points: tuple[int, int]) -> bytes:
    return _native.Scenario.unpack(packed).run_sweep_range(*points)


def run_sweep(scenario: _native.Scenario, client: Any, out: str | os.PathLike[str] | None) -> _native.Report:
    points = scenario.sweep_points()
    packed = scenario.pack()
    tasks = max(_FEWEST_TASKS, _TASKS_PER_THREAD * sum(client.nthreads().values()))
    size = min(-(-points // tasks), _MOST_POINTS_PER_TASK)
    # As a task, and not scattered, the scenario is sent once and still outlives any worker.
    shared = client.submit(bytes, packed, pure=False)
    ranges = [(start, min(start + size, points)) for start in range(0, points, size)]
    futures = client.map(_run_range, [shared] * len(ranges), ranges, pure=False)
    try:
        parts = client.gather(futures)
    finally:
        client.cancel([*futures, shared])
    return _native.Scenario.unpack(packed).merge_sweep(parts, out)
