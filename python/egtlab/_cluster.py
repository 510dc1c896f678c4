"""A sweep in ranges on Dask's workers."""

from __future__ import annotations

import contextlib
import queue
import sys
import time
import uuid
import warnings
from typing import Any

from egtlab import _native
from egtlab._progress import Progress

# A range should take about this long: little is lost with a worker, and the scheduler has little to do.
_SECONDS_PER_RANGE = 2.0
# Each result costs this process about this long, so the ranges of a large cluster are longer.
_SECONDS_PER_THREAD = 0.02
_BYTES_PER_RANGE = 2 << 20
# Points can differ much in cost, and more workers can arrive, so even a quick sweep has this many ranges.
_FEWEST_RANGES = 256
# An adaptive cluster grows only while tasks are waiting.
_FEWEST_PENDING = 32
# Results that wait for an earlier range stay in memory. Past this, no later range is begun.
_MOST_WAITING_BYTES = 64 << 20
_PIECES_OF_A_KILLED_RANGE = 16
_MOST_POINTS_GIVEN_UP = 10
_SECONDS_BETWEEN_COUNTS = 0.5


def run_sweep(
    scenario: _native.Scenario, client: Any, options: _native.Options, progress: Progress
) -> _native.Report:
    collector = scenario.collect_sweep(options)
    try:
        _Dispatcher(client, collector).run(progress)
    except BaseException:
        collector.abandon()
        raise
    return collector.finish(options)


def _remote(name: str) -> Any:
    """A function of `_worker`, in a form that Dask can read where egtlab is missing or different."""
    own = sys.modules["egtlab"].__version__

    # A local function travels by value.
    def egtlab_sweep(*arguments: Any) -> Any:
        import importlib
        import socket

        try:
            version = importlib.import_module("egtlab").__version__
        except ImportError:
            version = None
        if version != own:
            found = "does not have egtlab" if version is None else f"has egtlab {version}"
            raise RuntimeError(
                f"a worker on {socket.gethostname()} {found}, and the client has egtlab {own}\n"
                "  help: install the same version for every worker"
            )
        return getattr(importlib.import_module("egtlab._worker"), name)(*arguments)

    return egtlab_sweep


class _Dispatcher:
    """Keeps the workers supplied with ranges, which it sizes from the results so far."""

    def __init__(self, client: Any, collector: _native.Collector) -> None:
        self._client, self._collector = client, collector
        self._next, self._end = collector.missing()
        self._done = self._next
        self._pending: dict[Any, range] = {}
        self._finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        # The bytes of each result that is not in the checkpoint yet, by its first point.
        self._waiting: dict[int, int] = {}
        self._name, self._run_range = uuid.uuid4().hex, _remote("run_range")
        self._threads = 0
        self._counted = -_SECONDS_BETWEEN_COUNTS
        self._size = 1
        # Dask blames a death on all of a worker's tasks, so a point is given up only if it fails alone.
        self._suspects: list[range] = []
        self._alone: range | None = None
        self._given_up = 0
        self._shared: Any = None

    def run(self, progress: Progress) -> None:
        try:
            while self._done < self._end:
                if time.monotonic() > self._counted + _SECONDS_BETWEEN_COUNTS:
                    self._threads, self._counted = sum(self._client.nthreads().values()), time.monotonic()
                self._supply()
                progress.show(self._status())
                with contextlib.suppress(queue.Empty):
                    self._take(self._finished.get(timeout=_SECONDS_BETWEEN_COUNTS))
            progress.show(self._status(), is_last=True)
        finally:
            # If the scheduler is gone, the error that says so is the one to raise.
            with contextlib.suppress(Exception):
                self._client.cancel([*self._pending, *filter(None, [self._shared])])
                self._client.run(_remote("forget"), self._name, on_error="ignore")

    def _status(self) -> str:
        threads = self._threads
        workers = f"on {threads:,} thread{'s' * (threads > 1)}" if threads else "waiting for workers"
        return f"sweep points: {self._done:,} of {self._end:,}, {workers}"

    def _supply(self) -> None:
        if self._suspects and not self._pending:
            self._alone = self._suspects.pop(0)
            self._submit(self._alone)
        if self._suspects or self._alone in self._pending.values():
            return
        threads = max(1, self._threads)
        while (
            self._next < self._end
            and len(self._pending) < max(_FEWEST_PENDING, 2 * threads)
            and sum(self._waiting.values()) < _MOST_WAITING_BYTES
        ):
            # The last ranges are short, so that all workers end together.
            size = min(self._size, self._end // _FEWEST_RANGES, (self._end - self._next) // (4 * threads))
            points = range(self._next, self._next + max(1, size))
            self._submit(points)
            self._next = points.stop

    def _submit(self, points: range) -> None:
        if self._shared is None or self._shared.status == "error":
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                # As a task, and not scattered, the scenario is sent once and still outlives any worker.
                self._shared = self._client.submit(bytes, self._collector.pack(), pure=False)
        future = self._client.submit(
            self._run_range,
            self._name,
            self._shared,
            points.start,
            points.stop,
            pure=False,
            priority=-points.start,
        )
        self._pending[future] = points
        future.add_done_callback(self._finished.put)

    def _take(self, future: Any) -> None:
        from distributed import KilledWorker

        points = self._pending.pop(future)
        try:
            outcome = future.result()
        except KilledWorker:
            return self._try_again(points)
        finally:
            future.release()
        if outcome is None:
            return self._submit(points)
        part, seconds = outcome
        self._collector.add(part)
        self._note(points, len(part))
        wanted = max(_SECONDS_PER_RANGE, _SECONDS_PER_THREAD * self._threads)
        growth = min(wanted / max(seconds, 1e-6), _BYTES_PER_RANGE / len(part), 16)
        self._size = max(1, int(len(points) * growth))

    def _note(self, points: range, size: int) -> None:
        self._done += len(points)
        self._waiting[points.start] = size
        saved = self._collector.missing()[0]
        self._waiting = {start: size for start, size in self._waiting.items() if start >= saved}

    def _try_again(self, points: range) -> None:
        """Cuts up a range whose workers kept dying, so that one bad point does not spoil the others."""
        if len(points) > 1:
            step = -(-len(points) // _PIECES_OF_A_KILLED_RANGE)
            for offset in range(0, len(points), step):
                self._submit(points[offset : offset + step])
        elif points != self._alone:
            self._suspects.append(points)
        elif self._given_up == _MOST_POINTS_GIVEN_UP:
            raise RuntimeError(
                f"the workers kept dying at more than {_MOST_POINTS_GIVEN_UP} points of the sweep\n"
                "  help: give them more memory or time; with `out`, `resume=True` goes on from the checkpoint"
            )
        else:
            reason = "every worker that ran this point died, perhaps for lack of memory"
            self._collector.give_up(points.start, reason)
            self._given_up += 1
            self._note(points, 0)
