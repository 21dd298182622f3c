"""Choosing a built-in bot by its level's name or number, and what the seat keeps of it."""

import pytest

from games.engine.game import LEVELS
from games.engine.simulate import simulate
from games.lobby import rematches
from games.matches.models import Match, Seat
from games.matches.terms import terms_of
from games.replays.records import store
from games.rules import GAMES
from tests.support.matches import make_match, played_match, record_of
from tests.support.pages import browser_of

pytestmark = pytest.mark.django_db


def bot_in(match):
    return match.seats.values_list("label", "level").get(number=1)


def as_before_the_upgrade(match):
    match.seats.filter(level=4).update(label="hard")
    return match


@pytest.mark.parametrize("game", GAMES.values())
def test_a_game_has_the_three_named_levels_in_order_and_numbers_the_rest(game):
    assert list(game.levels) == sorted(game.levels)
    assert tuple(name for number, name in game.levels.items() if name != f"level {number}") == LEVELS


@pytest.mark.parametrize(
    ("game", "chosen", "seated"),
    [
        ("dash", "3", ("level 3", 3)),
        ("dash", "level 4", ("level 4", 4)),
        ("dash", "5", ("hard", 5)),
        ("dash", "hard", ("hard", 5)),
        ("speed", "2", ("easy", 2)),
        ("speed", "hard", ("hard", 9)),
    ],
)
def test_the_form_takes_a_name_or_a_number_and_remembers_it(ada, game, chosen, seated):
    client = browser_of(ada)
    client.post(f"/play/{game}/bot/", {"level": chosen})
    assert bot_in(Match.objects.get()) == seated
    form = next(bot for shown, bot, *_ in client.get("/").context["games"] if shown.name == game)
    assert [radio.data["value"] for radio in form["level"] if radio.data["selected"]] == [seated[0]]


@pytest.mark.parametrize(("game", "chosen"), [("dash", "6"), ("dash", "0"), ("dash", "4.0"), ("speed", "11")])
def test_a_level_that_the_game_lacks_is_refused(client, game, chosen):
    assert "no bot of that level" in client.post(f"/play/{game}/bot/", {"level": chosen}, follow=True).text
    assert not Match.objects.exists()


def test_a_waiting_match_is_reused_only_for_the_same_level(ada):
    client, waiting = browser_of(ada), as_before_the_upgrade(make_match(ada, 4, "dash", {"timed": False}, listed=False))
    assert client.post("/play/dash/bot/", {"level": "4"}).url == waiting.get_absolute_url()
    assert client.post("/play/dash/bot/", {"level": "hard"}).url != waiting.get_absolute_url()


def test_an_earlier_hard_keeps_its_name_and_its_level_also_for_a_rematch(ada):
    match = as_before_the_upgrade(played_match(ada, 4, "dash"))
    bot = terms_of(match).sitters[1]
    assert (bot.name, bot.level, record_of(match).players[1].name) == ("Level 4 Bot", "level 4", "hard")
    assert bot_in(rematches.ask(match, ada)) == ("level 4", 4)


def test_a_stored_bot_match_has_levels_and_an_import_has_none():
    record = simulate(GAMES["dash"], levels=("easy", "level 4"))
    own, imported = (store(record, imported=imported, listed=True) for imported in (False, True))
    assert [seat.level for match in (own, imported) for seat in Seat.objects.filter(match=match)] == [1, 4, None, None]


def test_the_archive_finds_a_numbered_level_by_its_name(client, ada):
    wanted = played_match(ada, 4, "dash")
    played_match(ada, "hard", "dash")
    assert client.get("/replays/", {"player": "Level 4"}).context["matches"] == [wanted]
