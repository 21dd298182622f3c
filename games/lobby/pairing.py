"""Quick pairing: the nearest rating first, and further afield the longer somebody has waited."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import combinations

from django.db import transaction
from django.utils import timezone

from games.accounts.models import Block, Player, lock_players
from games.configuration.models import SiteSettings
from games.engine.game import AnyGame
from games.lifecycle.start import start_match
from games.lobby import services
from games.lobby.models import Seeker
from games.matches import seating
from games.matches.models import Match
from games.push import pages, presence, right_of_way
from games.rules import GAMES

ROOM = "pairing"
# In rating points.
FIRST_REACH = 150
REACH_A_SECOND = 50
# A click this soon after a pairing is the same wish, from another tab or a double click.
SAME_WISH = timedelta(seconds=10)


def topic(player_id: int) -> str:
    return f"{ROOM}:{player_id}"


def present() -> set[int]:
    return {int(member) for member in presence.members(ROOM) if member != pages.VISITOR}


@transaction.atomic
def enter(player: Player, game: AnyGame, rating: int) -> None:
    """Raises CannotSit or Refused. A player has one place, whatever number of tabs or games they ask from."""
    lock_players(player.pk)
    seating.admit(player)
    services.check_cooldown(player)
    place = place_of(player)
    if place and place.match and timezone.now() - place.match.created_at < SAME_WISH:
        return
    if place and not place.match and place.game == game.name and player.pk in present():
        return
    Seeker(player=player, game=game.name, rating=rating).save()
    pages.nudge(topic(player.pk), "pairing")


@transaction.atomic
def leave(player: Player) -> None:
    """A pairing that came first stands."""
    lock_players(player.pk)
    if Seeker.objects.filter(player=player, match=None).delete()[0]:
        pages.nudge(topic(player.pk), "pairing")


def leave_for(match: Match) -> None:
    """Whoever has found a live match, in any way, is no longer looking for one."""
    if match.correspondence:
        return
    for player_id in Seeker.objects.filter(player__seats__match=match, match=None).values_list("player", flat=True):
        if Seeker.objects.filter(player=player_id, match=None).update(match=match):
            pages.nudge(topic(player_id), "pairing")


def forget(player: Player) -> None:
    Seeker.objects.filter(player=player).delete()


def place_of(player: Player) -> Seeker | None:
    """Still waiting, or with the unfinished match that the wait led to."""
    place = Seeker.objects.filter(player=player).select_related("match").first()
    return None if place and place.match and place.match.status == Match.Status.ENDED else place


@right_of_way.giving_way()
def pair_up(player_ids: Collection[int]) -> None:
    """Seat every two of these who suit each other. Any number of processes may do this at once."""
    if len(player_ids) < 2:
        return
    waiting = list(Seeker.objects.filter(player__in=player_ids, match=None).select_related("player").order_by("since"))
    # Their waiting page finds out why within seconds.
    if any(seeker.player.is_guest for seeker in waiting) and not SiteSettings.load().allows_guests:
        waiting = [seeker for seeker in waiting if not seeker.player.is_guest]
    blocks = Block.objects.filter(blocker__in=player_ids, blocked__in=player_ids).values_list("blocker", "blocked")
    apart = {frozenset(pair) for pair in blocks}
    for first, second in couples(waiting, apart, timezone.now()):
        try:
            _seat(first, second)
        except seating.CannotSit:
            # One of them has been suspended or reached a limit meanwhile, and must not hold up the other.
            for seeker in (first, second):
                if not seating.may_sit(seeker.player):
                    leave(seeker.player)


def couples(
    waiting: Sequence[Seeker], apart: Collection[frozenset[int]], now: datetime
) -> Iterator[tuple[Seeker, Seeker]]:
    """`waiting` is in order of arrival. The reach is that of whichever of the two has waited longer."""
    suited = [
        (first, second)
        for first, second in combinations(waiting, 2)
        if first.game == second.game
        and abs(first.rating - second.rating) <= FIRST_REACH + REACH_A_SECOND * first.waited(now)
        and frozenset((first.pk, second.pk)) not in apart
    ]
    taken: set[int] = set()
    for first, second in sorted(suited, key=lambda pair: abs(pair[0].rating - pair[1].rating)):
        if taken.isdisjoint((first.pk, second.pk)):
            taken |= {first.pk, second.pk}
            yield first, second


@transaction.atomic
def _seat(first: Seeker, second: Seeker) -> None:
    lock_players(first.pk, second.pk)
    if Seeker.objects.filter(pk__in=(first.pk, second.pk), game=first.game, match=None).count() == 2:
        start_match(GAMES[first.game], {}, first.player, second.player, rated=True)
