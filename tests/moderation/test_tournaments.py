"""Reporting a tournament or its players, and renaming it, stopping it and taking it down."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import Group
from django.core.management import call_command
from django.utils import timezone

from games.accounts import guest_names
from games.accounts.models import HeldName, Player
from games.matches.models import Match
from games.moderation import reports, watch
from games.moderation.models import Action, Case, Report, Sanction, Signal
from games.moderation.templatetags.moderation import admin_page
from games.tournaments import entries, services
from games.tournaments.models import Tournament
from games.tournaments.refusals import Refused
from tests.support.matches import follow_up, make_player
from tests.support.migrations import migrate
from tests.support.moderation import done, make_moderator, press, read
from tests.support.pages import browser_of
from tests.support.tournaments import decide, direct, make_players, make_tournament, table_of

RUDE = "Turnip <b>heads</b>"
LIST = "/admin/tournaments/tournament/"


@pytest.fixture
def cup(ada, bob, eve):
    """Bob's. Ada has beaten Eve, and they are playing again."""
    cup = make_tournament(bob, [ada, eve], started=True, name=RUDE, listed=True)
    decide(direct(cup)[0], ada)
    assert direct(cup)
    return cup


def finish(tournament):
    services.end(tournament)
    for match in direct(tournament):
        decide(match, None)
    direct(tournament)
    assert tournament.state == "finished"
    return tournament


def report(reporter, tournament, suspect, **fields):
    fields = {"player": suspect.pk, "reason": "name"} | fields
    return browser_of(reporter).post(f"/tournaments/{tournament.pk}/report/", fields)


def act(moderator, tournament, verb, **fields):
    done(moderator, tournament, f"{verb}_tournament:{tournament.pk}", **fields)
    tournament.refresh_from_db()
    return Sanction.objects.latest("id")


def names():
    return list(Tournament.objects.order_by("created_at").values_list("name", flat=True))


def test_a_report_keeps_the_name_and_goes_to_the_organisers_case(mia, noor, ada, bob, cup):
    assert f"/tournaments/{cup.pk}/report/" in read(ada, cup.get_absolute_url())
    for _ in range(2):
        assert "Report sent" in report(ada, cup, bob, note="Look at it").text
    filed = Report.objects.get()
    assert (filed.case.player, filed.tournament) == (bob, cup)
    act(noor, cup, "rename", new_name="Root vegetables")
    page = read(mia, filed.case)
    assert all(part in page for part in ("Turnip &lt;b&gt;heads", "Root vegetables", admin_page(cup), "Acted on"))
    assert "Your report has been dealt with" in read(ada, "/")
    assert "Turnip" not in read(ada, "/standing/")


def test_only_its_own_people_can_be_reported_and_the_removed_only_by_the_organiser(mia, ada, bob, eve, cup):
    entries.remove(cup, eve)
    assert [report(ada, cup, suspect).status_code for suspect in (bob, bob)] == [200, 200]
    stranger = make_player("stranger")
    assert [report(stranger, cup, suspect).status_code for suspect in (mia, eve, stranger, ada)] == [400, 400, 400, 200]
    assert [report(bob, cup, suspect).status_code for suspect in (bob, eve)] == [400, 200]
    assert "_tournament:" not in read(mia, Case.objects.get(player=eve)), "she does not answer for the tournament"


def test_a_guests_nickname_is_reported_taken_away_and_given_back(mia, ada, cup):
    guest = make_player("Guest Otter", kind=Player.Kind.GUEST)
    assert 'value="rename"' not in read(mia, guest)
    guest.rename("Poohead")
    entries.join(cup, guest)
    report(ada, cup, guest)
    assert Report.objects.get().name == "Poohead"
    done(mia, Case.objects.get(), "rename")
    guest.refresh_from_db()
    assert guest.name.split()[1] in guest_names.ANIMALS
    assert HeldName.find("POOHEAD")
    assert "Poohead" not in read(ada, cup.get_absolute_url())
    assert "taken away the name <bdi>Poohead" in read(guest, cup.get_absolute_url())
    done(mia, Sanction.objects.get(), "lift")
    assert "Poohead" in [row[1] for row in table_of(cup)]


def test_a_case_can_do_all_three_to_a_tournament_and_its_copy(mia, ada, bob, cup):
    again = services.run_again(finish(cup))
    report(ada, cup, bob), report(ada, again, bob)
    case = Case.objects.get()
    extras = browser_of(mia).get(admin_page(case)).context["options"].extras
    done(mia, case, "suspend", also=[proposal.key for proposal in extras])
    assert set(Tournament.objects.values_list("name", "taken_down")) == {("Speed arena", True)}
    assert Action.objects.count() == len(extras) + 1 == 5


@pytest.mark.parametrize("verb", ["rename", "stop", "take_down"])
def test_each_is_logged_told_appealed_and_lifted(mia, noor, bob, cup, verb):
    assert press(mia, cup, f"{verb}_tournament:{cup.pk}", reason="").status_code == 400
    sanction = act(mia, cup, verb, reason="Not here")
    assert (sanction.player, sanction.action.tournament, sanction.action.moderator) == (bob, cup, mia)
    assert "your tournament “<bdi>Turnip &lt;b&gt;" in read(bob, "/")
    assert admin_page(sanction.action) in read(mia, f"/admin/moderation/action/?q={cup.pk}")
    assert admin_page(cup) in read(mia, sanction.action)
    browser_of(bob).post(f"/standing/{sanction.pk}/appeal/", {"appeal": "It is our club's name"})
    assert press(mia, sanction, "refuse").status_code == 400
    done(noor, sanction, "lift")
    cup.refresh_from_db()
    assert (cup.name, cup.taken_down, cup.state) == (RUDE, False, "running" if verb == "rename" else "cancelled")
    assert "has lifted a decision" in read(bob, "/")


def test_a_stop_ends_its_matches_and_keeps_the_points(mia, cup):
    act(mia, cup, "stop")
    assert not Match.objects.filter(status="running").exists()
    assert (cup.state, table_of(cup)[0][:3]) == ("cancelled", (1, "ada", 2))
    assert press(mia, cup, f"stop_tournament:{cup.pk}", reason="Again").status_code == 400


@pytest.mark.parametrize("name", [RUDE, "x" * 41, "x" * 5000])
def test_a_new_name_must_be_another_and_fit(mia, cup, name):
    answer = press(mia, cup, f"rename_tournament:{cup.pk}", new_name=name, reason="Keep this")
    assert (answer.status_code, "Keep this" in answer.text, names()) == (400, True, [RUDE])


def test_a_new_name_that_would_not_be_used_is_not_dropped_in_silence(mia, ada, bob, cup):
    answer = press(mia, reports.file(ada, bob, "name", tournament=cup).case, "warn", new_name="Root vegetables")
    assert (answer.status_code, 'value="Root vegetables"' in answer.text, Action.objects.count()) == (400, True, 0)


def test_a_new_name_goes_to_every_copy_and_lifting_follows_later_ones(mia, ada, bob, cup):
    second = services.run_again(finish(cup))
    make_tournament(bob, name="Speed arena")
    make_tournament(ada, name=RUDE)
    sanction = act(mia, second, "rename")
    services.end(second)
    services.run_again(second)
    assert names() == ["Speed arena", "Speed arena", "Speed arena", RUDE, "Speed arena"]
    assert admin_page(cup) in read(mia, f"{LIST}?q=turnip")
    done(mia, sanction, "lift")
    assert names() == [RUDE, RUDE, "Speed arena", RUDE, RUDE]


@pytest.fixture
def daily(db):
    chief = make_player("chief", is_staff=True, is_superuser=True)
    soon = timezone.now() + timedelta(hours=1)
    return make_tournament(chief, started=True, name=RUDE, repeats="daily", time_zone="UTC", starts_at=soon)


def test_a_series_keeps_its_new_name_and_outlives_a_stop(boss, daily):
    act(boss, daily, "rename", new_name="Evening")
    act(boss, daily.again, "stop")
    assert (names(), Tournament.objects.filter(state="open").count()) == (["Evening"] * 3, 1)


@pytest.mark.parametrize("which", ["running", "open"])
def test_a_take_down_ends_a_series(boss, daily, which):
    act(boss, Tournament.objects.get(state=which), "take_down")
    assert set(Tournament.objects.values_list("repeats", flat=True)) == {""}
    assert Tournament.objects.values_list("state", "taken_down").get(previous=daily) == ("cancelled", True)
    assert Tournament.objects.count() == 2


@pytest.mark.parametrize("over", [False, True])
def test_a_taken_down_one_is_nowhere(mia, ada, bob, cup, over):
    if over:
        services.run_again(finish(cup))
    own = [f"/tournaments/{cup.pk}/{rest}" for rest in ("", "standings.json", "standings.csv", "projector/", "report/")]
    own.append(f"/tournaments/{cup.pk}/entrants/{cup.entrants.first().pk}/")
    assert {browser_of(ada).get(path).status_code for path in own} == {200}
    sanction = act(mia, cup, "take_down")
    assert cup.is_over
    assert {browser_of(viewer).get(path).status_code for path in own for viewer in (None, ada, bob)} == {404}
    paths = ["/", "/tournaments/", "/players/ada/", "/players/ada/tournaments/", "/accounts/data.json"]
    paths += [f"/join/{code}/" for code in Tournament.objects.values_list("code", flat=True)]
    for match in Match.objects.all():
        paths += [f"/matches/{match.pk}/{rest}" for rest in ("", "aftermath/", "replay/?step=1", "record.json")]
    for viewer in (None, ada):
        assert not [path for path in paths if "Turnip" in browser_of(viewer).get(path, follow=True).text]
    with pytest.raises(Refused):
        services.run_again(cup)
    done(mia, sanction, "lift")
    assert not Tournament.objects.filter(taken_down=True).exists()
    assert ("Turnip" in read(None, "/players/ada/")) == over


def test_nobody_judges_their_own_tournament_or_one_that_they_entered(mia, noor, boss, ada, bob, cup):
    def may(moderator, tournament):
        return press(moderator, tournament, f"rename_tournament:{tournament.pk}").status_code == 302

    assert [may(mia, make_tournament(organiser)) for organiser in (mia, noor, boss)] == [False] * 3
    assert not may(boss, make_tournament(boss))
    entries.join(cup, mia)
    entries.join(cup, boss)
    played = Match.objects.get(status="ended")
    assert not may(mia, cup)
    assert press(mia, played, f"void:{played.pk}").status_code == 400
    case = reports.file(ada, bob, "name", tournament=cup).case
    assert "You are part of this case" in read(mia, case)
    assert may(boss, cup)
    done(boss, case, "close")
    assert press(mia, Sanction.objects.get(), "lift").status_code == 400


def test_moderators_find_one_by_name_link_code_or_player(mia, ada, bob, cup):
    other = make_tournament(mia)
    for query in (
        "q=HEADS",
        f"q=https://example.org/tournaments/{cup.pk}/",
        f"q={cup.code}",
        "q=bob",
        f"player={ada.pk}",
    ):
        page = read(mia, f"{LIST}?{query}")
        assert (admin_page(cup) in page, admin_page(other) in page) == (True, False), query
    match = Match.objects.first()
    assert admin_page(match) in read(mia, f"/admin/matches/match/?q={cup.pk}")
    assert admin_page(cup) in read(mia, match)
    assert admin_page(cup) in read(mia, cup.get_absolute_url())
    assert "/admin/" not in read(ada, cup.get_absolute_url())


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_an_upgrade_gives_moderators_the_section():
    mia = make_moderator("mia")
    try:
        migrate(("moderation", "0005_fed_and_aborting_signals"))
        Group.objects.get().permissions.remove(*Group.objects.get().permissions.filter(codename="view_tournament"))
    finally:
        call_command("migrate", verbosity=0)
    assert browser_of(mia).get(LIST).status_code == 200


@pytest.mark.parametrize(("organiser", "accused"), [("boss", False), ("teacher", False), ("ada", True), ("eve", True)])
def test_being_paired_again_and_again_accuses_nobody_unless_they_may_have_arranged_it(
    request, ada, bob, organiser, accused
):
    """Bob's account is new, and so are Eve's and the teacher's."""
    host = make_player("teacher") if organiser == "teacher" else request.getfixturevalue(organiser)
    cup = make_tournament(host, [ada, bob], started=True, rated=True)
    for pupil in make_players(watch.A_CROWD) if organiser == "teacher" else ():
        entries.join(cup, pupil)
        entries.pause(cup, pupil)
    for _ in range(8):
        decide(direct(cup)[0], ada)
        follow_up()
    assert list(Signal.objects.values_list("kind", flat=True)) == ["feeding"] * accused


def test_a_class_of_newcomers_who_give_up_does_not_accuse_its_winner(boss, ada):
    cup = make_tournament(boss, [ada], started=True, rated=True)
    for pupil in make_players(5):
        entries.join(cup, pupil)
        decide(direct(cup)[0], ada)
        entries.leave(cup, pupil)
        follow_up()
    assert not Case.objects.exists()


def test_forfeits_are_no_aborts(ada, bob):
    cup = make_tournament(ada, [ada], started=True, listed=True)
    for _ in range(6):
        entries.join(cup, bob)
        assert direct(cup)
        entries.leave(cup, bob)
        follow_up()
    assert (table_of(cup)[0][2], Case.objects.count()) == (12, 0)
