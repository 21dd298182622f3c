"""Slow work that follows a match's end. In a server it has its own thread, so that no move waits behind it."""

import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

from django.db import close_old_connections, transaction

from games.matches.models import Match

logger = logging.getLogger(__name__)

# The moves that waited for the ending go first: this work would compete with them for the interpreter.
HEAD_START = 0.05

_thread: ThreadPoolExecutor | None = None


def do(work: Callable[[Match], None], match: Match) -> None:
    """Once the ending has committed. A fault in it undoes nothing, and a crash of the process loses it."""
    job = partial(_attempt, work, match)
    transaction.on_commit(lambda: _thread.submit(_apart, job, time.monotonic() + HEAD_START) if _thread else job())


@contextmanager
def in_the_background() -> Iterator[None]:
    global _thread
    with ThreadPoolExecutor(1, "afterwards") as _thread:
        try:
            yield
        finally:
            _thread = None


def _attempt(work: Callable[[Match], None], match: Match) -> None:
    try:
        work(match)
    except Exception:
        logger.exception("%s failed for match %s", work.__name__, match.id)


def _apart(job: Callable[[], None], not_before: float) -> None:
    time.sleep(max(not_before - time.monotonic(), 0))
    job()
    close_old_connections()
