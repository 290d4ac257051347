"""Data frames as files, which is how a query attaches them."""

from __future__ import annotations

import json
import os
import pathlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ._table import Table


@contextmanager
def as_files(attach: Any) -> Iterator[object]:
    """The keyword ``attach``, with a temporary file in the place of each frame."""
    if not isinstance(attach, Mapping):
        yield attach
        return
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        yield {name: _file(each, pathlib.Path(folder, str(n))) for n, (name, each) in enumerate(attach.items())}


def _file(frame: Any, stem: pathlib.Path) -> object:
    if isinstance(frame, (str, os.PathLike)):
        return frame
    parquet, lines = stem.with_suffix(".parquet"), stem.with_suffix(".jsonl")
    if hasattr(type(frame), "write_parquet"):
        frame.write_parquet(str(parquet))
        return parquet
    if hasattr(type(frame), "to_json"):
        # pandas writes Parquet only with another package.
        frame.to_json(lines, orient="records", lines=True, double_precision=15, date_format="iso")
        return lines
    if isinstance(frame, Table):
        records = [dict(zip(frame.columns, row)) for row in frame]
    elif hasattr(type(frame), "to_pylist"):
        records = frame.to_pylist()
    else:
        raise TypeError(f"attach: expected a path or a data frame, not {type(frame).__name__}")
    with lines.open("w") as file:
        file.writelines(json.dumps(record, default=str) + "\n" for record in records)
    return lines
