"""With seed 5, seat 0 holds 3H 8C 9C QH 3C, seat 1 holds 6C AH AC TD 4S, and KH and 5S are on top."""

import json
from unittest import mock

import pytest
from channels.db import database_sync_to_async
from django.test import Client

from games.accounts.personal_data import delete_account
from games.boards import render
from games.lifecycle.start import take_seat
from games.live import consumers
from games.push import consumers as limits
from games.rules.speed.moves import Play
from tests.support.matches import make_match
from tests.support.pages import cards_in
from tests.support.sockets import Browser, logged_in

HANDS = {"3H", "8C", "9C", "QH", "3C"}, {"6C", "AH", "AC", "TD", "4S"}
QUEEN = {"type": "play", "pile": 0, "cards": ["QH"], "onto": "KH"}


def path(table):
    return f"/matches/{table.terms.id}/socket/"


async def test_each_viewer_is_sent_their_own_cards_and_no_others(begin, connect, ada, bob, eve):
    table, *_ = await begin(seed=5)
    for viewer, hand in [(ada, HANDS[0]), (bob, HANDS[1]), (eve, set()), (None, set())]:
        browser = await connect(path(table), viewer)
        page = await database_sync_to_async((browser.client or Client()).get)(f"/matches/{table.terms.id}/")
        assert set(cards_in(await browser.until("status"))) == set(cards_in(page.text)) == hand | {"KH", "5S"}
        assert table.terms.seed not in page.text


async def test_answered_pings_log_the_round_trip_and_a_silent_player_is_dropped(
    begin, connect, registry, monkeypatch, ada, bob
):
    table, *_ = await begin()
    answering = await connect(path(table), ada)
    # Three are enough, but one that meets a stall of this process does not count.
    while table.state.pings[0] is None:
        await answering.answer_ping()
        await registry.clock.advance(0)
    monkeypatch.setattr(consumers.TableConsumer, "patience", 0)
    assert await (await connect(path(table), bob)).closed() == 1013
    assert table.state.pings[1] is None


async def test_a_move_reaches_every_tab_as_only_what_changed(begin, connect, ada, bob):
    table, *_ = await begin(seed=5)
    browsers = [await connect(path(table), viewer) for viewer in (ada, ada, bob, None)]
    for browser in browsers:
        await browser.until('id="status"')
    await browsers[0].send_json_to(QUEEN)
    for browser in browsers:
        assert set(cards_in(await browser.until('id="pile-0"'))) == {"QH"}


@pytest.mark.parametrize(
    "message",
    [
        "",
        "nonsense",
        "[]",
        "[" * 5000,
        '{"type": "draw", "id": ' + "[" * 32 + "]" * 32 + "}",
        '{"type": "cheat"}',
        '{"type": "play", "pile": 2, "cards": ["QH"]}',
        '{"type": "play", "pile": true, "cards": ["QH"]}',
        '{"type": "play", "pile": 0, "cards": []}',
        '{"type": "play", "pile": 0, "cards": ["QH\\n"]}',
        '{"type": "ready", "nonce": "XYZ"}',
        '{"type": "edge", "turn": 1, "kind": "draw"}',
        b"\xff\xfe",
    ],
    ids=lambda message: repr(message[:50]),
)
async def test_a_malformed_move_is_refused_and_the_socket_stays_open(begin, connect, ada, message):
    table, *_ = await begin(seed=5)
    browser, before = await connect(path(table), ada), table.state
    await browser.send_input({"type": "websocket.receive", "bytes" if isinstance(message, bytes) else "text": message})
    assert "not a move" in await browser.until('data-error="malformed"')
    assert table.state == before
    await browser.send_json_to(QUEEN)
    await browser.until('data-cue="played"')


async def test_a_refusal_echoes_its_id_as_text(begin, connect, eve):
    table, *_ = await begin(seed=5)
    browser = await connect(path(table), eve)
    await browser.send_json_to(QUEEN | {"id": '"><b>'})
    assert 'data-id="&quot;&gt;&lt;b&gt;"' in await browser.until('data-error="not_seated"')
    assert table.state.board.tops[0] == "KH"


async def test_a_flood_is_refused_and_then_cut_off(begin, connect, ada):
    table, *_ = await begin()
    browser = await connect(path(table), ada)
    for _ in range(2000):
        await browser.send_to(json.dumps({"type": "ping"}, separators=(",", ":")))
    await browser.until('data-error="too_fast"')
    assert await browser.closed() == 4008


async def test_spectators_and_sockets_are_limited(begin, connect, ada, bob, monkeypatch):
    monkeypatch.setattr(consumers, "MAX_SPECTATORS", 1)
    monkeypatch.setattr(limits, "SOCKETS_AN_ACCOUNT", 1)
    table, *_ = await begin()
    for viewer in (None, ada):
        await (await connect(path(table), viewer)).until("status")
        assert await (await connect(path(table), viewer)).closed() == 4008
    await (await connect(path(table), bob)).until("status")


async def test_a_spectator_who_sits_down_in_another_tab_is_reloaded(connect, ada, bob):
    match = await database_sync_to_async(make_match)(ada)
    host, joiner = [await connect(f"/matches/{match.id}/socket/", viewer) for viewer in (ada, bob)]
    await host.until("status"), await joiner.until("status")
    await database_sync_to_async(take_seat)(match, bob)
    assert "bob" in await host.until("data-seated")
    assert await joiner.closed() == 4001


async def test_no_such_match(connect):
    assert await (await connect("/matches/aaaaaaaaaaaa/socket/")).closed() == 4004


@pytest.mark.parametrize("origin", ["http://localhost:8001", "http://elsewhere.example", "null", ""])
async def test_another_origin_is_refused(begin, ada, origin):
    table, *_ = await begin()
    browser = Browser(path(table), await logged_in(ada), origin)
    assert not (await browser.connect(timeout=20))[0]
    await browser.disconnect()


async def test_only_the_winner_can_cheer_and_not_too_often(begin, connect, registry, ada, bob):
    table, *_ = await begin()
    loser, winner = await connect(path(table), ada), await connect(path(table), bob)
    await loser.send_json_to({"type": "resign"})
    await loser.until("data-result")

    async def cheers_heard(browser):
        await browser.send_to('{"type":"cheer","id":1}')
        await browser.send_to("nonsense"), await browser.until("malformed")
        await loser.send_to('{"type":"ping"}')
        frames = [await loser.receive_from(20)]
        while "pong" not in frames[-1]:
            frames.append(await loser.receive_from(20))
        return sum("cheered" in frame for frame in frames)

    assert [await cheers_heard(winner), await cheers_heard(winner)] == [1, 0]
    await registry.clock.advance(2000)
    await loser.send_to('{"type":"cheer","id":1}')
    assert await cheers_heard(winner) == 1
    await registry.clock.advance(120_000)
    assert await cheers_heard(winner) == 1


async def test_a_name_that_is_taken_away_leaves_open_tables(begin, connect, ada, bob):
    table, *_ = await begin()
    browser = await connect(path(table), bob)
    assert "ada" in await browser.until('id="seat-0"')
    await database_sync_to_async(ada.lose_name)()
    assert ada.username in await browser.until('id="seat-0"')


async def test_the_name_of_a_player_who_deletes_their_account_leaves_the_table(begin, connect, ada, bob):
    table, *_ = await begin(seed=5)
    browser = await connect(path(table), ada)
    assert ">bob<" in await browser.until('id="seat-1"')
    await database_sync_to_async(delete_account)(bob)
    assert "bob" not in await browser.until("Deleted")


async def test_a_frame_that_fails_to_render_ends_the_socket_and_the_next_gets_it_all(begin, connect, ada, bob):
    table, first, _ = await begin(seed=5)
    browser, other_tab = await connect(path(table), bob), await connect(path(table), bob)
    await browser.until("pile-0"), await other_tab.until("pile-0")
    with mock.patch.object(render, "cues", side_effect=MemoryError):
        first.send(Play(0, ("QH",), "KH"))
        assert [await browser.closed(), await other_tab.closed()] == [1013] * 2
    assert "QH" in cards_in(await (await connect(path(table), bob)).until("pile-0"))


async def test_a_page_that_asks_the_time_learns_when_a_silence_ends_the_match(begin, connect, ada):
    table, *_ = await begin(seed=5)
    browser = await connect(path(table), ada)
    assert json.loads(await browser.until("pong"))["called_off_at"] == table.state.idle_since + 120_000
