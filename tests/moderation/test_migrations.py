"""What the first release stored, through the migrations that move it."""

import pytest

from games.accounts.models import Player
from games.moderation.former_names import ever_named
from games.moderation.models import Action, Case, Report, Sanction
from tests.support.migrations import migrate
from tests.support.moderation import done, read

pytestmark = pytest.mark.django_db(transaction=True)

RELEASED = ("moderation", "0001_initial")


def test_names_reasons_and_outcomes_come_through(mia, ada, bob, eve):
    bob.lose_name()
    bob.former_names.all().delete()
    released = migrate(RELEASED)

    def add(model, **fields):
        return released.get_model("moderation", model).objects.create(**fields)

    def act(kind, player, **fields):
        return add("Action", moderator_id=mia.pk, kind=kind, player_id=player.pk, reason="[deleted] @ada", **fields)

    def report(player, outcome, name):
        case = add("Case", player_id=player.pk, outcome=outcome)
        return add("Report", case=case, reporter_id=ada.pk, reason="name", name=name).case

    try:
        act("dismiss", eve, case=report(eve, "dismissed", "Guest5"))
        met_elsewhere = report(eve, "dismissed", "eve")
        act("warn", eve)
        act("dismiss", eve, case=met_elsewhere)
        report(eve, "", "eve")
        renaming = act("rename", bob, case=report(bob, "upheld", "bob"), old_name="bob")
        add("Sanction", action=renaming, player_id=bob.pk)
    finally:
        migrate()

    outcomes = ["dismissed", "upheld", "", "upheld"]
    assert [report.outcome for report in Report.objects.all()] == outcomes
    assert [case.outcome for case in Case.objects.order_by("id")] == outcomes
    assert [action.reason_with_names for action in Action.objects.all()] == ["[deleted] @ada"] * 4
    assert (ever_named("BOB"), ever_named("guest5"), bob.former_names.count()) == ([bob], [eve], 1)
    assert "taken away the name <bdi>bob</bdi>" in read(bob, "/")
    done(mia, Sanction.objects.get(), "lift")
    assert Player.objects.get(pk=bob.pk).username == "bob"
