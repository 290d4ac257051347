"""The exceptions. A file that cannot be read or written raises ``OSError``."""

from __future__ import annotations

from typing import Any


class NinefoldError(Exception):
    """The base of ninefold's own exceptions."""

    field: str | None = None
    """The keyword that it is about, if any."""
    summary: Any = None
    """What was done all the same, if an import or an analysis got to its end."""


class RequestError(NinefoldError, ValueError):
    """The arguments make no sense, whatever the data."""


class InputError(NinefoldError, ValueError):
    """A puzzle, or a file that was given, cannot be used."""


class NotFoundError(NinefoldError, LookupError):
    """The database has no such run, source, collection, puzzle or query."""


class QueryError(NinefoldError):
    """The SQL failed."""


class DatabaseError(NinefoldError):
    """The database is missing, foreign, damaged, too old, too new or out of room."""


class UnmetError(NinefoldError):
    """The request is sound but was not met, for lack of time or of puzzles that fit."""
