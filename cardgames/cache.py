"""The cache that several processes share: Redis, or this process's own while Redis is away.

Only the fallback is ours: with Redis away, Django's backend and `limits` raise, and django-redis counts nothing.
"""

import logging
from collections.abc import Callable
from typing import Any

from django.core.cache import caches
from django.core.cache.backends.base import BaseCache
from redis import RedisError

logger = logging.getLogger(__name__)

RETRY_AFTER = 2


def _with_fallback(method: str, on_redis: Callable[..., Any] | None = None) -> Callable[..., Any]:
    def call(self: BaseCache, *args: Any, **kwargs: Any) -> Any:
        if not caches["local"].get("redis-is-away"):
            try:
                return (on_redis or getattr(caches["redis"], method))(*args, **kwargs)
            except RedisError as error:
                caches["local"].set("redis-is-away", True, RETRY_AFTER)
                logger.warning("Cannot reach Redis, so this process is using a cache of its own: %s", error)
        return getattr(caches["local"], method)(*args, **kwargs)

    return call


def _add(key: str, *args: Any, **kwargs: Any) -> Any:
    """Every entry is given an expiry, so one without is a count that would block somebody for ever."""
    redis: Any = caches["redis"]
    if redis.ttl(key) is None:
        redis.delete(key)
    return redis.add(key, *args, **kwargs)


class FallbackCache(BaseCache):
    """Django builds the other methods from these."""

    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(params)

    add = _with_fallback("add", _add)
    clear = _with_fallback("clear")
    delete = _with_fallback("delete")
    get = _with_fallback("get")
    incr = _with_fallback("incr")
    set = _with_fallback("set")
    touch = _with_fallback("touch")
