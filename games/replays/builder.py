"""Makes things of a finished match's log, each once, and keeps the latest. A long log goes to a worker.

It knows nothing of who may see what: a view checks that first, on every request. The key holds all that a thing is made
from but the log, which never changes, so a new name is a new key and nothing has to be told of it.
"""

import logging
import pickle
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from contextvars import ContextVar
from functools import partial
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

from games.engine.record import Record, to_json
from games.matches.models import Match
from games.pool import lanes, waits
from games.replays.packed import Packed, is_short
from games.replays.records import heading_of, pack

logger = logging.getLogger(__name__)

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

KEPT_BYTES = 16 * 1024 * 1024
# What an entry takes besides its value, so that tiny ones are bounded too.
OVERHEAD = 2048
# Each holds its log while it waits.
BUILDS_IN_ALL, BUILDS_AN_ADDRESS = 32, 16


class Busy(Exception):
    """Too many builds are waiting, or the worker has failed."""


class Build(NamedTuple):
    outcome: Future[bytes | None]
    """None if it failed."""
    address: str


class Builder:
    """Any thread may call it. What it keeps is pickled, so its size is known and no reader can change it."""

    def __init__(self) -> None:
        self.kept_bytes = 0
        self._kept: OrderedDict[Hashable, bytes] = OrderedDict()
        self._under_way: dict[Hashable, Build] = {}
        self._lock = threading.Lock()

    def get(self, address: str, match: Match, make: Callable[[Record, *Ts], T], *arguments: *Ts) -> T:
        """`make(record, *arguments)`, which is pure. Raises Busy or `waits.Postponed`."""
        heading = heading_of(match)
        key = (make, to_json(heading), *arguments)
        outcome = waits.earlier(key) or self._outcome(key, address, heading, partial(_pickled, make, arguments))
        if (made := waits.result(key, outcome)) is None:
            raise Busy
        thing: T = pickle.loads(made)
        return thing

    def _outcome(
        self, key: Hashable, address: str, heading: Record, job: Callable[[Packed], bytes]
    ) -> Future[bytes | None]:
        outcome: Future[bytes | None] = Future()
        # Many may wait for it, so none of them can cancel it.
        outcome.set_running_or_notify_cancel()
        with self._lock:
            if key in self._kept:
                self._kept.move_to_end(key)
                outcome.set_result(self._kept[key])
                return outcome
            if key in self._under_way:
                return self._under_way[key].outcome
            others = [build.address for build in self._under_way.values()]
            self._under_way[key] = Build(outcome, address)
        try:
            if is_short(packed := pack(heading)):
                self._finish(key, job(packed))
            elif len(others) >= BUILDS_IN_ALL or others.count(address) >= BUILDS_AN_ADDRESS:
                self._finish(key, None)
            else:
                building = lanes.current.get().replays.submit(partial(job, packed))
                building.add_done_callback(partial(self._collect, key, heading.id))
        except BaseException:
            self._finish(key, None)
            raise
        return outcome

    def _collect(self, key: Hashable, match_id: str, building: Future[bytes]) -> None:
        made = None
        try:
            made = building.result()
        except Exception as error:
            logger.error("The worker made nothing of match %s: %r", match_id, error)
        self._finish(key, made)

    def _finish(self, key: Hashable, made: bytes | None) -> None:
        with self._lock:
            build = self._under_way.pop(key)
            if made is not None and len(made) + OVERHEAD <= KEPT_BYTES:
                self._kept[key] = made
                self.kept_bytes += len(made) + OVERHEAD
                while self.kept_bytes > KEPT_BYTES:
                    self.kept_bytes -= len(self._kept.popitem(last=False)[1]) + OVERHEAD
        build.outcome.set_result(made)


def _pickled(make: Callable[..., Any], arguments: tuple[Any, ...], packed: Packed) -> bytes:
    return pickle.dumps(make(packed.unpack(), *arguments))


current: ContextVar[Builder] = ContextVar("builder")
