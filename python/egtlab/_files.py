"""The files of a run."""

from __future__ import annotations

import mmap
import os
import weakref
from collections.abc import Iterator, Mapping
from pathlib import Path

from egtlab import _native

_LARGE_BYTES = 16 << 20


class _HeldFile:
    """A file that is kept open, so that it can still be read after it has been replaced or removed."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("rb")
        weakref.finalize(self, self._file.close)

    def read(self) -> bytes:
        # Threads and forked processes share the file's position, which a map does not use.
        with mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ) as contents:
            return contents[:]


class Files(Mapping[str, bytes]):
    """Looking up a picture may draw it. A folder may change or go, so its files are taken at once."""

    def __init__(self, native: _native.Report) -> None:
        self._native = native
        self._taken: dict[str, bytes | _HeldFile] | None = None
        if (folder := native.folder()) is not None:
            files = {name: self._take(folder / name) for name in native.file_names()}
            self._taken = {name: file for name, file in files.items() if file is not None}

    @property
    def _names(self) -> list[str]:
        return self._native.file_names() if self._taken is None else list(self._taken)

    def _take(self, path: Path) -> bytes | _HeldFile | None:
        try:
            # On Windows an open file would keep the next run from replacing it.
            is_held = os.name == "posix" and path.stat().st_size > _LARGE_BYTES
            return _HeldFile(path) if is_held else path.read_bytes()
        except OSError:
            return None

    def __getitem__(self, name: str) -> bytes:
        file = self._native.file(name) if self._taken is None else self._taken.get(name)
        if file is None:
            raise KeyError(name)
        return file if isinstance(file, bytes) else file.read()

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
