"""Who may sign up."""

import json
from functools import partial

import pytest

from games.accounts import auth_views
from games.accounts.models import Invitation, Player
from games.accounts.personal_data import delete_account, gather
from games.moderation.models import Action
from games.moderation.templatetags.moderation import admin_page
from tests.support.configuration import configure
from tests.support.invitations import make_invitation
from tests.support.pages import browser_of, words
from tests.support.races import together
from tests.support.server import PASSWORD

SIGN_UP, INVITATIONS = "/accounts/signup/", "/admin/accounts/invitation/"


@pytest.fixture(autouse=True)
def _by_invitation(db):
    configure(sign_up="invitation", contact="head@school.example")


def sign_up(client, path, name="cleo", **fields):
    return client.post(path, {"username": name, "password1": PASSWORD, **fields})


def people():
    return list(Player.objects.filter(kind="person").values_list("username", flat=True))


@pytest.mark.parametrize(
    ("mode", "private", "said"),
    [("invitation", False, "invitation"), ("closed", False, "Sign-up is closed"), ("open", True, "site is private")],
)
def test_without_an_invitation_nobody_signs_up_or_learns_a_name(settings, ada, mode, private, said):
    configure(sign_up=mode)
    settings.PRIVATE = private
    for client in (browser_of(), browser_of(Player.objects.create_user("Guest Otter", kind="guest"))):
        for name in ("cleo", "àda"):
            refusal = sign_up(client, SIGN_UP, name)
            assert (refusal.status_code, "taken" in refusal.text) == (403, False)
        for path in (SIGN_UP, "/accounts/login/"):
            page = words(client.get(path).text)
            assert said in page
            assert "head@school.example" in page
    assert people() == ["ada"]


@pytest.mark.parametrize("private", [False, True])
def test_next_survives_from_the_login_page_to_the_new_account(client, settings, private):
    settings.PRIVATE = private
    invitation, query = make_invitation(), "?next=/replays/%3Fa%3D1%26b%3D2"
    assert f'href="{SIGN_UP}{query}"' in client.get(f"/accounts/login/{query}").text
    typed = f" https://x.example{invitation.get_absolute_url().upper()} "
    form = client.post(SIGN_UP + query, {"invitation": typed}, follow=True)
    assert 'name="next" value="/replays/?a=1&amp;b=2"' in form.text
    assert sign_up(client, form.redirect_chain[-1][0]).url == "/replays/?a=1&b=2"
    assert client.get("/accounts/").status_code == 200


def test_only_a_sign_up_that_succeeds_spends_a_use(client, ada):
    invitation = make_invitation()
    link = invitation.get_absolute_url()
    page = client.get(link)
    assert (page["Referrer-Policy"], "no-store" in page["Cache-Control"]) == ("strict-origin", True)
    assert "taken" in sign_up(client, link, "ada").text
    assert sign_up(browser_of(ada), link).status_code == 302
    assert Invitation.objects.get().used == 0
    assert sign_up(client, link, next="//elsewhere.example").url == "/"
    assert (Invitation.objects.get().used, invitation.players.get().name) == (1, "cleo")


def test_a_guest_keeps_their_row():
    guest = Player.objects.create_user("Guest Otter", kind="guest")
    sign_up(browser_of(guest), make_invitation().get_absolute_url())
    assert Player.objects.get(pk=guest.pk).is_person


def test_a_school_behind_one_address_is_limited_by_the_invitation_alone(client, monkeypatch):
    monkeypatch.setattr(auth_views, "SIGNUPS_AN_HOUR", 0)
    assert sign_up(client, make_invitation().get_absolute_url()).status_code == 302


@pytest.mark.parametrize(
    ("fields", "said"), [({"used": 1}, "as often as"), ({"days": -1}, "expired"), ({"withdrawn": True}, "withdrawn")]
)
def test_a_dead_link_says_why(client, fields, said):
    link = make_invitation(**fields).get_absolute_url()
    for answer in (client.get(link), sign_up(client, link)):
        assert (answer.status_code, said in answer.text) == (410, True)
    assert people() == []


@pytest.mark.parametrize("code", ["2222-2222-2222", "x", "%00", "é" * 12])
def test_an_unknown_code(client, code):
    make_invitation()
    assert sign_up(client, f"/accounts/invite/{code}/").status_code == 404
    assert "no such invitation" in client.post(SIGN_UP, {"invitation": code}).text


def test_closed_means_invitations_too(client, teacher):
    invitation = make_invitation()
    configure(sign_up="closed")
    assert sign_up(client, invitation.get_absolute_url()).status_code == 403
    for path in (INVITATIONS, admin_page(invitation)):
        assert "no invitation works" in teacher.get(path).text


@pytest.mark.django_db(transaction=True)
def test_a_race_never_exceeds_the_uses():
    link = make_invitation(uses=2).get_absolute_url()
    answers = together(*(partial(sign_up, browser_of(), link, name) for name in ("ann", "ben", "cat", "dan", "eli")))
    assert sorted(answer.status_code for answer in answers) == [302, 302, 410, 410, 410]
    assert len(people()) == Invitation.objects.get().used == 2


@pytest.mark.django_db(transaction=True)
def test_losing_the_race_for_a_name_spends_no_use():
    link = make_invitation(uses=5).get_absolute_url()
    together(*(partial(sign_up, browser_of(), link) for _ in range(3)))
    assert len(people()) == Invitation.objects.get().used == 1


def test_an_administrator_makes_copies_and_withdraws_one(teacher):
    form = {"note": "<7b>", "uses": 30, "days": 7, "key": "a" * 32}
    assert teacher.post(INVITATIONS, form | {"uses": 0}).status_code == 400
    for _ in range(2):
        page = teacher.post(INVITATIONS, form, follow=True).text
    invitation = Invitation.objects.get()
    assert f'value="http://testserver{invitation.get_absolute_url()}"' in page
    assert "&lt;7b&gt;" in teacher.get(INVITATIONS).text
    for _ in range(2):
        teacher.post(admin_page(invitation))
    assert Invitation.objects.get().state == "withdrawn"
    assert [action.kind for action in Action.objects.order_by("pk")] == ["invite", "withdraw_invitation"]
    for action in Action.objects.all():
        assert admin_page(invitation) in teacher.get(admin_page(action)).text
    assert invitation.code not in str(list(Action.objects.values()))


def test_deleting_the_account_forgets_the_invitation_and_gives_no_use_back(client):
    invitation = make_invitation()
    sign_up(client, invitation.get_absolute_url())
    cleo = Player.objects.get()
    assert json.loads(gather(cleo))["invitation"][0]["id"] == invitation.pk
    delete_account(cleo)
    assert (invitation.players.count(), Invitation.objects.get().state) == (0, "used up")
