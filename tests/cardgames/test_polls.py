import asyncio

import pytest

from cardgames.polls import PollsInTurn

POLL = {"method": "GET", "path": "/api/v1/matches", "headers": []}


async def most_at_once(scope, fails=False):
    """Of five such requests, whose clients never read the answer."""
    inside, counts, answered = set(), [], asyncio.Semaphore(0)

    async def application(scope, receive, send):
        inside.add(asyncio.current_task())
        await asyncio.sleep(0)
        counts.append(len(inside))
        inside.remove(asyncio.current_task())
        answered.release()
        if fails:
            raise OSError
        await send({"type": "http.response.start"})

    polls = PollsInTurn(application)
    tasks = [asyncio.create_task(polls(scope, None, lambda message: asyncio.Future())) for _ in range(5)]
    for _ in tasks:
        await asyncio.wait_for(answered.acquire(), 20)
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
    return max(counts)


@pytest.mark.parametrize("fails", [False, True])
async def test_polls_take_turns_and_neither_a_slow_reader_nor_a_failure_keeps_one(fails):
    assert await most_at_once(POLL, fails) == 1


@pytest.mark.parametrize(
    "change",
    [
        {"method": "POST"},
        {"path": "/tournaments/"},
        {"headers": [(b"content-length", b"9")]},
        {"headers": [(b"transfer-encoding", b"chunked")]},
    ],
)
async def test_other_requests_wait_for_no_turn(change):
    assert await most_at_once(POLL | change) == 5
