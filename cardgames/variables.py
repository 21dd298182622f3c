"""The environment variables, read and checked. No message repeats a value that may hold a password."""

import ipaddress
import os
import re
from collections.abc import Collection
from importlib.util import find_spec
from typing import Any
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

import environ
import idna
from django.core.exceptions import ImproperlyConfigured

DEFAULT_PORTS = {"http": 80, "https": 443}
POSTGRESQL = ("postgres", "postgresql")
MAIL = ("smtp", "smtp+tls", "smtp+ssl", "consolemail", "filemail")
POOL_SIZE = 20
LOCK_TIMEOUT = "-c lock_timeout=5s"


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def site_url() -> str:
    """As a browser would give it in an Origin header, or empty."""
    example = "https://cards.example.org"
    if not (url := _url("CARDGAMES_URL", DEFAULT_PORTS, example)):
        return ""
    try:
        host = _as_a_browser_spells_it(url)
    except ValueError:
        host = ""
    if not re.fullmatch(r"[a-z0-9.:-]+", host) or url.path.strip("/") or url.query or url.fragment or url.username:
        raise ImproperlyConfigured(f"CARDGAMES_URL must be a scheme and a host with no path, such as {example}")
    port = "" if url.port in (None, DEFAULT_PORTS[url.scheme]) else f":{url.port}"
    return f"{url.scheme}://{bracketed(host)}{port}"


def _as_a_browser_spells_it(url: SplitResult) -> str:
    if url.netloc.startswith("["):
        return ipaddress.IPv6Address(url.hostname).compressed
    # Python's own codec follows an older standard, by which straße.example is strasse.example: somebody else's site.
    labels = idna.uts46_remap(url.netloc.partition(":")[0], std3_rules=False).split(".")
    host = ".".join(label if label.isascii() else f"xn--{label.encode('punycode').decode()}" for label in labels)
    return host.encode("idna").decode()  # Only to refuse labels that are empty or too long.


def bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def proxies() -> int:
    count = text("CARDGAMES_PROXIES") or "0"
    if not re.fullmatch("[0-9]{1,2}", count):
        raise ImproperlyConfigured("CARDGAMES_PROXIES must be the number of reverse proxies in front, such as 1")
    return int(count)


def private() -> bool:
    """Not a library's reading of a boolean, which takes a misspelling for false and so would open the site."""
    value = os.environ.get("CARDGAMES_PRIVATE", "false").strip().lower()
    if value not in ("true", "false"):
        raise ImproperlyConfigured("CARDGAMES_PRIVATE must be true or false")
    return value == "true"


def postgresql() -> dict[str, Any] | None:
    example = "postgres://USER:PASSWORD@HOST/DATABASE"
    if not (url := _url("DATABASE_URL", POSTGRESQL, example)):
        return None
    if not url.path.strip("/"):
        raise ImproperlyConfigured(f"DATABASE_URL must name a database, as in {example}")
    _require_extra("DATABASE_URL", "psycopg", "psycopg_pool")
    return postgresql_settings(url.geturl())


def postgresql_settings(url: str) -> dict[str, Any]:
    database: dict[str, Any] = environ.Env.db_url_config(_with_literal_pluses(url))
    given = database.get("OPTIONS", {})
    options = {
        # A database that hangs must become an error, so that matches pause and players are told.
        "connect_timeout": 5,
        "tcp_user_timeout": 10_000,
        # The pool doubles its wait after each failure. Giving up soon makes it start afresh instead.
        "pool": {"min_size": 2, "max_size": POOL_SIZE, "timeout": 5, "reconnect_timeout": 1},
    }
    # Ours first: of two values for one setting, PostgreSQL takes the later.
    options |= given | {"options": f"{LOCK_TIMEOUT} {given.get('options', '')}".strip()}
    # It may be a socket's folder, with its slashes encoded.
    host = unquote(database["HOST"])
    return database | {"HOST": host, "CONN_MAX_AGE": 0, "CONN_HEALTH_CHECKS": True, "OPTIONS": options}


def _with_literal_pluses(url: str) -> str:
    """A plus is a space only in web forms, and in `options`, which are often encoded as if they were one."""
    parts = re.split("(?=[?&])", url)
    return "".join(part if part[1:].startswith("options=") else part.replace("+", "%2B") for part in parts)


def redis_url() -> str:
    example = "redis://HOST:6379/0"
    if not (url := _url("REDIS_URL", ("redis", "rediss", "unix"), example)):
        return ""
    if url.scheme != "unix" and not re.fullmatch("/?[0-9]*", url.path):
        raise ImproperlyConfigured(f"REDIS_URL must end with a database number, as in {example}")
    _require_extra("REDIS_URL", "channels_redis", "django_redis", "redis")
    return text("REDIS_URL")


def redis_database(url: str) -> str:
    parts = urlsplit(url)
    return dict(parse_qsl(parts.query)).get("db") or ("" if parts.scheme == "unix" else parts.path.strip("/")) or "0"


def mail(site_host: str) -> dict[str, Any]:
    """Django's settings for mail."""
    example = "smtp+tls://USER:PASSWORD@HOST:587"
    if not (url := _url("EMAIL_URL", MAIL, example)):
        return {"EMAIL_BACKEND": "django.core.mail.backends.dummy.EmailBackend"}
    if url.scheme.startswith("smtp") and not url.hostname:
        raise ImproperlyConfigured(f"EMAIL_URL must name a mail server, as in {example}")
    login, query = unquote(url.username or ""), dict(parse_qsl(_with_literal_pluses(url.query)))
    # Most mail servers let an account send only as itself.
    sender = query.get("from") or (login if "@" in login else f"noreply@{site_host}")
    if not re.fullmatch(r"[^\s<>@]+@[^\s<>@]+", sender):
        raise ImproperlyConfigured("The sender in EMAIL_URL must be a plain address, as in ?from=cards@example.org")
    server: dict[str, Any] = environ.Env.email_url_config(url._replace(query="").geturl())
    return server | {
        "EMAIL_PORT": url.port or {"smtp+tls": 587, "smtp+ssl": 465}.get(url.scheme, 25),
        "EMAIL_FILE_PATH": unquote(url.netloc + url.path),
        "EMAIL_TIMEOUT": 10,
        "DEFAULT_FROM_EMAIL": f"cardgames <{sender}>",
        "SERVER_EMAIL": sender,
    }


def _url(name: str, schemes: Collection[str], example: str) -> SplitResult | None:
    if not (value := text(name)):
        return None
    try:
        url = urlsplit(value)
        well_formed = url.scheme in schemes and "://" in value and url.port != 0
    except ValueError:
        well_formed = False
    if not well_formed:
        raise ImproperlyConfigured(f"{name} must look like {example}")
    if "@" in url.fragment:
        raise ImproperlyConfigured(f"{name} has a # in its password. Write it as %23.")
    return url


def _require_extra(name: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        install = "pip install '.[cluster]' -c constraints.txt"
        raise ImproperlyConfigured(f"{name} needs the `cluster` extra: in the checkout, run {install}")
