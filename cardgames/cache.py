"""The cache that several processes share. While Redis is away, each process counts its own rate limits."""

import logging
import time
from collections.abc import Callable
from functools import cache
from typing import Any

from django.core.cache import caches
from django.core.cache.backends.redis import RedisCache, RedisCacheClient, RedisSerializer
from redis import RedisError

logger = logging.getLogger(__name__)

ANSWER_WITHIN = 1.0
RETRY_AFTER = 2.0

# Every entry is given an expiry, so one without is a count that was left behind, and would block somebody for ever.
ADD = """
if redis.call('TTL', KEYS[1]) >= 0 then return 0 end
redis.call('SET', KEYS[1], ARGV[1], 'EX', ARGV[2])
return 1
"""
# Django looks and then counts. An entry that lapsed in between was made anew, with no expiry.
INCR = """
if redis.call('EXISTS', KEYS[1]) == 0 then return nil end
return redis.call('INCRBY', KEYS[1], ARGV[1])
"""


class Client(RedisCacheClient):
    """Nothing lapses while Redis runs a script."""

    def add(self, key: Any, value: Any, timeout: Any) -> bool:
        if not timeout:
            return super().add(key, value, timeout)
        return bool(self.get_client(write=True).eval(ADD, 1, key, RedisSerializer().dumps(value), timeout))

    def incr(self, key: Any, delta: Any) -> int:
        if (count := self.get_client(write=True).eval(INCR, 1, key, delta)) is None:
            raise ValueError(f"Key {key!r} not found.")
        return int(count)


@cache
def client(url: str) -> RedisCacheClient:
    """Django would connect afresh for every request."""
    return Client([url], socket_timeout=ANSWER_WITHIN, socket_connect_timeout=ANSWER_WITHIN)


def _with_fallback(name: str) -> Callable[..., Any]:
    def method(self: "SharedCache", *args: Any, **kwargs: Any) -> Any:
        if time.monotonic() >= SharedCache.retry_at:
            try:
                return getattr(RedisCache, name)(self, *args, **kwargs)
            except RedisError as error:
                SharedCache.retry_at = time.monotonic() + RETRY_AFTER
                logger.warning("Cannot reach Redis, so this process is using a cache of its own: %s", error)
        return getattr(caches["fallback"], name)(*args, **kwargs)

    return method


class SharedCache(RedisCache):
    retry_at = 0.0

    def __init__(self, server: list[str], params: dict[str, Any]) -> None:
        super().__init__(server, params)
        self._cache = client(server[0])

    add = _with_fallback("add")
    clear = _with_fallback("clear")
    delete = _with_fallback("delete")
    delete_many = _with_fallback("delete_many")
    get = _with_fallback("get")
    get_many = _with_fallback("get_many")
    has_key = _with_fallback("has_key")
    incr = _with_fallback("incr")
    set = _with_fallback("set")
    set_many = _with_fallback("set_many")
    touch = _with_fallback("touch")
