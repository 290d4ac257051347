"""Progress as plain text, which suits a terminal and a notebook alike."""

from __future__ import annotations

import sys


class ProgressLine:
    """A line on standard error for each stage, rewritten as it advances."""

    def __init__(self) -> None:
        self.stage: str | None = None

    def show(self, stage: str, done: int, total: int | None) -> None:
        """Shows how far a stage has come."""
        if stage != self.stage:
            self.end()
        self.stage = stage
        of_total = "" if total is None else f" of {total:,}"
        print(f"\r{repr(stage)[1:-1]}: {done:,}{of_total}", end="", file=sys.stderr, flush=True)

    def end(self) -> None:
        """Ends the line, if there is one."""
        if self.stage is not None:
            print(file=sys.stderr)
        self.stage = None
