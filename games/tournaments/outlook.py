"""What comes next for one viewer of a tournament, and how their last match went."""

from datetime import datetime
from typing import Literal, NamedTuple, TypeAlias

from games.accounts.models import Player
from games.matches.models import Seat
from games.tournaments import director, entries, joining, standings
from games.tournaments.models import Entrant, Pairing, Tournament
from games.tournaments.refusals import Cause, Refused

Stage: TypeAlias = Literal[
    "outside", "removed", "over", "playing", "withdrawn", "all_played", "closing", "paused", "before_start", "pairing"
]


class Outcome(NamedTuple):
    """Of a decided pairing, from one side."""

    own: Entrant
    other: Entrant
    points: int | None
    their_points: int | None
    forfeit: Literal["", "resigned", "not_ready"]
    voided: bool


class Outlook(NamedTuple):
    stage: Stage
    entrant: Entrant | None = None
    refusal: Cause | None = None
    """Why they could not join, or come back, now."""
    asks_for_nickname: bool = False
    opponent: Seat | None = None
    last: Outcome | None = None
    place: int | None = None
    """Only once it is over. Until then the standings show it, and are fresher."""
    to_play: int | None = None
    """In a round robin."""
    back_by: datetime | None = None


def of(tournament: Tournament, player: Player | None) -> Outlook:
    entrant = tournament.entrants.filter(player=player).first() if player else None
    refusal = _refusal(tournament, player)
    if entrant is None:
        return Outlook("outside", refusal=refusal, asks_for_nickname=joining.asks_for_nickname(tournament, player))
    own = Pairing.of(entrant.pk)
    has_fixtures = tournament.rules.fixtures and tournament.state == Tournament.State.RUNNING
    to_play = own.filter(first_points=None).count() if has_fixtures else None
    stage = _stage(tournament, entrant, to_play)
    last = own.exclude(match=None).exclude(first_points=None).order_by("match__ended_at").last()
    return Outlook(
        stage,
        entrant,
        refusal,
        opponent=Seat.objects.filter(match=entrant.match_id).exclude(player=player).first(),
        last=outcome(last, entrant.pk) if last else None,
        place=standings.place_of(entrant) if tournament.state == Tournament.State.FINISHED else None,
        to_play=to_play,
        back_by=entrant.since + director.LONGEST_PAUSE if stage == "paused" and to_play else None,
    )


def outcome(pairing: Pairing, entrant_id: int) -> Outcome:
    """Of one that had a match."""
    assert pairing.match
    own, other = (pairing.first, pairing.second) if entrant_id == pairing.first_id else (pairing.second, pairing.first)
    resigned = pairing.forfeited and pairing.match.events.filter(type="left_before_deal").exists()
    forfeit: Literal["", "resigned", "not_ready"] = "resigned" if resigned else "not_ready" if pairing.forfeited else ""
    return Outcome(own, other, pairing.points_of(own.pk), pairing.points_of(other.pk), forfeit, pairing.match.voided)


def _stage(tournament: Tournament, entrant: Entrant, to_play: int | None) -> Stage:
    applies: dict[Stage, object] = {
        "playing": entrant.match_id,
        "removed": entrant.status == Entrant.Status.REMOVED,
        "over": tournament.is_over,
        "withdrawn": entrant.status == Entrant.Status.WITHDRAWN,
        "all_played": to_play == 0,
        "closing": tournament.closing,
        "paused": entrant.status == Entrant.Status.PAUSED,
        "before_start": tournament.state == Tournament.State.OPEN,
    }
    return next((stage for stage, holds in applies.items() if holds), "pairing")


def _refusal(tournament: Tournament, player: Player | None) -> Cause | None:
    try:
        entries.check(tournament, player)
    except Refused as refusal:
        return refusal.cause
    return None
