import json
import re
from datetime import timedelta

import pytest
from channels.db import database_sync_to_async as sync
from django.utils import timezone

from games.accounts.models import Player
from games.api import consumers, revocations, tokens
from games.engine.events import Pinged
from games.engine.moves import SayReady
from games.lifecycle.start import take_seat
from games.live.regions import SPECTATOR, room
from games.matches import seating
from games.push import presence
from games.push.consumers import player_topic
from games.rules import GAMES
from tests.support.matches import make_match
from tests.support.sockets import Socket

FIELDS = {"type", "seq", "seat", "match", "phase", "view", "legal", "due_in", "result"}


class Line(Socket):
    def __init__(self, match_id, key):
        super().__init__(f"/api/v1/matches/{match_id}/socket", [(b"authorization", b"Bearer " + key.encode())])

    async def next(self):
        return await self.receive_json_from(timeout=20)

    async def until(self, **wanted):
        while not wanted.items() <= (message := await self.next()).items():
            pass
        return message

    async def rest(self):
        """All that has been sent so far. A refusal marks the end."""
        await self.send_json_to({"id": "end"})
        messages = []
        while (message := await self.next()).get("id") != "end":
            messages.append(message)
        return messages


@pytest.fixture
async def dial(registry):
    lines = []

    async def dial(match, bot):
        lines.append(line := Line(match.id, bot.key))
        assert (await line.connect(timeout=20))[0]
        return line

    yield dial
    for line in lines:
        await line.disconnect(timeout=20)


async def dealt(dial, robo, tinman, game):
    match = await sync(make_match)(robo, tinman, game, seed=1)
    lines = [await dial(match, robo), await dial(match, tinman)]
    for line in lines:
        await line.send_json_to({"type": "ready", "nonce": ""})
    return match, lines


async def test_the_first_state_has_every_field(dial, robo):
    match = await sync(make_match)(robo)
    assert await (await dial(match, robo)).next() == {
        "type": "state",
        "seq": 0,
        "seat": 0,
        "match": {
            "game": "speed",
            "options": match.options,
            "players": [{"name": "robo", "bot": True}, None],
            "commitment": match.commitment,
        },
        "phase": "waiting",
        "view": None,
        "legal": [{"type": "ready", "nonce": ""}],
        "due_in": None,
        "result": None,
    }


@pytest.mark.parametrize("game", GAMES)
async def test_legal_moves_are_taken_as_they_are_to_the_end(registry, dial, robo, game):
    line = await dial(await sync(make_match)(robo, "easy", game, seed=3), robo)
    state = await line.next()
    while not state["result"]:
        if state["legal"]:
            await line.send_json_to(state["legal"][-1])
            state = await line.next()
        await registry.clock.advance(0 if state["legal"] else 60_000, until=lambda: not line.output_queue.empty())
        while not line.output_queue.empty():
            state = await line.next()
        assert set(state) == FIELDS
    assert (state["phase"], state["legal"], state["due_in"]) == ("ended", [], None)
    assert set(state["result"]) == {"winner", "reason"}
    assert state["result"]["reason"] not in ("timeout", "abandoned")


async def test_a_seat_sees_its_own_cards_and_a_watcher_none(registry, dial, robo, tinman, ada):
    match = await sync(make_match)(robo, ada, "dash")
    player, watcher = await dial(match, robo), await dial(match, tinman)
    await player.send_json_to({"type": "ready", "nonce": "9f2c"})
    registry.tables[match.id].submit(1, SayReady(""), print)
    mine, theirs = await player.until(phase="setup"), await watcher.until(phase="setup")
    assert set(re.findall(r'"([2-9TJQKA][SHDC])"', json.dumps(mine))) == set(
        registry.tables[match.id].state.board.hands[0]
    )
    assert mine["due_in"] == registry.tables[match.id].state.at + 120_000 - registry.tables[match.id].now()
    assert not re.findall(r'"[2-9TJQKA][SHDC]"', json.dumps(theirs))
    assert (theirs["seat"], theirs["legal"], theirs["view"]["hand"], theirs["due_in"]) == (None, [], None, None)
    await watcher.send_json_to({"type": "resign", "id": 7})
    assert (await watcher.until(type="refused"))["error"] == "not_seated"


async def test_what_moves_no_card_sends_no_state(registry, dial, robo, tinman):
    match, (first, second) = await dealt(dial, robo, tinman, "dash")
    hand = (await first.until(phase="setup"))["view"]["hand"]
    await second.until(phase="setup")
    table = registry.tables[match.id]
    seq = table.state.seq
    table.act(lambda state, now: [Pinged(0, 20)])
    await first.send_json_to({"type": "arrange", "cards": hand[:10]})
    assert await first.rest() == []
    await table.settled()
    assert table.state.seq == seq + 2
    assert await first.rest() == await second.rest() == []


@pytest.mark.parametrize(
    ("text", "error", "echo"),
    [
        ("", "malformed", None),
        ("[" * 5_000, "malformed", None),
        ('{"type": "jump", "id": "a"}', "malformed", "a"),
        ('{"type": "draw", "id": 0}', "not_now", 0),
        ('{"type": "draw", "id": {"n": [1]}}', "not_now", {"n": [1]}),
        ('{"type": "draw"}', "not_now", None),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_a_refusal_echoes_the_id_and_leaves_the_socket_open(dial, robo, text, error, echo):
    line = await dial(await sync(make_match)(robo), robo)
    await line.send_input({"type": "websocket.receive", "text": text})
    refusal = await line.until(type="refused")
    assert refusal.pop("message")
    assert refusal == {"type": "refused", "error": error, "id": echo}
    await line.send_json_to({"type": "resign"})
    assert (await line.until(phase="ended"))["result"] == {"winner": None, "reason": "abandoned"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"type": "play", "cards": ["7H"], "onto": "8S"}', "missing field `pile`"),
        ('{"type": "play", "pile": 0, "cards": ["10H"], "onto": "9S"}', "expected a card such as TH at `cards[0]`"),
        ('{"type": "ready", "nonce": "XY"}', "expected 0 to 32 of 0-9 and a-f at `nonce`"),
        ("{'type': 'draw'}", "JSON is malformed"),
    ],
)
async def test_a_malformed_move_is_told_what_is_wrong_with_it(dial, robo, text, cause):
    line = await dial(await sync(make_match)(robo), robo)
    await line.send_to(text)
    assert cause in (await line.until(error="malformed"))["message"]


async def test_a_watcher_who_joins_plays_on_the_same_socket(dial, robo, tinman):
    match = await sync(make_match)(robo)
    line = await dial(match, tinman)
    assert (await line.next())["seat"] is None
    await sync(take_seat)(match, tinman)
    await line.send_json_to((await line.until(seat=1))["legal"][0])
    assert (await line.next())["legal"] == []


async def test_a_watcher_who_joins_is_no_longer_a_spectator(dial, robo, tinman):
    match = await sync(make_match)(robo)
    await (await dial(match, tinman)).next()
    await sync(take_seat)(match, tinman)
    await (await dial(match, tinman)).until(seat=1)
    assert presence.members(room(match.id)) == {"1": 2}


async def test_the_other_spectators_are_still_counted_when_it_leaves(runtime, registry, robo, tinman):
    match = await sync(make_match)(robo)
    line = Line(match.id, tinman.key)
    await line.connect(timeout=20)
    await line.next()
    runtime.presence.enter(room(match.id), SPECTATOR)
    await sync(take_seat)(match, tinman)
    await line.until(seat=1)
    await line.disconnect(timeout=20)
    assert presence.members(room(match.id)) == {SPECTATOR: 1}


def suspend(bot):
    Player.objects.filter(pk=bot.pk).update(suspended_until=timezone.now() + timedelta(days=1))


@pytest.mark.parametrize("turn_out", [tokens.issue, suspend])
async def test_a_revoked_token_and_a_suspension_close_the_socket_and_keep_it_shut(dial, robo, tinman, turn_out):
    match, (first, second) = await dealt(dial, robo, tinman, "speed")
    await first.until(phase="countdown")
    await sync(turn_out)(robo)
    await revocations.close_revoked_sockets()
    assert await first.receive_output(20) == {"type": "websocket.close", "code": 4003}
    assert await second.rest()
    assert not (await Line(match.id, robo.key).connect(timeout=20))[0]


async def test_an_unknown_match_closes_the_socket(registry, robo):
    line = Line("aaaaaaaaaaaa", robo.key)
    await line.connect(timeout=20)
    assert (await line.receive_output(20))["code"] == 4004
    await line.disconnect()
    assert not presence.members(player_topic(robo.pk))


async def test_a_bot_has_a_socket_for_every_seat_and_gets_them_all_back_however_often_its_link_dies(dial, robo):
    matches = [await sync(make_match)(robo) for _ in range(seating.MAX_OPEN)]
    matches += [await sync(make_match)(robo, "easy") for _ in range(seating.MAX_UNFINISHED)]
    for _ in range(3):
        for match in matches:
            assert (await (await dial(match, robo)).next())["seat"] == 0
    assert presence.members(player_topic(robo.pk)).total() <= consumers.SOCKETS_A_BOT + len(matches)


async def test_at_the_limit_a_seat_displaces_only_its_own_older_socket_and_those_of_ended_matches(
    dial, robo, tinman, monkeypatch
):
    monkeypatch.setattr(consumers, "SOCKETS_A_BOT", 4)
    wanted, other, ended = [await sync(make_match)(robo) for _ in range(3)]
    watched = await sync(make_match)(tinman)
    older, playing, leftover, watching = [await dial(match, robo) for match in (wanted, other, ended, watched)]
    await leftover.send_json_to({"type": "resign"})
    await leftover.until(phase="ended"), await older.next()
    for match in (watched, ended):
        assert (await (await dial(match, robo)).receive_output(20))["code"] == 4008
    assert (await (await dial(wanted, robo)).next())["seat"] == 0
    assert [(await line.receive_output(20))["code"] for line in (older, leftover)] == [4008, 4008]
    assert [len(await line.rest()) for line in (playing, watching)] == [1, 1]
