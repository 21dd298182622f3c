"""Writing points. They stand or fall with the result that earns them."""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from games.engine import clocks
from games.engine.events import ABANDONED, Aborted
from games.engine.state import fold
from games.matches import log
from games.matches.models import Match
from games.ratings.results import UNDECIDED
from games.tournaments import notifications, points
from games.tournaments.models import Entrant, Pairing, Tournament

# For a person to see the result, and to pause if they like.
REST = timedelta(seconds=6)


def score(match: Match) -> None:
    """In the transaction that ends a tournament's match. Both entrants are free again, or paused if they forfeited."""
    pairing = Pairing.objects.get(match=match)
    absent = _forfeiting(match)
    pairing.forfeited = bool(absent)
    _award(pairing, _earned(match, absent))
    for entrant in _recount(pairing.first_id, pairing.second_id, ended=match.id):
        seat = int(entrant.pk == pairing.second_id)
        if seat in absent and entrant.status == Entrant.Status.ACTIVE:
            entrant.status = Entrant.Status.PAUSED
        rests = match.has_replay and not match.seats.all()[seat].is_bot
        entrant.match, entrant.since = None, timezone.now() + (REST if rests else timedelta())
        entrant.save(update_fields=["status", "match", "since"])


def rescore(match: Match) -> None:
    """In the transaction that voids a match or restores it."""
    if pairing := Pairing.objects.filter(match=match).first():
        _award(pairing, _earned(match, _forfeiting(match)))
        _recount(pairing.first_id, pairing.second_id)


def forfeit_fixtures(tournament: Tournament) -> None:
    """Whoever has left loses the matches that they had still to play. The caller has locked the tournament."""
    gone = set(tournament.entrants.exclude(status__in=Entrant.TAKING_PART).values_list("pk", flat=True))
    lost = list(tournament.pairings.filter(Q(first__in=gone) | Q(second__in=gone), match=None, first_points=None))
    for pairing in lost:
        staying = [seat for seat, one in enumerate((pairing.first_id, pairing.second_id)) if one not in gone]
        pairing.forfeited = True
        _award(pairing, points.award(staying[0] if staying else None))
    _recount(*(one for pairing in lost for one in (pairing.first_id, pairing.second_id)))


def _earned(match: Match, absent: Sequence[int]) -> tuple[int, int]:
    if match.voided:
        return points.award(None)
    if len(absent) == 1:
        return points.award(1 - absent[0])
    return points.award(match.winner, drawn=match.reason not in UNDECIDED)


def _forfeiting(match: Match) -> Sequence[int]:
    """The seats that resigned before the deal, or were not ready in time."""
    if match.reason != ABANDONED.reason:
        return ()
    *before, ended = log.read(match.id, match.rulebook)
    if resigned := [event.seat for _, _, event in before if isinstance(event, Aborted)]:
        return resigned
    state = fold(match.blank_state(), before)
    clock = clocks.next_clock(state)
    return clock.seats if state.board is None and clock and clock.at <= ended.at else ()


def _award(pairing: Pairing, awards: tuple[int, int]) -> None:
    pairing.first_points, pairing.second_points = awards
    pairing.save(update_fields=["first_points", "second_points", "forfeited"])


def _recount(*entrant_ids: int, ended: str = "") -> list[Entrant]:
    """Locked first, so that two results for one entrant each see the other."""
    entrants = list(Entrant.objects.filter(pk__in=entrant_ids).select_for_update(no_key=True).order_by("pk"))
    for entrant in entrants:
        got = (pairing.points_of(entrant.pk) for pairing in Pairing.of(entrant.pk))
        entrant.points, entrant.wins, entrant.played = points.total(one for one in got if one is not None)
        entrant.save(update_fields=["points", "wins", "played"])
    notifications.tell_players(*(entrant.player_id for entrant in entrants), ended=ended)
    return entrants
