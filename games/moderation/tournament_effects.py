"""What a decision changes in tournaments, and in the copies that were made of them."""

from collections.abc import Sequence

from django.db.models import Q, QuerySet

from games.api import owners
from games.moderation.models import Action, Kind
from games.moderation.proposals import Proposal
from games.push import pages
from games.tournaments import departures, notifications, recurring, services
from games.tournaments.models import Entrant, Tournament


def lock(proposals: Sequence[Proposal]) -> None:
    """All that these may change, at once and before any player, as joining and pairing take them in that order."""
    wanted = Q()
    for proposal in proposals:
        if proposal.player and (proposal.tournament or (proposal.sanction and proposal.sanction.action.tournament_id)):
            wanted |= Q(pk__in=proposal.player.organised.values("pk"))
        if proposal.player and proposal.kind == Kind.SUSPEND:
            for one in (proposal.player, *owners.bots_of(proposal.player)):
                wanted |= Q(pk__in=departures.unfinished_of(one).values("pk"))
        if proposal.match and proposal.match.tournament:
            wanted |= Q(pk=proposal.match.tournament)
    if wanted:
        list(Tournament.objects.filter(wanted).select_for_update(no_key=True).order_by("pk").values_list("pk"))


def namesakes(tournament: Tournament) -> QuerySet[Tournament]:
    """Itself too. Any of them could be run again, so a name that goes must go from all."""
    return Tournament.objects.filter(organiser=tournament.organiser_id, name=tournament.name)


def carry_out(action: Action, tournament: Tournament) -> bool:
    """False if there was nothing left to do."""
    if action.kind == Kind.STOP_TOURNAMENT:
        action.tournaments_changed.add(tournament)
        return services.stop(tournament)
    if action.kind == Kind.RENAME_TOURNAMENT:
        action.tournaments_changed.set(namesakes(tournament))
        _change(action.tournaments_changed.all(), name=action.new_name)
        return action.new_name != tournament.name
    if tournament.taken_down:
        return False
    copies = Tournament.objects.filter(pk__in=recurring.later_copies(tournament), state__in=Tournament.UNFINISHED)
    going = [tournament, *copies]
    recurring.end_series(tournament)
    for one in going:
        services.stop(one)
    action.tournaments_changed.set(going)
    _change(action.tournaments_changed.all(), taken_down=True)
    return True


def lift(action: Action) -> None:
    """What was stopped stays so, and a series that was ended does not go on."""
    changed = action.tournaments_changed.all()
    if action.kind == Kind.TAKE_DOWN_TOURNAMENT:
        _change(changed, taken_down=False)
    elif action.kind == Kind.RENAME_TOURNAMENT:
        last = changed.exclude(again__in=changed)
        made_since = [copy for one in last for copy in recurring.later_copies(one)]
        named = Tournament.objects.filter(Q(pk__in=changed) | Q(pk__in=made_since), name=action.new_name)
        _change(named, name=action.tournament_name)


def _change(tournaments: QuerySet[Tournament], **fields: object) -> None:
    changed = list(tournaments)
    tournaments.update(**fields)
    for tournament in changed:
        notifications.tell_everybody(tournament)
    for player_id in Entrant.objects.filter(tournament__in=changed).values_list("player", flat=True).distinct():
        pages.nudge(f"profile:{player_id}", "standings")
