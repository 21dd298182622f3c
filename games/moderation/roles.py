"""Who may do what. An administrator is a superuser; a moderator is staff in the Moderators group."""

from typing import Any

from django.apps import apps as installed
from django.contrib.auth.management import create_permissions
from django.db.models import Q

from games.accounts.models import Player
from games.api import owners
from games.moderation.models import Case, Kind, Signal
from games.moderation.proposals import Proposal
from games.tournaments.models import Entrant

GROUP = "Moderators"
MAY_ACT = "moderation.add_action"
# A change here reaches existing sites with the next migration, so it needs one, even an empty one.
PERMISSIONS = {
    "accounts": ["view_player"],
    "chat": ["view_line"],
    "matches": ["view_match"],
    "moderation": ["view_case", "view_sanction", "view_action", "add_action"],
    "tournaments": ["view_tournament"],
}
FOR_ADMINISTRATORS = (Kind.APPOINT, Kind.RETIRE, Kind.RESET_LINK)
# These close a case and do nothing to its player.
CLOSINGS = (Kind.DISMISS, Kind.CLOSE)

PART_OF_IT = "You are part of this case, so another moderator must judge it."


def set_up_group(using: str, apps: Any = installed, **_: Any) -> None:
    """After every migration the group has these permissions and no others."""
    try:
        groups, permissions = (apps.get_model("auth", name).objects.using(using) for name in ("Group", "Permission"))
    except LookupError:
        return
    wanted = Q()
    for label, codenames in PERMISSIONS.items():
        # Django makes each app's permissions in turn, and has not yet come to the other apps.
        create_permissions(installed.get_app_config(label), verbosity=0, using=using, apps=apps)
        wanted |= Q(content_type__app_label=label, codename__in=codenames)
    groups.get_or_create(name=GROUP)[0].permissions.set(permissions.filter(wanted))


def is_party(moderator: Player, case: Case) -> bool:
    """An administrator steps back only from a case about themselves or their bot: a small site may have nobody else."""
    own = owners.answered_for_by(moderator)
    if case.player_id in own or moderator.is_superuser:
        return case.player_id in own
    entered = Entrant.objects.filter(player__in=own).values("tournament")
    reported = Q(reporter=moderator) | Q(match__seats__player__in=own)
    reported |= Q(tournament__organiser__in=own) | Q(tournament__in=entered)
    fed = Q(beneficiary=moderator) | Q(kind=Signal.Kind.FED, matches__seats__player=moderator)
    return case.reports.filter(reported).exists() or case.signals.filter(fed).exists()


def objection(moderator: Player, proposal: Proposal) -> str | None:
    """Why this person may not carry this out."""
    if moderator.is_suspended or not moderator.has_perm(MAY_ACT):
        return "Only moderators can act here."
    touched = proposal.touched
    if moderator in touched:
        return "This concerns you, so somebody else must decide."
    own = owners.answered_for_by(moderator)
    if any(player.pk in own for player in touched):
        return "This concerns a bot of yours, so somebody else must decide."
    if moderator.is_superuser:
        return None
    if proposal.kind in FOR_ADMINISTRATORS:
        return "Only an administrator can do that."
    if proposal.kind not in CLOSINGS and any(player.is_staff or player.is_superuser for player in touched):
        if proposal.changes_a_result:
            return "Staff played in the match, so only an administrator can change its result."
        return "Only an administrator can act against staff."
    earlier = proposal.sanction.action if proposal.sanction else None
    if earlier and proposal.kind == Kind.REFUSE and earlier.moderator_id == moderator.pk:
        return "You gave this sanction. You may lift it, but only somebody else can refuse the appeal."
    match = earlier.match if earlier else proposal.match
    if match and match.seats.filter(player=moderator).exists():
        return "You played in this match, so another moderator must decide."
    if match and match.seats.filter(player__in=own).exists():
        return "A bot of yours played in this match, so another moderator must decide."
    tournament_id = earlier.tournament_id if earlier else proposal.tournament and proposal.tournament.pk
    if match and proposal.changes_a_result:
        # It moves places in the standings.
        tournament_id = match.tournament
    if tournament_id and Entrant.objects.filter(tournament=tournament_id, player=moderator).exists():
        return "You entered this tournament, so another moderator must decide."
    if tournament_id and Entrant.objects.filter(tournament=tournament_id, player__in=own).exists():
        return "A bot of yours entered this tournament, so another moderator must decide."
    # Or a moderator could go round a case of their own by acting from another page.
    cases = [*Case.objects.filter(player__in=touched, outcome=""), *filter(None, [earlier.case if earlier else None])]
    return PART_OF_IT if any(is_party(moderator, case) for case in cases) else None
