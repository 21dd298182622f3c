"""The one way in which a moderator acts: checked, carried out, logged and told, all or nothing."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction

from games.accounts.models import Player
from games.moderation import effects, roles
from games.moderation.models import Action, Case, Kind, Sanction, hold
from games.moderation.steps import Step
from games.push import pages
from games.push.sockets import player_topic

SANCTIONS = (Kind.WARN, Kind.HIDE, Kind.MUTE, Kind.SUSPEND, Kind.RENAME, Kind.STOP, Kind.VOID, Kind.TAKE_DOWN)

ALREADY_CLOSED = "Another moderator has just closed this case. Nothing of yours was done."
OVERTAKEN = "Something has changed since you opened this page, so nothing was done. Look again before you decide."


class Refused(Exception):
    """Holds a sentence for the moderator."""


def edition(player: Player | None, case: Case | None = None) -> int:
    """Grows with everything that a moderator should have read before deciding."""
    known = player.actions_received.count() if player else 0
    return known + (case.reports.count() + case.signals.count() if case else 0)


@transaction.atomic
def decide(
    moderator: Player,
    steps: Sequence[Step],
    reason: str,
    until: datetime | None = None,
    case: Case | None = None,
    seen: int | None = None,
) -> list[Action]:
    """Closes the case, if there is one. `seen` is the edition that the moderator read. Raises Refused."""
    subject = case.player if case else steps[-1].player
    hold(subject.pk if subject else None, *(player.pk for step in steps for player in step.touched))
    if case:
        _close(moderator, case, steps)
    if seen is not None and seen != edition(subject, case):
        raise Refused(OVERTAKEN)
    return [_take(moderator, step, reason, until, case) for step in steps]


def tell(player_id: int) -> None:
    pages.nudge(player_topic(player_id), "moderation")


def _close(moderator: Player, case: Case, steps: Sequence[Step]) -> None:
    if roles.is_party(moderator, case):
        raise Refused(roles.PART_OF_IT)
    outcome = Case.Outcome.DISMISSED if steps[-1].kind == Kind.DISMISS else Case.Outcome.UPHELD
    if not Case.objects.filter(pk=case.pk, outcome="").update(outcome=outcome):
        raise Refused(ALREADY_CLOSED)
    for reporter_id in filter(None, set(case.reports.values_list("reporter", flat=True))):
        tell(reporter_id)


def _take(moderator: Player, step: Step, reason: str, until: datetime | None, case: Case | None) -> Action:
    if step.player:
        step.player.refresh_from_db()
        if step.player.kind == Player.Kind.DELETED and step.kind in effects.NEED_AN_ACCOUNT:
            raise Refused(OVERTAKEN)
    if objection := roles.objection(moderator, step):
        raise Refused(objection)
    action = Action.objects.create(
        moderator=moderator,
        kind=step.kind,
        reason=reason,
        player=step.player,
        case=case,
        match=step.match,
        line=step.line,
        until=until if step.kind in (Kind.MUTE, Kind.SUSPEND) else None,
        old_name=step.player.username if step.player and step.kind == Kind.RENAME else "",
        reviews=step.sanction.action if step.sanction else None,
    )
    for player in step.touched:
        if step.kind in SANCTIONS:
            Sanction.objects.create(action=action, player=player)
        if step.kind in SANCTIONS or step.sanction:
            tell(player.pk)
    if not effects.carry_out(step, action):
        raise Refused(OVERTAKEN)
    return action
