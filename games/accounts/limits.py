"""How often something may be done. The counts live in the cache, which the processes of one site share.

Not the `limits` library: without Redis it scans every count after each try, 14 ms at 40,000 counts against 0.15 here.
"""

import ipaddress
from contextlib import suppress
from hashlib import sha256

from django.core.cache import cache
from django.http import HttpRequest


def allow(action: str, who: object, times: int, seconds: int) -> bool:
    """Count one try. False once there have been more than `times` since the first, until `seconds` have passed."""
    key = _key(action, who)
    cache.add(key, 0, seconds)
    try:
        return cache.incr(key) <= times
    except ValueError:
        return True  # The count lapsed between the two calls.


def give_back(action: str, who: object) -> None:
    """Take one try off the count. Counting first and giving back later leaves no gap for parallel tries."""
    with suppress(ValueError):
        cache.decr(_key(action, who))


def _key(action: str, who: object) -> str:
    # Hashed, since `who` may be anything that somebody typed.
    return f"limit:{action}:{sha256(str(who).encode(errors='replace')).hexdigest()[:32]}"


def address(request: HttpRequest) -> str:
    """Who is asking."""
    return address_of(request.META.get("REMOTE_ADDR", ""))


def address_of(host: str) -> str:
    """One IPv6 customer has a whole /64."""
    try:
        found = ipaddress.ip_address(host)
    except ValueError:
        return "unknown"
    if isinstance(found, ipaddress.IPv6Address):
        return str(found.ipv4_mapped or ipaddress.ip_network((int(found), 64), strict=False))
    return str(found)
