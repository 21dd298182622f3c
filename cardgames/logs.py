"""How the log is written: no secrets, and a traceback only for a fault in the code."""

import logging
import re
import time
from asyncio import CancelledError

from django.conf import settings
from django.core.exceptions import RequestAborted

# Whoever holds the rest of such a path can take over an account, make one, or act for its owner.
SECRET_PATH = re.compile(r"(/(?:accounts/reset|accounts/invite|in|join|turns/mail)/)\S+")
DJANGOS_ADVICE = re.compile(r"(You may need to add \S+ to ALLOWED_HOSTS\.)|The domain name provided is not valid .*")
# By name, since Redis and psycopg may not be installed.
NOT_OUR_FAULT = {
    "django.core.exceptions.SuspiciousOperation",
    "django.db.utils.InterfaceError",
    "django.db.utils.OperationalError",
    "redis.exceptions.ConnectionError",
    "redis.exceptions.TimeoutError",
}


class Formatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("{asctime} {levelname} {name}: {message}", style="{")

    def format(self, record: logging.LogRecord) -> str:
        error = record.exc_info[1] if record.exc_info else None
        record = logging.makeLogRecord(vars(record) | {"msg": record.getMessage(), "args": None})
        if error and NOT_OUR_FAULT & {f"{kind.__module__}.{kind.__name__}" for kind in type(error).__mro__}:
            record.exc_info = record.exc_text = None
            if str(error) not in record.msg:
                record.msg += f": {error}"
        # On one line, so that nothing quoted can pass for an entry of its own.
        record.msg = one_line(record.msg)
        record.msg = DJANGOS_ADVICE.sub(_advice_on_host, record.msg)
        return SECRET_PATH.sub(r"\1...", super().format(record))


class NotCancelled(logging.Filter):
    """asyncio reports what a cancelled request leaves behind as errors: from Python 3.14, the cancellation too."""

    def filter(self, record: logging.LogRecord) -> bool:
        return not (record.exc_info and isinstance(record.exc_info[1], CancelledError | RequestAborted))


class OnceAMinute(logging.Filter):
    """For each kind of message, whatever its arguments."""

    def __init__(self) -> None:
        super().__init__()
        self._quiet_until: dict[object, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if due := time.monotonic() >= self._quiet_until.get(record.msg, 0):
            self._quiet_until[record.msg] = time.monotonic() + 60
        return due


def _advice_on_host(djangos: re.Match[str]) -> str:
    if settings.SITE_URL:
        return f"The site is at {settings.SITE_URL}. If the visitor asked for that, the proxy must pass on their Host."
    return "To serve under that name, set CARDGAMES_URL." if djangos[1] else djangos[0]


def one_line(text: object) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in " ".join(str(text).split()))
