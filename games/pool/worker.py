"""How a worker process begins and ends. It imports no Django, which most workers do without."""

import os
import pkgutil
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection


def begin(lifeline: Connection, niceness: int, set_up: str) -> None:
    # Ctrl-C reaches every process of the terminal, and the server ends its workers itself.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(niceness)
    threading.Thread(target=_exit_when_closed, args=[lifeline], daemon=True).start()
    if set_up:
        pkgutil.resolve_name(set_up)()


def _exit_when_closed(lifeline: Connection) -> None:
    """Only the server holds the other end, so it also closes when the server is killed."""
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(0)
