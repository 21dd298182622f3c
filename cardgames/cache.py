"""The cache that several processes share. While Redis is away, each process counts its own rate limits."""

import logging
import time
from collections.abc import Callable
from functools import cache
from typing import Any

from django.core.cache import caches
from django.core.cache.backends.redis import RedisCache, RedisCacheClient
from redis import RedisError

logger = logging.getLogger(__name__)

ANSWER_WITHIN = 1.0
RETRY_AFTER = 2.0


@cache
def client(url: str) -> RedisCacheClient:
    """Django would connect afresh for every request."""
    return RedisCacheClient([url], socket_timeout=ANSWER_WITHIN, socket_connect_timeout=ANSWER_WITHIN)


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
