"""A line on standard error that says how far long work has got."""

from __future__ import annotations

import sys
import time

_SECONDS_BETWEEN_UPDATES = 0.25
# A log file gets a new line each time, and so fewer of them.
_SECONDS_BETWEEN_LOG_LINES = 30.0


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or sys.stderr is not None and sys.stderr.isatty()


class Progress:
    """`wanted` of None shows it only in a terminal or a notebook. It begins after `delay` seconds."""

    def __init__(self, wanted: bool | None, delay: float) -> None:
        self._wanted, self._due, self._width = wanted, time.monotonic() + delay, 0

    def show(self, text: str, is_last: bool = False) -> None:
        if self._wanted is False or sys.stderr is None or time.monotonic() < self._due and not is_last:
            return
        if _is_watched():
            self._due = time.monotonic() + _SECONDS_BETWEEN_UPDATES
            print(f"\r{text:{self._width}}", end="", file=sys.stderr, flush=True)
            self._width = len(text)
        elif self._wanted:
            self._due = time.monotonic() + _SECONDS_BETWEEN_LOG_LINES
            print(text, file=sys.stderr, flush=True)

    def watch(self, task: str, done: int, total: int) -> None:
        if task:
            self.show(f"{task}: {done:,} of {total:,}" if total else f"{task}: {done:,}")

    def clear(self) -> None:
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)
            self._width = 0
