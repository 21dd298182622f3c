"""Who is no member of a private site, and which tournaments they have been let into."""

from dataclasses import dataclass

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest

from games.accounts.models import Player
from games.matches.models import Match
from games.tournaments.models import Entrant, Tournament


@dataclass(frozen=True)
class Outsider:
    """A stranger, a tournament's guest, or a member who is suspended."""

    tournaments: tuple[str, ...] = ()
    """The latest first."""
    is_suspended: bool = False

    def may_type_a_code(self) -> bool:
        return Tournament.open_to_strangers().exists()

    def may_see(self, tournament_or_match_id: str) -> bool:
        matches = Match.objects.filter(pk=tournament_or_match_id, tournament__in=self.tournaments)
        return tournament_or_match_id in self.tournaments or matches.exists()


def outsider(user: Player | AnonymousUser | None) -> Outsider | None:
    """None for a member, and for everybody on a public site."""
    if not settings.PRIVATE:
        return None
    if not isinstance(user, Player):
        return Outsider()
    if user.is_suspended:
        return Outsider(is_suspended=True)
    if not user.is_guest:
        return None
    entries = user.entries.filter(tournament__admits_guests=True).exclude(status=Entrant.Status.REMOVED)
    return Outsider(tuple(entries.order_by("-pk").values_list("tournament", flat=True)))


def context_processor(request: HttpRequest) -> dict[str, Outsider | None]:
    return {"outsider": outsider(request.user)} if settings.PRIVATE else {}
