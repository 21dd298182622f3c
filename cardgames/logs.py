"""How the log is written: no secrets, and a traceback only for a fault in the code."""

import logging
import re

# Whoever holds the rest of this path can take over an account.
SECRET_PATH = re.compile(r"(/accounts/reset/)\S+")
DJANGOS_ADVICE = re.compile(r"You may need to add \S+ to ALLOWED_HOSTS\.")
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
        record.msg = DJANGOS_ADVICE.sub("To serve under that name, set CARDGAMES_URL.", record.msg)
        return SECRET_PATH.sub(r"\1...", super().format(record))


def one_line(text: object) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in " ".join(str(text).split()))
