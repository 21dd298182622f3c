import pytest
from django.contrib.auth.models import Permission

from games.accounts.models import Player
from games.accounts.personal_data import delete_account
from games.chat import talk
from games.moderation import reports
from games.moderation.admin.sites import site
from games.moderation.models import Action, Sanction
from tests.support.matches import make_match, make_player
from tests.support.moderation import MODERATORS_SECTIONS, done, read
from tests.support.pages import browser_of
from tests.support.server import PASSWORD


def found(viewer, section, **query):
    return browser_of(viewer).get(f"/admin/{section}/", query).context["cl"].result_list


def test_the_front_page_holds_the_four_lists(mia, eve, case, running):
    done(mia, eve, "warn")
    browser_of(eve).post(f"/standing/{Sanction.objects.get().pk}/appeal/", {"appeal": "Why me"})
    page = read(mia, "/admin/")
    for shown in (f"/case/{case.pk}/", "Why me", f"/match/{running.id}/", f"/action/{Action.objects.get().pk}/"):
        assert shown in page


def test_staff_see_only_the_lists_that_they_may_view(case, running):
    clerk = make_player("clerk", is_staff=True)
    clerk.user_permissions.add(Permission.objects.get(codename="view_match"))
    page = read(clerk, "/admin/")
    assert (f"/match/{running.id}/" in page, "/moderation/case/" in page) == (True, False)
    for path in ("", "?o=1", f"{case.pk}/change/"):
        assert browser_of(clerk).get(f"/admin/moderation/case/{path}").status_code == 403


def test_searches_and_filters_find_what_they_should(mia, boss, ada, bob, eve, running, finished, insult, case):
    other = make_match(eve, game="dash")
    talk.say(running, ada, "good luck")
    done(mia, eve, "mute", reason="Spam and eggs")
    done(boss, ada, "warn")
    muting, eve.email = Action.objects.get(kind="mute"), "eve@example.org"
    eve.save(update_fields=["email"])
    for section, query, expected in [
        ("accounts/player", {"q": " AD "}, [ada]),
        ("accounts/player", {"state": "muted"}, [eve]),
        ("accounts/player", {"q": eve.email}, []),
        ("matches/match", {"q": "EVE"}, [other]),
        ("matches/match", {"q": f"https://example.org/matches/{running.id}/replay/"}, [running]),
        ("matches/match", {"game": "dash"}, [other]),
        ("matches/match", {"player": bob.pk, "status": "ended"}, [finished]),
        ("chat/line", {"q": "TURNIP"}, [insult]),
        ("chat/line", {"q": "bob"}, [insult]),
        ("chat/line", {"q": other.id}, []),
        ("moderation/action", {"q": "eggs"}, [muting]),
        ("moderation/action", {"q": "mia"}, [muting]),
        ("moderation/action", {"kind": "mute"}, [muting]),
        ("moderation/sanction", {"state": "in_force"}, list(muting.sanctions.all())),
        ("moderation/case", {"about": "abuse", "q": "bo"}, [case]),
        ("moderation/case", {"about": "name"}, []),
    ]:
        assert found(mia, section, **query) == expected, (section, query)
    assert found(boss, "accounts/player", q=eve.email) == [eve]


def test_an_import_is_found_by_a_name_in_it(mia, imported, finished):
    assert found(mia, "matches/match", q=imported.seats.first().label.upper()) == [imported]


def test_a_player_is_found_by_every_name_that_they_had(mia, ada):
    player = make_player("Guest77", kind=Player.Kind.GUEST)
    browser_of(player).post("/accounts/signup/", {"username": "Rüpel", "password1": PASSWORD})
    player.refresh_from_db()
    match = make_match(player, ada)
    line, case = talk.say(match, player, "hello"), reports.file(ada, player, "name").case
    done(mia, ada, "warn", reason="Teased @rüpel")
    done(mia, case, "rename")
    browser_of(player).post("/accounts/name/", {"username": "polite"})
    for name in ("guest77", "RÜPEL", "polite"):
        assert found(mia, "accounts/player", q=name[1:]) == [player]
        assert found(mia, "moderation/case", q=name[1:]) == [case]
        assert found(mia, "matches/match", q=name) == [match]
        assert found(mia, "chat/line", q=name) == [line]
        assert found(mia, "moderation/sanction", q=name) == list(player.sanctions.all())
        assert found(mia, "moderation/action", q=name) == list(Action.objects.order_by("-id"))
    assert "Guest77, Rüpel" in read(mia, player)
    assert browser_of(player).get("/accounts/data.json").json()["former_names"][:2] == ["Guest77", "Rüpel"]
    delete_account(player)
    assert found(mia, "accounts/player", q="üpel") == found(mia, "accounts/player", q="polite") == []


def test_a_list_is_paged_and_keeps_its_filter(mia, ada, bob, monkeypatch):
    monkeypatch.setattr(site.get_model_admin(type(ada)), "list_per_page", 2)
    assert "?kind=person&amp;page=2" in read(mia, "/admin/accounts/player/?kind=person")
    assert found(mia, "accounts/player", kind="person", page=2) == [mia]


@pytest.mark.parametrize("section", MODERATORS_SECTIONS, ids=lambda section: section.title)
def test_every_filter_answers_and_junk_is_no_server_error(mia, eve, bob, section):
    done(mia, reports.file(eve, bob, "name").case, "warn")
    client, path = browser_of(mia), section.list_url
    for choices in client.get(path).context["cl"].filter_specs:
        for key, _ in choices.lookup_choices:
            assert client.get(path, {choices.parameter_name: key}).status_code == 200
    for name in ("q", "page", "player", section.list_filter[0].parameter_name):
        for junk in ("\0", "9" * 40, "-1", "%'\\", "x" * 5000):
            assert client.get(path, {name: junk}).status_code in (200, 400, 404)
    for junk in ("9" * 40, "x", "%00"):
        assert client.get(f"{path}{junk}/change/").status_code == 404
