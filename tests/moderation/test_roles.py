import pytest
from django.contrib.auth.models import Group, Permission
from django.core.management import call_command

from games.accounts.models import Player
from games.chat import talk
from games.moderation import reports
from games.moderation.models import Action, Sanction
from tests.support.matches import make_match, make_player
from tests.support.moderation import DECISIONS, MODERATORS_SECTIONS, done, press, read
from tests.support.pages import browser_of
from tests.support.server import PASSWORD

FOR_ADMINISTRATORS = {"appoint", "retire", "reset_link"}


@pytest.mark.slow
@pytest.mark.parametrize("kind", DECISIONS)
@pytest.mark.parametrize("rank", ["mia", "boss"])
def test_every_action_as_everybody(request, where, kind, rank, ada, bob):
    row, button = where(kind)
    before = Action.objects.count()
    guest, idle_staff = make_player("Guest1", kind=Player.Kind.GUEST), make_player("ivy", is_staff=True)
    assert press(None, row, button).url.startswith("/admin/login/")
    for outsider in (guest, ada, bob, idle_staff):
        assert press(outsider, row, button).status_code == 403
    staff = request.getfixturevalue(rank)
    assert press(staff, row, button, reason="").status_code == 400
    assert Action.objects.count() == before
    allowed = rank == "boss" or kind not in FOR_ADMINISTRATORS
    assert (f'value="{button}"' in read(staff, row)) == allowed
    press(staff, row, button)
    assert list(Action.objects.filter(moderator=staff).values_list("kind", flat=True)) == ([kind] if allowed else [])
    for action in Action.objects.all():
        assert action.get_kind_display() in read(staff, action)


def test_the_group_is_ready_made_and_put_right_by_an_upgrade(db):
    def rights():
        return set(group.permissions.values_list("codename", flat=True))

    group = Group.objects.get(name="Moderators")
    expected = {"add_action", *(f"view_{section.opts.model_name}" for section in MODERATORS_SECTIONS)}
    assert rights() == expected
    group.permissions.set(Permission.objects.filter(codename="change_player"))
    call_command("migrate", verbosity=0, skip_checks=True)
    assert rights() == expected


def test_an_administrator_opens_and_shuts_the_door(boss, eve):
    done(boss, eve, "appoint")
    assert "Open cases" in read(eve, "/admin/")
    done(boss, eve, "retire")
    assert browser_of(eve).get("/admin/").status_code == 403


def test_only_an_administrator_sanctions_staff_and_nobody_themselves(mia, noor, boss, ada):
    match = make_match(ada, noor)
    line = talk.say(match, noor, "hello")
    for row, button in [(noor, "mute"), (boss, "suspend"), (line, f"hide:{line.pk}"), (match, f"stop:{match.id}")]:
        assert press(mia, row, button).status_code == 400
    assert press(boss, boss, "suspend").status_code == 400
    assert not Action.objects.exists()
    done(boss, noor, "mute")
    assert press(noor, Sanction.objects.get(), "lift").status_code == 400
    done(boss, noor, "suspend")
    assert browser_of(noor).get("/admin/").status_code == 403


@pytest.mark.parametrize("part", ["reporter", "opponent"])
def test_a_moderator_cannot_judge_a_case_they_are_part_of_from_any_page(mia, noor, eve, bob, part):
    reporter, match = (mia, None) if part == "reporter" else (eve, make_match(mia, bob))
    case = reports.file(reporter, bob, "abuse", "A private note", match=match).case
    assert "A private note" not in read(mia, case)
    assert [press(mia, *how).status_code for how in [(case, "dismiss"), (case, "warn"), (bob, "warn")]] == [400] * 3
    done(noor, case, "warn")
    assert press(mia, Sanction.objects.get(), "lift").status_code == 400


@pytest.mark.parametrize("rank", ["mia", "boss"])
def test_staff_never_see_a_case_about_themselves(request, rank, ada):
    staff = request.getfixturevalue(rank)
    case = reports.file(ada, staff, "abuse").case
    assert press(staff, case, "dismiss").status_code == 404
    for page in ("/admin/", "/admin/moderation/case/", staff):
        assert f"/case/{case.pk}/" not in read(staff, page)


def test_both_logins_count_the_same_guesses(client, mia):
    for path in ["/admin/login/", "/accounts/login/"] * 2 + ["/admin/login/"]:
        assert "do not match" in client.post(path, {"username": "mia", "password": "wrong"}).text
    assert "Too many wrong" in client.post("/admin/login/", {"username": "mia", "password": PASSWORD}).text


def test_the_admins_login_leads_to_the_queue(client, mia):
    assert client.post("/admin/login/", {"username": "MIA", "password": PASSWORD}).url == "/admin/"
