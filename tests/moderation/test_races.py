"""Requests that really run at once. They matter most with --postgres, where writers do not take turns."""

from functools import partial

import pytest

from games.accounts.models import Player
from games.moderation import decisions, reports
from games.moderation.models import Action, Case, Kind, Report, Sanction
from games.moderation.proposals import Proposal
from games.moderation.templatetags.moderation import admin_page
from tests.support.matches import make_player
from tests.support.moderation import done, form_for
from tests.support.pages import browser_of
from tests.support.races import together

pytestmark = pytest.mark.django_db(transaction=True)


def click(moderator, row, do):
    return partial(browser_of(moderator).post, admin_page(row), form_for(moderator, row, do))


def test_of_two_moderators_one_resolves_the_case(mia, noor, ada, bob):
    for turn in range(1, 4):
        case = reports.file(ada, bob, "abuse").case
        answers = together(click(mia, case, "warn"), click(noor, case, "dismiss"))
        assert sorted(answer.status_code for answer in answers) == [302, 400]
        assert Action.objects.count() == turn
        case.refresh_from_db()
        assert (case.outcome, case.actions.get().kind) in {("upheld", "warn"), ("dismissed", "dismiss")}


def test_closing_alone_decides_it_when_there_is_no_player_to_hold(mia, noor, ada):
    case = reports.file(ada, None, "name").case

    def dismiss(moderator):
        try:
            return len(decisions.decide(moderator, [Proposal(Kind.DISMISS)], "Harmless", case=case))
        except decisions.Refused as refusal:
            return str(refusal)

    assert set(together(partial(dismiss, mia), partial(dismiss, noor))) == {1, decisions.ALREADY_CLOSED}


@pytest.mark.parametrize("page", ["case", "bob", "finished"])
def test_both_halves_of_a_double_click_succeed(request, mia, page):
    row = request.getfixturevalue(page)
    do = f"void:{row.pk}" if page == "finished" else "warn"
    assert [answer.status_code for answer in together(click(mia, row, do), click(mia, row, do))] == [302, 302]
    assert Action.objects.count() == 1


def test_two_administrators_cannot_both_suspend_the_other(boss):
    other = make_player("other", is_staff=True, is_superuser=True)
    together(click(boss, other, "suspend"), click(other, boss, "suspend"))
    assert Player.objects.filter(suspended_until=None).count() == 1


def test_two_first_reports_share_a_case(ada, eve, bob):
    together(*(partial(reports.file, reporter, bob, "name") for reporter in (ada, eve)))
    assert (Case.objects.count(), Report.objects.count()) == (1, 2)


def test_two_lifts_leave_nothing_in_force(mia, noor, bob):
    done(mia, bob, "mute")
    done(mia, bob, "mute", mute="good")
    lifts = [[Proposal(Kind.LIFT, one.player, sanction=one)] for one in Sanction.objects.all()]
    together(partial(decisions.decide, mia, lifts[0], "Sorry"), partial(decisions.decide, noor, lifts[1], "Sorry"))
    bob.refresh_from_db()
    assert bob.muted_until is None
