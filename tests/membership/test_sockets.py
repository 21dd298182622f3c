import re

import pytest
from channels.db import database_sync_to_async as stored

from cardgames.routing import sockets
from games.moderation import decisions
from games.moderation.models import FOR_GOOD, Kind
from games.moderation.proposals import Proposal
from games.push.connection import Close
from games.push.pages import signer
from games.tournaments import entries
from tests.support.matches import make_match, make_player, play
from tests.support.pages import cards_in
from tests.support.sockets import Browser, logged_in
from tests.support.tournaments import direct


async def opens(path, player=None):
    socket = Browser(path, await logged_in(player) if player else None)
    accepted, _ = await socket.connect(timeout=20)
    await socket.disconnect(timeout=20)
    return accepted


def following(*topics):
    return "/socket/?" + "&".join(f"follow={signer.sign(topic)}" for topic in topics)


async def test_no_socket_opens_for_a_stranger(registry, ada, bob, guest):
    match = await stored(make_match)(ada, bob)
    suspended = await stored(make_player)("zed", suspended_until=FOR_GOOD)
    paths = ["/" + re.sub("<.*>", match.id, str(route.pattern)) for route in sockets]
    for stranger in (None, guest, suspended):
        assert [path for path in paths if await opens(path, stranger)] == []
    assert len([path for path in paths if await opens(path, ada)]) == 4


async def test_a_guest_opens_only_the_sockets_of_their_tournament(registry, open_day, guest, bob, eve):
    (own,), other = await stored(direct)(open_day), await stored(make_match)(bob, eve)
    for prefix in ("", "/projector"):
        assert await opens(f"{prefix}/matches/{own.id}/socket/", guest)
        assert not await opens(f"{prefix}/matches/{other.id}/socket/", guest)
    assert await opens(following(f"tournament:{open_day.id}", f"chat:{own.id}:{guest.pk}"), guest)
    for topic in ("pairing", "lobby:open", f"chat:{other.id}", f"profile:{bob.pk}"):
        assert not await opens(following(f"tournament:{open_day.id}", topic), guest), topic


@pytest.mark.parametrize("path", ["/socket/", "/projector/socket/"])
@pytest.mark.parametrize("how", ["removed", "shut out", "logged out", "suspended"])
async def test_a_socket_closes_when_its_viewer_loses_their_place(connect, open_day, boss, guest, path, how):
    socket = await connect(path, guest)
    await socket.until("connected")
    await stored(
        {
            "removed": lambda: entries.remove(open_day, guest),
            "shut out": lambda: entries.admit_guests(open_day, False),
            "logged out": lambda: socket.client.post("/accounts/logout/"),
            "suspended": lambda: decisions.decide(boss, [Proposal(Kind.SUSPEND, guest)], "Out", FOR_GOOD),
        }[how]
    )()
    assert await socket.closed() == Close.RELOAD


async def test_the_projector_shows_no_hand_of_the_member_who_is_logged_in(connect, open_day, ada):
    (match,) = await stored(direct)(open_day)
    await stored(play)(match, lambda state: state.phase == "playing")
    sockets = [await connect(f"{prefix}/matches/{match.id}/socket/", ada) for prefix in ("", "/projector")]
    own, projected = [set(cards_in(await socket.until('id="status"'))) for socket in sockets]
    assert (len(projected), len(own - projected)) == (2, 5)
