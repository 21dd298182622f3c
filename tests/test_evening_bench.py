"""The benchmark's evening follows the pages, so a change to them can stop it. This is the whole of it, in small."""

import asyncio
import shutil

import pytest

from tests.bench.load.evening import phases
from tests.bench.load.servers import Site
from tests.browser.engines import BROWSERS

TINY = phases.Size(
    tables=2, seconds=1, pupils=2, replays=1, replay_events=300, spectators=5, least_pages=2, least_moves=10, haste=10
)


@pytest.mark.slow
@pytest.mark.skipif(not any(map(shutil.which, BROWSERS)), reason="no Chromium on PATH")
def test_a_tiny_evening_does_all_that_it_says():
    with Site() as site:
        summary, runs, delays = phases.together([asyncio.run(phases.measure(site, print, TINY))])
        assert "Traceback" not in site.servers[0].log

    assert set(runs) == {"evening_idle", "evening_alone", "evening_arriving", *phases.BUSY}
    assert runs["evening_logins"]["class_logins"] == TINY.pupils
    assert runs["evening_replays"]["long_replays"] == TINY.replays
    assert runs["evening_leaving"]["spectators_left"] == TINY.spectators
    assert len(delays) >= TINY.least_moves
    assert summary["evening_incidents"]["answers_5xx"] == summary["evening_incidents"]["failures"] == 0
    rematch = summary["recorded"]["player"][0]["rematch"]["requests"]
    assert {"POST /matches/ID/rematch/", "SOCKET /matches/ID/socket/"} <= set(rematch)


def test_rounds_that_are_slow_in_different_phases_do_not_hide_each_other():
    def one_round(slow_phase, requests):
        names = ("evening_idle", "evening_alone", *phases.BUSY)
        runs = {name: {"p50_ms": 5, "p99_ms": 100 if name == slow_phase else 20, "page_p50_ms": 40} for name in names}
        counts = {"requests_a_rematch": requests, "sockets_a_rematch": 2, "simulated_requests_a_rematch": None}
        return counts | {"recorded": {}, "evening_incidents": dict.fromkeys(phases.INCIDENTS, 1)}, runs, [0.1, 0.2]

    summary, _, _ = phases.together([one_round(*each) for each in zip(phases.BUSY[1:], (4, 6, 4), strict=True)])
    assert (summary["busy_p99"], summary["requests_a_rematch"], summary["evening_incidents"]["pauses"]) == (5, 6, 3)
