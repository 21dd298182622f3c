import json
import pickle
from datetime import timedelta

import pytest
from channels.db import database_sync_to_async as sync
from django.core.cache import cache
from django.utils import timezone

from games.accounts.models import HeldName, Player
from games.accounts.personal_data import delete_account, gather
from games.api import allowances, bots, calls, consumers, owners, revocations
from games.api.models import Ownership, Token
from games.matches import seating
from tests.api.conftest import ask
from tests.api.test_socket import dial  # noqa: F401
from tests.support.docs import documented
from tests.support.matches import make_match, make_player
from tests.support.owned_bots import PAGE, delete_on_the_page, form_on, make_on_the_page, own_bot, token_in
from tests.support.pages import browser_of, seen, words
from tests.support.races import together
from tests.support.server import ROOT

ARENA = {"name": "Noon", "game": "speed", "format": "arena"}


def a_while_later():
    Token.objects.update(issued_at=timezone.now() - timedelta(minutes=2))


def test_a_player_makes_a_bot_whose_token_works_and_is_kept_nowhere(ada, caplog):
    client = browser_of(ada, enforce_csrf_checks=True)
    form = form_on(client, PAGE, name="Robo")
    page = client.post(PAGE, form)
    token = token_in(page)
    assert ask(token) == (200, {"playing": [], "invited": []})
    assert [bot.name for bot in owners.bots_of(ada)] == ["Robo"]
    assert "no-store" in page["Cache-Control"]
    assert "python bot.py http://testserver speed" in page.text
    assert not any(hasattr(pickle.loads(value), "decode") for value in cache._cache.values())
    kept = str([page.headers, page.cookies, caplog.text, dict(client.session), Token.objects.values().get()])
    assert token not in kept + client.get(PAGE).text + str(gather(ada))
    assert form["nonce"] not in kept


def test_the_program_that_the_page_offers_is_the_documented_one(ada):
    assert (ROOT / "static/examples/bot.py").read_text() == documented("bot-api.md", "python")
    assert "/examples/bot.py" in seen(PAGE, ada)


def test_the_same_form_gets_the_same_token_for_a_minute_and_then_none(ada):
    client = browser_of(ada)
    form = form_on(client, PAGE, name="robo")
    token = token_in(client.post(PAGE, form))
    assert token_in(client.post(PAGE, form)) == token
    a_while_later()
    again = client.post(PAGE, form, follow=True)
    assert (token_in(again), "You already have that bot" in again.text) == (None, True)
    assert (ask(token)[0], Ownership.objects.count()) == (200, 1)


def test_a_token_is_replaced_once_by_one_form_and_an_old_form_shows_no_dead_one(ada):
    client = browser_of(ada)
    making = form_on(client, PAGE, name="robo")
    first = token_in(client.post(PAGE, making))
    path = f"{PAGE}{Ownership.objects.get().pk}/token/"
    form, other_tab = form_on(client, path), form_on(client, path)
    check = f"{path}check/?mark={form['replaces']}"
    assert client.get(check).status_code == 204
    second = token_in(client.post(path, form))
    assert token_in(client.post(path, form)) == second
    assert "no longer works" in client.get(check).text
    assert token_in(client.post(path, other_tab, follow=True)) is None
    assert token_in(client.post(PAGE, making, follow=True)) is None
    assert [ask(token)[0] for token in (first, second)] == [401, 200]
    third = token_in(client.post(path, form_on(client, path)))
    assert token_in(client.post(path, form, follow=True)) is None
    assert [ask(token)[0] for token in (second, third)] == [401, 200]


@pytest.mark.parametrize("name", ["", "ada", "ADA", "hard", "x", "<b>", "a\0b", "admin", "r" * 5000])
def test_a_bad_name_is_refused_beside_its_field(ada, name):
    page = make_on_the_page(ada, name)
    assert list(page.context["form"].errors) == ["name"]
    assert not Ownership.objects.exists()


def test_only_a_registered_person_in_good_standing_makes_one(robo):
    later = timezone.now() + timedelta(hours=1)
    barred = [make_player("Guest1", kind="guest"), make_player("sue", suspended_until=later)]
    for player in (None, robo, make_player("mel", muted_until=later), *barred):
        assert browser_of(player).post(PAGE, {"name": "tin"}).status_code == 302
    assert not Player.objects.named("tin").exists()


def test_nobody_else_can_change_a_bot(ada, bob, robo):
    own = own_bot(ada, "tin")
    for pk in (own.pk, robo.pk, ada.pk, 10**30):
        for rest in ("token", "name", "delete"):
            assert browser_of(bob).post(f"{PAGE}{pk}/{rest}/", {"replaces": own.token.mark}).status_code == 404
    assert ask(own.key)[0] == ask(robo.key)[0] == 200


def test_requests_at_once_keep_to_the_limit_and_a_double_press_makes_one(transactional_db):
    ada, bob = make_player("ada"), make_player("bob")
    clients = [browser_of(ada) for _ in range(6)]
    together(*(lambda one=one, n=n: one.post(PAGE, {"name": f"tin{n + 2}"}) for n, one in enumerate(clients)))
    assert owners.bots_of(ada).count() == bots.MAX_BOTS
    form, clients = form_on(browser_of(bob), PAGE, name="robo"), [browser_of(bob), browser_of(bob)]
    (token,) = set(together(*(lambda one=one: token_in(one.post(PAGE, form)) for one in clients)))
    assert (ask(token)[0], owners.bots_of(bob).count()) == (200, 1)


def test_a_bot_that_never_played_gives_back_its_name_and_its_place_but_not_for_ever(ada, bob):
    for _ in range(bots.MAX_MADE):
        bot = own_bot(ada, "robo")
        assert "The bot is deleted" in delete_on_the_page(ada, bot).text
    assert "The bot is deleted" in delete_on_the_page(ada, bot).text
    assert ask(bot.key)[0] == 401
    assert "made 10 bots in the last 30 days" in make_on_the_page(ada, "robo").text
    assert token_in(make_on_the_page(bob, "robo"))


def test_a_deleted_bot_counts_for_as_long_as_it_holds_a_name(ada, bob):
    for number in range(bots.MAX_BOTS):
        match = make_match(bot := own_bot(ada, f"tin{number + 2}"), bob)
        delete_on_the_page(ada, bot)
        match.refresh_from_db()
        assert match.status == "ended"
    assert "with 3 that you have deleted" in make_on_the_page(ada, "robo").text
    assert "not free yet" in make_on_the_page(bob, "tin2").text
    HeldName.objects.update(until=timezone.now())
    assert token_in(make_on_the_page(ada, "robo"))


@pytest.mark.parametrize("how", ["replace", "delete", "leave"])
async def test_sockets_are_told_to_stop(dial, ada, how):  # noqa: F811
    bot = await sync(own_bot)(ada, "robo")
    line = await dial(await sync(make_match)(bot), bot)
    await line.rest()
    if how == "replace":
        await sync(bots.replace_token)(bot, bot.token.mark, "")
        await revocations.close_revoked_sockets()
    else:
        await (sync(bots.delete)(bot) if how == "delete" else sync(delete_account)(ada))
    assert await line.closed() == 4003


def test_bots_are_in_their_owners_data_and_go_with_the_account(ada):
    bot, gone = own_bot(ada, "robo"), own_bot(ada, "tin")
    made = ask(bot.key, "POST", body=ARENA, under="tournaments")[1]["id"]
    bots.delete(gone)
    assert [(row["name"], row["deleted"]) for row in json.loads(gather(ada))["bots"]] == [("robo", False), (None, True)]
    delete_account(ada)
    assert ask(bot.key)[0] == 401
    assert set(Player.objects.values_list("kind", flat=True)) == {"deleted"}
    assert not Ownership.objects.exists()
    assert not Token.objects.exists()
    assert bot.organised.get(pk=made).state == "cancelled"


def test_the_operators_command_leaves_the_owner_as_it_is(ada, cardgames):
    bot = own_bot(ada, "robo")
    _, (token,), _ = cardgames("apitoken", "robo")
    assert (ask(token)[0], ask(bot.key)[0], list(owners.bots_of(ada))) == (200, 401, [bot])


def test_one_owners_bots_share_the_limits_of_one_account(ada, bob, robo, monkeypatch):
    one, two, other = own_bot(ada, "one"), own_bot(ada, "two"), own_bot(bob, "other")
    monkeypatch.setattr(seating, "MAX_OPEN", 2)
    monkeypatch.setattr(seating, "MAX_UNFINISHED", 2)
    monkeypatch.setattr("games.tournaments.services.MAX_UNFINISHED", 2)

    def statuses(*call, **more):
        return [ask(bot.key, *call, **more)[0] for bot in (one, one, two, other, robo)]

    assert statuses("POST", body={"game": "speed"}) == [201, 201, 429, 201, 201]
    assert statuses("POST", body={"game": "speed", "bot": "easy"}) == [201, 201, 429, 201, 201]
    assert ask(two.key, "POST", f"/{make_match(bob, invited=two).id}/join") == (429, "too_many")
    assert ask(two.key, "POST", body={"game": "dash", "options": {"correspondence": True}})[0] == 201
    assert statuses("POST", body=ARENA, under="tournaments") == [201, 201, 429, 201, 201]
    cache.clear()
    monkeypatch.setattr(calls, "CALLS", 2)
    assert statuses() == [200, 200, 429, 200, 200]


def test_a_new_bot_has_no_new_allowance_for_the_day(ada, monkeypatch):
    monkeypatch.setattr("games.tournaments.services.MAX_A_DAY", 1)
    ask((first := own_bot(ada, "one")).key, "POST", body=ARENA, under="tournaments")
    bots.delete(first)
    assert ask(own_bot(ada, "two").key, "POST", body=ARENA, under="tournaments") == (429, "too_many_today")


def test_only_players_bots_are_paced_in_opening_matches(ada, robo, monkeypatch):
    monkeypatch.setattr(allowances, "TABLES_A_MINUTE", 1)
    callers = (own_bot(ada, "one"), own_bot(ada, "two"), robo, robo)
    assert [ask(bot.key, "POST", body={"game": "speed"})[0] for bot in callers] == [201, 429, 201, 201]


async def test_they_share_sockets_too_but_each_gets_to_its_seat(dial, ada, bob, monkeypatch):  # noqa: F811
    monkeypatch.setattr(consumers, "SOCKETS_A_BOT", 1)
    one, two = await sync(own_bot)(ada, "one"), await sync(own_bot)(ada, "two")
    watched = await sync(make_match)(bob)
    await (await dial(watched, one)).rest()
    assert await (await dial(watched, two)).closed() == 4008
    assert (await (await dial(await sync(make_match)(two), two)).next())["seat"] == 0


def test_the_profiles_and_the_account_page_lead_to_each_other(ada, robo):
    own_bot(ada, "tin")
    assert "Run by ada." in words(seen("/players/tin/"))
    assert "Runs the bot tin." in words(seen("/players/ada/"))
    assert "Run by" not in seen("/players/robo/")
    assert ["/report/" in seen(f"/players/{name}/", ada) for name in ("tin", "robo")] == [False, True]
    assert f'href="{PAGE}"' in seen("/accounts/", ada)
