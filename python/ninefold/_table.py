"""A result, as tuples and through Arrow."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from itertools import islice
from typing import Any, overload

from . import _native

Row = tuple[Any, ...]
Shape = tuple[list[str], list[int], int]
"""The names of the columns, their types as the extension numbers them, and the number of rows."""

ROWS_SHOWN = 10


class Table:
    """Rows with named columns. It iterates as tuples, and pandas, Polars and DuckDB take it through Arrow."""

    def __init__(self, shape: Shape, chunks: list[bytes]) -> None:
        names, self._types, self._length = shape
        self._columns = _distinct(names)
        self._chunks = chunks
        self._latest: tuple[int, list[Row]] = -1, []

    @property
    def columns(self) -> list[str]:
        """The names of the columns. A second ``id`` is ``id_2``."""
        return list(self._columns)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Row]:
        for chunk in self._chunks:
            yield from _native.unpack(chunk, len(self._columns))

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> Table: ...
    def __getitem__(self, index: int | slice) -> Row | Table:
        if isinstance(index, slice):
            places = range(self._length)[index]
            chunks = _native.pack(self[place] for place in places)
            return Table((self._columns, self._types, len(places)), chunks)
        if not -self._length <= operator.index(index) < self._length:
            raise IndexError("the table has no such row")
        number, place = divmod(index % self._length, _native.CHUNK_ROWS)
        latest = self._latest
        if latest[0] != number:
            latest = self._latest = number, _native.unpack(self._chunks[number], len(self._columns))
        return latest[1][place]

    def __reduce__(self) -> tuple[type[Table], tuple[Shape, list[bytes]]]:
        return Table, ((self._columns, self._types, self._length), self._chunks)

    def __repr__(self) -> str:
        lines = [f"Table of {len(self):,} rows: {self._columns}", *map(repr, islice(self, ROWS_SHOWN))]
        return "\n".join(lines + ["..."] * (len(self) > ROWS_SHOWN))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """The Arrow PyCapsule interface. A column has one type, that of its widest value."""
        return _native.arrow_stream(self._columns, self._types, self._chunks)

    def to_pandas(self) -> Any:
        """The table as a pandas data frame."""
        import pandas

        try:
            return pandas.DataFrame.from_arrow(self)
        except (AttributeError, ImportError):
            # pandas before 3, or without PyArrow.
            return pandas.DataFrame(list(self), columns=self._columns)


def _distinct(names: list[str]) -> list[str]:
    distinct: list[str] = []
    for name in names:
        free, number = name, 1
        while free in distinct or (number > 1 and free in names):
            number += 1
            free = f"{name}_{number}"
        distinct.append(free)
    return distinct
