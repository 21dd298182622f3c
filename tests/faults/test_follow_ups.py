"""What follows an ending is done once, whichever process dies and when."""

import asyncio

import pytest

from tests.support import endings

pytestmark = pytest.mark.process

COMPLETE = {"missing": 0, "doubled": 0}


async def restart(servers):
    await asyncio.gather(*(asyncio.to_thread(server.start) for server in servers))


async def kill_with_work_waiting(servers):
    """The kill races the workers, so it is repeated if they were quicker. Leaves every server running."""
    for _ in range(5):
        match_ids = await endings.end_and_kill(servers[0], servers, 12)
        missing = endings.count_samples(servers[0], match_ids)["missing"]
        await restart(servers)
        if missing:
            return match_ids
    pytest.fail("No kill caught a follow-up that was still to be done")


async def test_kill_9_loses_no_follow_up(lone):
    match_ids = await kill_with_work_waiting([lone])
    await endings.followed_up(lone)
    assert endings.count_samples(lone, match_ids) == COMPLETE


async def test_two_processes_that_restart_together_do_each_follow_up_once(cluster):
    match_ids = await kill_with_work_waiting([cluster.a, cluster.b])
    await endings.followed_up(cluster.a)
    assert endings.count_samples(cluster.a, match_ids) == COMPLETE


async def test_one_process_follows_up_for_another_that_stays_dead(cluster):
    match_ids = await endings.end_and_kill(cluster.a, [cluster.a], 12)
    try:
        await endings.followed_up(cluster.b)
    finally:
        await restart([cluster.a])
    assert endings.count_samples(cluster.b, match_ids) == COMPLETE


@pytest.mark.parametrize("running", [True, False], ids=["server running", "no server"])
async def test_an_ending_that_a_command_stored_is_followed_up(lone, running):
    lone.player("ada"), lone.player("bob")
    if not running:
        lone.stop()
    match_id = lone.run("play(match := make_match(occupant('ada'), occupant('bob')))\nresult = match.id")
    if not running:
        await restart([lone])
    await endings.followed_up(lone)
    assert endings.count_samples(lone, [match_id]) == COMPLETE
