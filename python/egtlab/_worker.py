"""What runs on Dask's workers."""

from __future__ import annotations

import threading
import time
from typing import Any

from egtlab import _native


class Cancelled(Exception):
    """The range was no longer wanted while it ran."""


class Packed:
    """A packed scenario. Dask keeps one on each worker, so its files are parsed once there."""

    def __init__(self, packed: bytes) -> None:
        self._packed, self._lock = packed, threading.Lock()
        self._scenario: _native.Scenario | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Packed, (self._packed,)

    def __sizeof__(self) -> int:
        return len(self._packed)

    def scenario(self) -> _native.Scenario:
        with self._lock:
            if self._scenario is None:
                self._scenario = _native.Scenario.unpack(self._packed)
            return self._scenario


def run_range(packed: Packed, start: int, stop: int) -> tuple[bytes, float]:
    """The results of these points, and the seconds that they took."""
    from distributed import get_worker

    worker = get_worker()
    key, began = worker.get_current_task(), time.monotonic()

    # Dask only marks a running task as cancelled, and leaves it to stop by itself.
    def watch(*_: object) -> None:
        task = worker.state.tasks.get(key)
        if task is None or task.state == "cancelled":
            raise Cancelled

    # One thread, since a worker runs as many tasks as it has threads.
    part = packed.scenario().run_sweep_range(start, stop, _native.Options(threads=1, watch=watch))
    return part, time.monotonic() - began
