"""The replay from a seat shows exactly what that seat had at the table."""

import re
from collections import Counter
from itertools import groupby
from types import SimpleNamespace

import pytest
from channels.db import database_sync_to_async
from django.test import Client

from games.engine import bots
from games.engine.cards import SEATS
from games.engine.game import Search
from games.engine.scene import scene
from games.live.regions import surroundings
from games.live.screen import Screen
from games.matches.terms import Sitter, Terms
from games.replays.replay import Replay
from games.rules import GAMES
from tests.replays.pages import address, every_step
from tests.support.careless import EVERY_SET_UP, play_out
from tests.support.matches import make_match

SWAP = re.compile(r'<div id="([^"]+)" hx-swap-oob="innerHTML">(.*?)</div>(?=<div id="[^"]+" hx-swap-oob|$)')
TERMS = Terms("k3v9x2mq7a1b", GAMES["speed"], {}, "", 0, False, (Sitter("ada", 1), Sitter("bob", 2)))
# These tell who is connected and what can be pressed, which is no part of the match.
LIVE_ONLY = {"cues", *surroundings(scene(TERMS.blank_state(), None), TERMS, Counter(), outage=False)}


def swaps(frame):
    return {name: contents for name, contents in SWAP.findall(frame) if name not in LIVE_ONLY}


def on_the_table(regions):
    return {name: contents for name, contents in regions.items() if not name.startswith("seat-status-")}


def cue_tags(markup):
    """What the animations go by. The words differ, as a replay has names for "you" and "your opponent"."""
    return re.findall(r"<p data-cue[^>]*>", markup)


def distinct(pictures):
    return [picture for picture, _ in groupby(pictures)]


@pytest.mark.parametrize(("name", "options"), EVERY_SET_UP)
def test_every_step_under_every_option(name, options):
    record = play_out(name, options, dice=len(str(options)), careless=0.15).record()
    terms = TERMS._replace(game=record.game, options=record.options)
    for seat in SEATS:
        table = SimpleNamespace(terms=terms, outage=False)
        screen, live, data = Screen(table, seat), {}, Replay(record, seat, TERMS.names).as_data()
        for (entry, table.state), replayed, frame in zip(record.steps(), every_step(data), data["frames"], strict=True):
            news = screen.changes([entry])
            live |= swaps(news)
            assert on_the_table(replayed) == live, f"step {entry.seq}"
            assert cue_tags(frame["cues"]) == cue_tags(news)


@pytest.mark.parametrize("name", GAMES)
async def test_against_the_frames_that_real_sockets_got(registry, connect, ada, bob, name):
    match = await database_sync_to_async(make_match)(ada, bob, name, {"jokers": True}, 3)
    registry.clock.catch_up()
    browsers = [await connect(f"/matches/{match.id}/socket/", player) for player in (ada, bob)]
    greetings = [await browser.until('id="status"') for browser in browsers]
    table = await registry.table(match.id)
    commits = [table.state.seq]
    table.watch(SimpleNamespace(seat=None, round_trip=None, show=lambda entries: commits.append(table.state.seq)))
    while not table.state.result:
        for seat in SEATS:
            plan = bots.next_plan(table.state, seat, "hard", match.seed)
            if plan and plan.at <= table.now():
                move = plan.move.run() if isinstance(plan.move, Search) else plan.move
                table.submit(seat, move, lambda refusal: None)
        await registry.clock.advance(500)

    get = database_sync_to_async(Client().get)
    for seat, browser in enumerate(browsers):
        live, heard, frame = [swaps(greetings[seat])], [], ""
        while 'data-cue="ended"' not in frame:
            frame = await browser.receive_from(timeout=20)
            live.append(live[-1] | swaps(frame))
            heard += cue_tags(frame)
        data = (await get(f"/matches/{match.id}/replay/frames.json?view={seat}")).json()
        replayed = [on_the_table(regions) for regions in every_step(data)]
        assert len(distinct(live)) > 15
        assert distinct(replayed[seq - 1] for seq in commits) == distinct(live)
        assert [tag for frame in data["frames"][commits[0] :] for tag in cue_tags(frame["cues"])] == heard

        # The page, which is all there is without scripts, holds the same.
        step = commits[len(commits) // 2]
        page = (await get(address(match, step, seat))).text.replace("> <", "><")
        for region, contents in replayed[step - 1].items():
            assert re.search(rf'id="{region}"[^>]*>\s*{re.escape(contents.replace("> <", "><"))}\s*</', page), region
