"""Things that really happen at once, each in a thread with its own connection to the database."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from threading import Barrier

from django.db import connection


def together(*actions):
    """Every query is followed by a pause, which holds open the gap between looking and writing."""
    start = Barrier(len(actions))

    def dawdle(execute, *query):
        result = execute(*query)
        time.sleep(0.002)
        return result

    def run(action):
        try:
            connection.ensure_connection()
            start.wait()
            with connection.execute_wrapper(dawdle):
                return action()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(actions)) as pool:
        return [done.result() for done in [pool.submit(copy_context().run, run, action) for action in actions]]
