"""With seed 5, seat 0's queen and seat 1's ace both fit the king, and neither fits the other."""

import pytest

from games.live.replies import COUNTS_FOR
from games.push.pings import low_percentile
from games.rules.speed.moves import Draw, Play

QUEEN, ACE = Play(0, ("QH",), "KH"), Play(0, ("AH",), "KH")


async def measure(table, *round_trips):
    for sitting, ms in round_trips:
        sitting.round_trip = ms
        table.note_round_trip(sitting.seat)
    await table.settled()


@pytest.mark.parametrize(
    ("far_ping", "arrives_later_by", "top"), [(110, 99, "AH"), (110, 101, "QH"), (900, 119, "AH"), (900, 121, "QH")]
)
async def test_the_nearer_player_waits_the_difference_up_to_the_cap(begin, registry, far_ping, arrives_later_by, top):
    table, near, far = await begin(seed=5)
    await measure(table, (near, 10), (far, far_ping))
    near.send(QUEEN)
    await registry.clock.advance(arrives_later_by)
    far.send(ACE)
    await registry.clock.advance(200)
    assert table.state.board.tops[0] == top


async def test_held_moves_keep_their_order_when_the_hold_shrinks(begin, registry):
    table, near, far = await begin(seed=5)
    await measure(table, (far, 110))
    near.send(QUEEN)
    await measure(table, (near, 110))
    near.send(Draw())
    await registry.clock.advance(110)
    assert [entry.event.type for entry in near.shown][-2:] == ["played", "drew"]


async def test_a_slow_second_tab_gains_nothing(begin, registry, sit):
    table, ada, _ = await begin()
    await measure(table, (ada, 10))
    await registry.clock.advance(5000)
    await measure(table, (sit(table, 0), 500))
    assert table.state.pings == (10, None)


async def test_only_real_changes_are_logged_and_not_too_often(begin, registry):
    table, ada, _ = await begin(seed=5)
    for wait, ms in [(0, 10), (1000, 80), (5000, 13), (0, 60)]:
        await registry.clock.advance(wait)
        await measure(table, (ada, ms))
    assert [entry.event.ms for entry in ada.shown if entry.event.type == "pinged"] == [10, 60]


def test_stalling_some_pongs_does_not_move_the_estimate():
    assert low_percentile([900, 10, 900, 900, 11, 900, 900, 12, 900, 900]) == 12


@pytest.mark.parametrize(("replies_in", "logged"), [(15, 15), (89, 89), (120, 130)])
async def test_a_play_on_a_card_just_shown_disproves_slower_pongs(begin, registry, replies_in, logged):
    table, ada, bob = await begin(seed=5)
    await measure(table, (ada, 130), (bob, 130))
    await registry.clock.advance(1000)
    ada.send(QUEEN)
    await registry.clock.advance(replies_in)
    bob.send(Play(0, ("AH",), "QH"))
    await registry.clock.advance(200)
    assert table.state.pings == (130, logged)


@pytest.mark.parametrize("move", [ACE, Play(1, ("6C",), "5S"), Play(1, ("6C",)), Draw(), Play(0, ("AH",), "2C")])
async def test_a_move_that_needed_no_news_proves_nothing(begin, registry, move):
    table, ada, bob = await begin(seed=5)
    await measure(table, (ada, 130), (bob, 130))
    await registry.clock.advance(1000)
    ada.send(QUEEN)
    await registry.clock.advance(5)
    bob.send(move)
    await registry.clock.advance(200)
    assert table.state.pings == (130, 130)


async def test_a_connection_that_gets_worse_is_believed_again(begin, registry):
    table, ada, _ = await begin(seed=5)
    table.note_reply(0, 10)
    await measure(table, (ada, 130))
    assert table.state.pings[0] == 10
    await registry.clock.advance(COUNTS_FOR + 1)
    await measure(table, (ada, 130))
    assert table.state.pings[0] == 130


async def test_a_pages_echo_disproves_slower_pongs_and_cannot_be_guessed(begin, connect, registry, ada):
    table, *_ = await begin(seed=5)
    browser = await connect(f"/matches/{table.terms.id}/socket/", ada)
    await browser.until('id="status"')
    table.watchers[-1].on_round_trip(130)
    echo = await browser.until('"echo"')
    for wait, text, logged in [(5, '{"type":"echo","token":"00"}', 130), (5, echo, 10)]:
        await registry.clock.advance(wait)
        await browser.send_to(text), await browser.send_to('{"type":"ping"}')
        await browser.until('"pong"'), await table.settled()
        assert table.state.pings[0] == logged
