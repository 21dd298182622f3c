"""An arena and a round robin, played at once by programs while servers are killed."""

import asyncio
from dataclasses import replace
from random import Random

import pytest

from tests.support import audit, bots
from tests.support.trials import Trial

pytestmark = pytest.mark.process

# Longer than the minute to say ready, the five that a pause may last, and the arena itself.
OUTAGE = 900


async def play_through_kills(servers, seconds):
    sizes = {"arena": 7, "round_robin": 5}
    async with Trial(servers, Random(), sizes, seconds, resigns_after=(1, 4)) as trial:
        await bots.until(lambda: trial.matches_ended() >= 2)
        # One match of each tournament meets the outages before its deal.
        slow = [trial.programs[next(iter(tokens))] for tokens in trial.tokens.values()]
        for program in slow:
            program.says_ready = False
        async with trial.without(servers[:1]):
            if len(servers) > 1:
                # More than can have been under way, so the other process has paired alone.
                enough = trial.matches_ended() + 6
                await bots.until(lambda: trial.matches_ended() >= enough)
        await bots.until(lambda: all(program.is_holding_up for program in slow))
        async with trial.without(servers, as_if=OUTAGE):
            pass
        for program in slow:
            program.says_ready = True
        evidence = await trial.evidence(within=180)
    assert not trial.refused_calls()
    assert not [server.log for server in servers if "Traceback" in server.log]
    return evidence


def assert_nothing_was_lost(evidence):
    for one in evidence.values():
        assert audit.faults(one) == {}
        down, up = one.outages[-1]
        assert any(match.began < down < up < match.ended for match in one.matches)
        assert any(match.began > up for match in one.matches)


@pytest.fixture(scope="module")
def evidence(lone):
    return asyncio.run(play_through_kills([lone], seconds=30))


def test_one_process_is_killed_twice(evidence):
    assert_nothing_was_lost(evidence)


async def test_one_of_two_processes_is_killed_and_then_both(cluster):
    assert_nothing_was_lost(await play_through_kills([cluster.a, cluster.b], seconds=40))


def with_last_event(evidence, **fields):
    first, *rest = evidence.matches
    return replace(evidence, matches=[first._replace(events=[*first.events[:-1], first.events[-1] | fields]), *rest])


def with_matches(evidence, kept):
    return replace(evidence, matches=list(filter(kept, evidence.matches)))


def with_points(evidence, more):
    name = evidence.names[0]
    points, *rest = evidence.standings[name]
    return replace(evidence, standings=evidence.standings | {name: [points + more, *rest]})


@pytest.mark.parametrize(
    ("kind", "check", "spoil"),
    [
        ("arena", "paired_twice", lambda e: replace(e, matches=[*e.matches, e.matches[0]])),
        ("arena", "left_out", lambda e: with_matches(e, lambda match: e.names[0] not in match.names)),
        ("arena", "left_out", lambda e: replace(e, ends_at=e.ends_at + 60)),
        ("round_robin", "left_out", lambda e: replace(e, starts_at=e.starts_at - 60)),
        ("round_robin", "wrong_pairs", lambda e: replace(e, matches=e.matches[1:])),
        ("round_robin", "wrong_pairs", lambda e: replace(e, matches=[*e.matches, e.matches[0]])),
        ("arena", "wrong_points", lambda e: with_points(e, 2)),
        ("arena", "wrong_points", lambda e: with_points(e, -2)),
        ("round_robin", "wrong_points", lambda e: replace(e, results_shown=[(e.matches[0].id, {"winner": None})])),
        ("arena", "forfeits", lambda e: with_last_event(e, winner=None, reason="abandoned")),
        ("arena", "wrong_length", lambda e: replace(e, ends_at=e.ends_at - OUTAGE)),
        ("arena", "wrong_length", lambda e: replace(e, ends_at=e.ends_at + OUTAGE)),
    ],
)
def test_the_audit_finds_each_kind_of_fault(evidence, kind, check, spoil):
    assert check in audit.faults(spoil(evidence[kind]))
