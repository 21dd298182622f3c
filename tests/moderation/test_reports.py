import pytest

from games.accounts.models import Player
from games.chat import talk
from games.moderation import reports
from games.moderation.models import Case, Report
from tests.support.configuration import configure
from tests.support.matches import make_match, make_player
from tests.support.moderation import done, read
from tests.support.pages import browser_of


def send(player, path, /, **fields):
    return browser_of(player).post(path, {"reason": "abuse"} | fields)


def test_reports_from_every_place_keep_their_evidence_and_make_one_case(ada, bob, eve, running, finished, insult):
    send(ada, f"/matches/{running.id}/report/", reason="stalling")
    send(eve, f"/matches/{running.id}/report/{insult.pk}/", note="look")
    send(eve, f"/matches/{finished.id}/report/?step=7", reason="cheating", player=bob.pk)
    send(eve, f"/report/{bob.pk}/", reason="name")
    now = running.events.count()
    assert Case.objects.get().player == bob
    assert list(Report.objects.values_list("reporter", "reason", "match", "step", "line", "name", "note")) == [
        (ada.pk, "stalling", running.id, now, None, "bob", ""),
        (eve.pk, "abuse", running.id, now, insult.pk, "bob", "look"),
        (eve.pk, "cheating", finished.id, 7, None, "bob", ""),
        (eve.pk, "name", None, None, None, "bob", ""),
    ]


def test_a_report_after_the_verdict_opens_a_new_case(mia, eve, bob, case):
    done(mia, case, "dismiss")
    assert reports.file(eve, bob, "name").case != case


def test_reports_are_limited_and_the_note_is_not_lost(ada, bob):
    answers = [send(ada, f"/report/{bob.pk}/", note=f"note {n}") for n in range(11)]
    assert [answer.status_code for answer in answers] == [200] * 10 + [429]
    assert "note 10" in answers[-1].text
    assert Report.objects.count() == 10


@pytest.mark.parametrize("junk", [{"reason": "x"}, {"reason": "\0"}, {"note": "x" * 1001}, {"player": "9" * 30}])
def test_junk_is_refused(eve, bob, running, junk):
    assert send(eve, f"/matches/{running.id}/report/", **{"player": bob.pk} | junk).status_code == 400
    assert not Case.objects.exists()


@pytest.mark.parametrize(("asked", "kept"), [("-4", 1), ("9" * 40, None), ("%00", None)])
def test_a_step_out_of_range_becomes_the_nearest(ada, finished, asked, kept):
    send(ada, f"/matches/{finished.id}/report/?step={asked}")
    assert Report.objects.get().step == (kept or finished.events.count())


def test_nobody_reports_themselves_a_built_in_bot_or_somebody_who_was_not_there(ada, eve, running):
    assert send(ada, f"/report/{ada.pk}/").status_code == 403
    assert send(ada, f"/matches/{make_match(ada, 'easy').id}/report/").status_code == 403
    assert send(make_player("zed"), f"/matches/{running.id}/report/", player=eve.pk).status_code == 400
    assert not Case.objects.exists()


def test_the_form_lets_no_player_overhear_a_spectator(ada, eve, bob, running):
    path = f"/matches/{running.id}/report/{talk.say(running, eve, 'play the seven').pk}/"
    assert browser_of(ada).get(path).status_code == 404
    assert "play the seven" in read(make_player("zed"), path)


def test_reporting_an_import_reaches_its_uploader_without_naming_them(eve, bob, imported):
    path = f"/matches/{imported.id}/report/"
    assert "bob" not in read(eve, path)
    send(eve, path)
    assert Case.objects.get().player == bob
    assert "bob" not in read(eve, "/standing/") + read(eve, "/accounts/data.json")


def test_an_import_that_nobody_uploaded_can_be_reported_and_taken_down(eve, mia, imported):
    imported.upload.delete()
    send(eve, f"/matches/{imported.id}/report/")
    done(mia, Case.objects.get(), "ticked", also=f"take_down:{imported.id}")
    assert browser_of(eve).get(f"/matches/{imported.id}/replay/").status_code == 404


@pytest.mark.parametrize(("verdict", "words"), [("warn", "took action"), ("dismiss", "took no action")])
def test_the_reporter_is_told_until_they_have_read_it(mia, bob, verdict, words):
    guest = make_player("Guest1", kind=Player.Kind.GUEST)
    report = reports.file(guest, bob, "name")
    assert "dealt with" not in read(guest, "/")
    done(mia, report.case, verdict)
    browser_of(bob).post("/standing/seen/", {"report": [report.pk, "\0", "9" * 30]})
    assert words in read(guest, "/")
    browser_of(guest).post("/standing/seen/", {"report": report.pk})
    assert "dealt with" not in read(guest, "/")


@pytest.mark.parametrize("kind", ["warn", "mute", "suspend", "rename", "hide", "stop"])
def test_a_sanction_from_another_page_is_action_taken(mia, bob, running, insult, where, kind):
    reporter = make_player("zed")
    case = reports.file(reporter, bob, "abuse", match=running, line=insult).case
    done(mia, *where(kind))
    assert "A moderator took action." in read(reporter, "/")
    assert "Acted on" in read(mia, "/admin/")
    done(mia, case, "dismiss")
    assert "no action" not in (read(reporter, "/") + read(reporter, "/standing/")).lower()
    assert Case.objects.get().outcome == "upheld"
    assert "1 upheld, 0 dismissed, 0 open" in read(mia, reporter)


def test_a_sanction_answers_only_the_reports_that_it_meets(mia, ada, bob, eve, running, finished):
    met = reports.file(ada, bob, "cheating", match=finished)
    other_match = reports.file(ada, bob, "stalling", match=running)
    other_player = reports.file(bob, ada, "cheating", match=finished)
    done(mia, finished, f"void:{finished.id}", at_fault=bob.pk)
    assert dict(Report.objects.values_list("pk", "outcome")) == {
        met.pk: "upheld",
        other_match.pk: "",
        other_player.pk: "",
    }
    done(mia, met.case, "dismiss")
    assert "took action on 1 of 2" in read(ada, "/")


def test_a_report_that_comes_after_the_sanction_can_be_closed_as_dealt_with(mia, ada, bob, eve):
    assert 'value="close"' not in read(mia, reports.file(eve, ada, "abuse").case)
    done(mia, bob, "mute")
    done(mia, reports.file(eve, bob, "abuse").case, "close")
    assert "A moderator took action." in read(eve, "/")
    assert bob.sanctions.count() == 1


def test_a_case_shows_the_context_the_moment_and_both_records(mia, ada, bob, eve, running, finished):
    done(mia, reports.file(ada, eve, "name").case, "dismiss")
    done(mia, bob, "warn", reason="An earlier warning")
    talk.say(running, ada, "said before")
    line = talk.say(running, bob, "<b>turnip</b>")
    talk.say(running, ada, "said after")
    page = read(mia, reports.file(ada, bob, "abuse", "<i>rude</i>", match=running, line=line, step=9).case)
    assert page.index("said before") < page.index("&lt;b&gt;turnip") < page.index("said after")
    for shown in ("&lt;i&gt;rude", "step 9 of", "An earlier warning", "0 upheld, 1 dismissed", finished.id):
        assert shown in page


@pytest.mark.parametrize("chat", ["off", "phrases"])
def test_a_line_that_the_site_no_longer_shows_is_not_quoted_but_an_open_form_still_goes(eve, running, insult, chat):
    path = f"/matches/{running.id}/report/{insult.pk}/"
    assert insult.text in browser_of(eve).get(path).text
    configure(chat=chat)
    assert browser_of(eve).get(path).status_code == 404
    assert insult.text not in send(eve, path, reason="x").text
    send(eve, path)
    assert Report.objects.get().line == insult
