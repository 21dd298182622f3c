"""The one way in which a moderator acts: checked, carried out, logged and told, all or nothing."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from games.accounts.models import Player, lock_players
from games.api import owners
from games.matches.models import Match
from games.moderation import effects, mentions, roles, tournament_effects
from games.moderation.models import Action, Case, Kind, Report, Sanction
from games.moderation.proposals import Proposal
from games.push import pages
from games.push.consumers import player_topic

SANCTIONS = (
    *(Kind.WARN, Kind.HIDE, Kind.MUTE, Kind.SUSPEND, Kind.RENAME, Kind.STOP, Kind.VOID, Kind.TAKE_DOWN),
    *(Kind.RENAME_TOURNAMENT, Kind.STOP_TOURNAMENT, Kind.TAKE_DOWN_TOURNAMENT),
)
DOUBLE_CLICK = timedelta(minutes=1)

ALREADY_CLOSED = "This case has been closed since you opened it, so nothing more was done."
OVERTAKEN = "Something has changed since you opened this page, so nothing was done. Look again before you decide."


class Refused(Exception):
    """Holds a sentence for the moderator."""


def revision(player: Player | None, case: Case | None = None, match: Match | None = None) -> int:
    """Grows with everything that a moderator should have read before deciding on the page of one of these."""
    if match:
        return match.actions.count()
    known = player.actions_received.count() if player else 0
    return known + (case.reports.count() + case.signals.count() if case else 0)


@transaction.atomic
def decide(
    moderator: Player,
    proposals: Sequence[Proposal],
    reason: str,
    until: datetime | None = None,
    case: Case | None = None,
    seen: int | None = None,
    match: Match | None = None,
    form_digest: str = "",
) -> list[Action]:
    """Closes the case, if there is one. `seen` is the revision that the moderator read. Raises Refused."""
    subject = case.player if case else proposals[-1].player
    tournament_effects.lock(proposals)
    touched = [player for proposal in proposals for player in proposal.touched]
    lock_players(
        moderator.pk,
        subject.pk if subject else None,
        # With a bot's owner, who might be making another, and with an owner's bots.
        *(pk for player in touched for pk in (owners.answerable_id(player), *owners.answered_for_by(player))),
    )
    # Read under the lock, or two administrators could suspend each other at once and leave the site with none.
    moderator = Player.objects.get(pk=moderator.pk)
    if case:
        _close(moderator, case, proposals)
    if seen is not None and seen != revision(subject, case, match):
        raise Refused(OVERTAKEN)
    reason, actions = mentions.to_keys(reason), []
    for proposal in proposals:
        _check(moderator, proposal)
        action = Action.objects.create(
            moderator=moderator,
            kind=proposal.kind,
            reason=reason,
            player=proposal.player,
            case=case,
            match=proposal.match,
            line=proposal.line,
            tournament=proposal.tournament,
            tournament_name=proposal.tournament.name if proposal.tournament else "",
            new_name=proposal.new_name,
            until=until if proposal.kind in (Kind.MUTE, Kind.SUSPEND) else None,
            reviews=proposal.sanction.action if proposal.sanction else None,
            form_digest=form_digest,
        )
        _carry_out(proposal, action)
        actions.append(action)
    return actions


def made_with(moderator: Player, form_digest: str) -> list[Action]:
    """What this form did when it was first sent. An old form makes no password link that the log would not show."""
    stale = Q(kind=Kind.RESET_LINK, created_at__lt=timezone.now() - DOUBLE_CLICK)
    return list(moderator.actions_taken.filter(form_digest=form_digest).exclude(stale).order_by("id"))


def tell(player_id: int) -> None:
    pages.nudge(player_topic(player_id), "moderation")


def _close(moderator: Player, case: Case, proposals: Sequence[Proposal]) -> None:
    if roles.is_party(moderator, case):
        raise Refused(roles.PART_OF_IT)
    verdict = Case.Outcome.DISMISSED if proposals[-1].kind == Kind.DISMISS else Case.Outcome.UPHELD
    outcome = Case.Outcome.UPHELD if case.reports.filter(outcome=Case.Outcome.UPHELD).exists() else verdict
    if not Case.objects.filter(pk=case.pk, outcome="").update(outcome=outcome):
        raise Refused(ALREADY_CLOSED)
    _answer(case.reports.all(), verdict)


def _answer(reports: QuerySet[Report], outcome: Case.Outcome) -> None:
    waiting = reports.filter(outcome="")
    for reporter_id in filter(None, set(waiting.values_list("reporter", flat=True))):
        tell(reporter_id)
    waiting.update(outcome=outcome)


def _reports_met_by(proposal: Proposal, action: Action) -> QuerySet[Report]:
    """Whichever page a sanction comes from, those who asked for it are told that action was taken."""
    reports = Report.objects.filter(case__outcome="")
    if proposal.player:
        reports = reports.filter(case__player=proposal.player)
    if proposal.tournament:
        return reports.filter(tournament__in=action.tournaments_changed.all())
    return reports.filter(match=proposal.match) if proposal.match else reports


def _check(moderator: Player, proposal: Proposal) -> None:
    if proposal.tournament:
        proposal.tournament.refresh_from_db()
    if proposal.player:
        proposal.player.refresh_from_db()
        if proposal.player.kind == Player.Kind.DELETED and proposal.kind in effects.NEED_AN_ACCOUNT:
            raise Refused(OVERTAKEN)
    if objection := roles.objection(moderator, proposal):
        raise Refused(objection)


def _carry_out(proposal: Proposal, action: Action) -> None:
    for player in proposal.touched:
        if proposal.kind in SANCTIONS:
            Sanction.objects.create(action=action, player=player)
        if proposal.kind in SANCTIONS or proposal.sanction:
            tell(owners.answerable_id(player))
    if not effects.carry_out(proposal, action):
        raise Refused(OVERTAKEN)
    if proposal.kind in SANCTIONS:
        _answer(_reports_met_by(proposal, action), Case.Outcome.UPHELD)
