"""A list whose items have names."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, SupportsIndex


class Vector(list[Any]):
    """A list with an item for each strategy, which also answers to the strategy's name.

    >>> shares = Vector([0.4, 0.6], ["Hawk", "Dove"])
    >>> shares[0], shares["Dove"], shares.to_dict()
    (0.4, 0.6, {'Hawk': 0.4, 'Dove': 0.6})

    Attributes:
        names: the name of each position. Sorting the list, or changing its length, makes it forget them.
    """

    __slots__ = ("names",)

    def __init__(self, items: Iterable[Any] = (), names: Iterable[str] = ()) -> None:
        super().__init__(items)
        self.names = tuple(names)

    def _named(self) -> tuple[str, ...]:
        if len(self.names) != len(self):
            raise KeyError("this list has been rearranged, so its items no longer have names")
        return self.names

    def _place(self, key: SupportsIndex | slice | str) -> Any:
        if not isinstance(key, str):
            return key
        if key not in self._named():
            raise KeyError(f"there is no {key!r} here; choose from {list(self.names[:20])}")
        return self.names.index(key)

    def __getitem__(self, key: SupportsIndex | slice | str) -> Any:
        return super().__getitem__(self._place(key))

    def __setitem__(self, key: SupportsIndex | slice | str, value: Any) -> None:
        if isinstance(key, slice):
            self.names = ()
        super().__setitem__(self._place(key), value)

    def sort(self, **options: Any) -> None:
        self.names = ()
        super().sort(**options)

    def reverse(self) -> None:
        self.names = ()
        super().reverse()

    def pop(self, index: SupportsIndex = -1) -> Any:
        self.names = ()
        return super().pop(index)

    def remove(self, item: Any) -> None:
        self.names = ()
        super().remove(item)

    def clear(self) -> None:
        self.names = ()
        super().clear()

    def __delitem__(self, key: SupportsIndex | slice) -> None:
        self.names = ()
        super().__delitem__(key)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (list(self), self.names)

    def to_dict(self) -> dict[str, Any]:
        """The items by name, as for `pandas.Series`."""
        return dict(zip(self._named(), self, strict=True))
