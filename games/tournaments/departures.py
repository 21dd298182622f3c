"""What becomes of somebody's tournaments when they are suspended or delete their account."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from games.accounts.models import Player
from games.tournaments import recurring, services
from games.tournaments.models import Entrant, Tournament


def unfinished_of(player: Player) -> QuerySet[Tournament]:
    """Those that they organise or have entered."""
    entered = Exists(Entrant.objects.filter(tournament=OuterRef("pk"), player=player))
    return Tournament.objects.filter(Q(organiser=player) | Q(entered), state__in=Tournament.UNFINISHED)


def lock_tournaments(player: Player) -> None:
    """Before the player is locked, since that is the order in which joining and pairing take both."""
    list(unfinished_of(player).select_for_update(no_key=True).order_by("pk").values_list("pk"))


def stand_down(organiser: Player) -> None:
    """Those that have not started are cancelled, and none recurs. Those that are running play out."""
    for tournament in organiser.organised.filter(state=Tournament.State.OPEN).order_by("pk"):
        if tournament.repeats:
            recurring.end_series(tournament)
        services.end(tournament)
