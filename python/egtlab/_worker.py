"""What runs on Dask's workers."""

from __future__ import annotations

import threading
import time

from egtlab import _native

# A client that is killed cannot say that its sweep is over, so only the latest few are kept.
_MOST_SCENARIOS = 2

_scenarios: dict[str, _native.Scenario] = {}
_lock = threading.Lock()


class _Cancelled(Exception):
    pass


def _unpacked(sweep: str, packed: bytes) -> _native.Scenario:
    """A scenario keeps the files that it has parsed, so all the ranges of a sweep share one."""
    with _lock:
        _scenarios[sweep] = _scenarios.pop(sweep) if sweep in _scenarios else _native.Scenario.unpack(packed)
        while len(_scenarios) > _MOST_SCENARIOS:
            del _scenarios[next(iter(_scenarios))]
        return _scenarios[sweep]


def forget(sweep: str) -> None:
    with _lock:
        _scenarios.pop(sweep, None)


def run_range(sweep: str, packed: bytes, start: int, stop: int) -> tuple[bytes, float] | None:
    """The results of these points and the seconds that they took, or None if the task was cancelled."""
    from distributed import get_worker

    worker, scenario = get_worker(), _unpacked(sweep, packed)
    key, began = worker.get_current_task(), time.monotonic()

    # Dask only marks a running task as cancelled, and leaves it to stop by itself.
    def watch(*_: object) -> None:
        task = worker.state.tasks.get(key)
        if task is None or task.state == "cancelled":
            raise _Cancelled

    try:
        # One thread, since a worker runs as many tasks as it has threads.
        part = scenario.run_sweep_range(start, stop, _native.Options(threads=1, watch=watch))
    except _Cancelled:
        return None
    return part, time.monotonic() - began
