"""Who hears of a job. A child process imports this too, so it imports next to nothing."""

from __future__ import annotations

from collections.abc import Callable


def log(message: str) -> None:
    """Tells the logger of a fault."""
    import logging

    logging.getLogger("ninefold").warning(message)


class Watch:
    """How many threads a call has, with 0 for all cores, and who hears of its progress, its faults and its rows."""

    def __init__(
        self,
        threads: int = 0,
        progress: Callable[[str, int, int | None], object] | None = None,
        warn: Callable[[str], object] | None = log,
        rows: Callable[[bytes], object] | None = None,
    ) -> None:
        self.threads, self.progress, self.warn, self.rows = threads, progress, warn, rows
