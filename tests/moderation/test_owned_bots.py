import json

import pytest

from games.accounts.models import Player
from games.accounts.personal_data import delete_account, gather
from games.api import owners
from games.matches.models import Event, Match
from games.moderation import decisions, reports
from games.moderation.models import FOR_GOOD, Action, Kind, Sanction
from games.moderation.proposals import Proposal
from games.moderation.templatetags.moderation import admin_page
from tests.api.conftest import ask
from tests.support.matches import is_dealt, make_match, make_player, played_match
from tests.support.moderation import done, press, read
from tests.support.owned_bots import PAGE, delete_on_the_page, make_on_the_page, own_bot, token_in
from tests.support.pages import browser_of, words
from tests.support.races import together
from tests.support.tournaments import make_tournament


@pytest.fixture
def robo(ada):
    return own_bot(ada, "robo")


def test_a_case_leads_to_the_owner_and_back_even_once_the_bot_is_deleted(mia, ada, bob, robo):
    case = reports.file(bob, robo, "stalling").case
    assert "robo, run by ada" in read(mia, "/admin/accounts/player/")
    for _ in range(2):
        assert admin_page(ada) in read(mia, case)
        assert admin_page(ada) in read(mia, robo)
        assert admin_page(robo) in read(mia, ada)
        assert admin_page(case) in read(mia, ada)
        delete_on_the_page(ada, robo)


def test_the_owner_is_told_and_appeals_and_nobody_else_can(mia, noor, ada, bob, robo):
    done(mia, robo, "suspend", reason="It stalls")
    sanction = Sanction.objects.get()
    assert "A moderator has suspended your bot robo until" in words(read(ada, "/standing/notices/"))
    assert browser_of(bob).post(f"/standing/{sanction.pk}/appeal/", {"appeal": "Mine"}).status_code == 404
    browser_of(ada).post(f"/standing/{sanction.pk}/appeal/", {"appeal": "It is mended"})
    assert read(ada, "/standing/notices/") == ""
    assert "It is mended" in read(noor, sanction)
    assert [(row["bot"], row["appeal"]) for row in json.loads(gather(ada))["sanctions"]] == [("robo", "It is mended")]
    done(noor, sanction, "lift")
    assert "This is about your bot robo. A moderator has lifted" in words(read(ada, "/standing/notices/"))
    browser_of(ada).post("/standing/seen/", {"sanction": sanction.pk})
    assert (read(ada, "/standing/notices/"), ask(robo.key)[0]) == ("", 200)


def test_an_open_page_of_the_owner_hears_of_it(mia, ada, robo, monkeypatch):
    monkeypatch.setattr(decisions, "tell", (told := []).append)
    done(mia, robo, "warn")
    assert told == [ada.pk]


def test_the_owner_renames_a_bot_that_has_lost_its_name_and_no_other(mia, ada, robo):
    path, client = f"{PAGE}{robo.pk}/name/", browser_of(ada)
    client.post(path, {"name": "early"})
    done(mia, robo, "rename")
    assert "the name of your bot robo" in words(read(ada, "/standing/notices/"))
    assert path in read(ada, "/standing/notices/")
    assert "out of use" in client.post(path, {"name": "Robo"}).text
    for name in ("tin", "late"):
        client.post(path, {"name": name})
    assert (owners.bots_of(ada).get().name, ask(robo.key)[0]) == ("tin", 200)


def test_a_name_that_was_taken_away_stays_barred_when_its_bot_is_deleted(mia, ada, robo):
    done(mia, robo, "rename")
    delete_on_the_page(ada, robo)
    assert "out of use" in make_on_the_page(ada, "robo").text
    assert "a bot that you have since deleted" in read(ada, "/standing/")


def test_suspending_the_owner_stops_their_bots_until_it_is_lifted(mia, ada, bob, robo):
    tin = own_bot(ada, "tin")
    done(mia, tin, "suspend", suspend="hour")
    match, arena = played_match(robo, bob, until=is_dealt), make_tournament(bob, [robo], admits_bots=True)
    done(mia, ada, "suspend")
    match.refresh_from_db()
    assert (ask(robo.key), match.winner, arena.entrants.count()) == ((403, "suspended"), 1, 0)
    for rest in ("token", "delete"):
        page = browser_of(ada).post(f"{PAGE}{robo.pk}/{rest}/", {"replaces": robo.token.mark}, follow=True)
        assert "nothing was changed" in page.text
    done(mia, ada.sanctions.get(), "lift")
    assert (ask(robo.key)[0], ask(tin.key)[0]) == (200, 403)


def test_lifting_a_bots_sanction_leaves_its_owners_in_force(mia, ada, robo):
    done(mia, robo, "suspend")
    done(mia, ada, "suspend")
    done(mia, robo.sanctions.get(), "lift")
    assert ask(robo.key) == (403, "suspended")


def test_a_muted_owner_lists_no_tournament_through_a_bot(mia, ada, robo):
    done(mia, ada, "mute")
    ask(robo.key, "POST", body={"name": "Rude", "game": "speed", "format": "arena"}, under="tournaments")
    assert not robo.organised.get().listed


def test_a_bot_made_during_its_owners_suspension_does_not_escape_it(transactional_db):
    ada, boss = make_player("ada"), make_player("boss", is_staff=True, is_superuser=True)
    client = browser_of(ada)
    together(
        lambda: client.post(PAGE, {"name": "robo"}),
        lambda: decisions.decide(boss, [Proposal(Kind.SUSPEND, ada)], "Out", FOR_GOOD),
    )
    assert not Player.objects.filter(kind="bot", suspended_until=None).exists()


@pytest.mark.parametrize("kind", ["suspend", "mute"])
def test_a_sanctioned_bot_cannot_be_swapped_for_a_fresh_one(mia, ada, robo, kind):
    done(mia, robo, kind)
    assert "you cannot make another" in make_on_the_page(ada, "tin").text
    delete_on_the_page(ada, robo)
    assert "you cannot make another" in make_on_the_page(ada, "tin").text
    assert "your bot (since deleted) until" in words(read(ada, "/standing/"))
    assert "1 sanction on record" in read(mia, ada)
    done(mia, Sanction.objects.get(), "lift")
    assert token_in(make_on_the_page(ada, "tin"))


def test_an_appeal_for_a_deleted_bot_goes_with_the_owners_account(mia, ada, robo):
    done(mia, robo, "warn")
    delete_on_the_page(ada, robo)
    browser_of(ada).post(f"/standing/{Sanction.objects.get().pk}/appeal/", {"appeal": "My words"})
    assert Sanction.objects.appealed().exists()
    delete_account(ada)
    assert list(Sanction.objects.values_list("appeal", "appealed_at")) == [("", None)]


@pytest.mark.parametrize("who", ["mia", "boss"])
def test_nobody_judges_their_own_bot_or_learns_of_its_case(request, who, noor, bob):
    owner = request.getfixturevalue(who)
    robo = own_bot(owner, "robo")
    case = reports.file(bob, robo, "stalling").case
    assert browser_of(owner).get(admin_page(case)).status_code == 404
    for page in ("/admin/", "/admin/moderation/case/", robo, owner):
        assert admin_page(case) not in read(owner, page)
    done(noor, case, "dismiss")
    assert browser_of(owner).get(admin_page(Action.objects.get())).status_code == 404
    done(noor, robo, "suspend")
    match = played_match(own_bot(bob, "tin"), "easy")
    match.seats.filter(player=None).update(player=robo)
    for row, button in ((robo, "warn"), (Sanction.objects.get(), "lift"), (match, f"void:{match.pk}")):
        assert "concerns a bot of yours" in press(owner, row, button).text
    assert Action.objects.count() == 2


def test_a_moderator_steps_back_from_what_their_bot_took_part_in(mia, bob, eve):
    robo = own_bot(mia, "robo")
    arena = make_tournament(eve, [robo], admits_bots=True)
    assert "A bot of yours entered" in press(mia, arena, f"stop_tournament:{arena.pk}").text
    case = reports.file(eve, bob, "stalling", match=played_match(bob, robo)).case
    assert "You are part of this case" in read(mia, case)


@pytest.mark.parametrize("how", ["suspend", "delete"])
def test_the_matches_of_an_owner_and_their_bots_end_in_one_order(mia, ada, bob, robo, how):
    """Or two such transactions could each hold a match that the other needs, and PostgreSQL would fail one."""
    for player in (ada, robo, own_bot(ada, "tinman")) * 3:
        make_match(player, bob)
    delete_account(ada) if how == "delete" else done(mia, ada, "suspend", reason="Out")
    ended = list(Event.objects.filter(type="ended").order_by("pk").values_list("match", flat=True))
    assert ended == list(Match.objects.order_by("pk").values_list("pk", flat=True))
