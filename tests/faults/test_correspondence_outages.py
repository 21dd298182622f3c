"""A correspondence clock runs out while real servers are dead, and another while they are well."""

import signal

import pytest

from tests.support.services import wait_until

pytestmark = pytest.mark.process

DUE_IN = """
from datetime import timedelta
from tests.support.waiting import fill
result = fill(1, due_in=timedelta(seconds=seconds))[0]
"""


def since_deal(server, match):
    return [event["type"] for event in server.events(match)][4:]


def die_and_return(first, *others):
    for server in (first, *others):
        server.stop(signal.SIGKILL)
    missed = first.run(DUE_IN, seconds=0)
    for server in (first, *others):
        server.start()
    wait_until(lambda: since_deal(first, missed))
    kept = first.run(DUE_IN, seconds=3)
    wait_until(lambda: since_deal(first, kept))
    return since_deal(first, missed), since_deal(first, kept)[0]


def test_one_process(lone):
    assert die_and_return(lone) == (["extended", "extended"], "strip_set")


def test_two_processes(cluster):
    assert die_and_return(cluster.a, cluster.b) == (["extended", "extended"], "strip_set")
