"""The one place where a table meets real time. Tests put a clock of their own in its place."""

import asyncio
import time
from collections.abc import Callable
from typing import Protocol


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock:
    def now(self) -> int:
        """Milliseconds since 1970."""
        return time.time_ns() // 1_000_000

    def call_later(self, ms: int, callback: Callable[[], None]) -> Timer:
        return asyncio.get_running_loop().call_later(ms / 1000, callback)
