"""How a view waits for a worker while it holds no thread, no connection and no turn: it stops, and is run again."""

from collections.abc import Hashable
from concurrent.futures import Future
from contextvars import ContextVar
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")
Awaited: TypeAlias = dict[Hashable, Future[Any]]

# What this request has waited for. If a run adds to it, whoever set it drops the answer, waits, and runs it again.
current: ContextVar[Awaited] = ContextVar("waits")


class Postponed(Exception):
    """Nothing that the view has done so far may matter."""


def earlier(key: Hashable) -> Future[Any] | None:
    return current.get({}).get(key)


def result(key: Hashable, work: Future[T]) -> T:
    """Raises Postponed if it is not done. Where nobody would run the request again, it blocks."""
    if not work.done() and (waits := current.get(None)) is not None:
        waits[key] = work
        raise Postponed
    return work.result()
