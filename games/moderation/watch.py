"""Looks at each finished match, and puts what stands out into the queue. It never sanctions anybody."""

from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import Max
from django.utils import timezone

from games.accounts.models import Player, lock_players
from games.lobby import aborts
from games.matches import log
from games.matches.models import Match
from games.moderation import patterns
from games.moderation.models import Case, Sample, Signal
from games.tournaments.models import Tournament

NEW_FOR = timedelta(weeks=1)
# An account that was made earlier and kept for the purpose is new until it has played so many others.
SETTLED_AFTER = 3
# A tournament with fewer players, set up by a new account, may be one person's.
A_CROWD = 8


class Taken(NamedTuple):
    sample: Sample
    stands_out: bool
    """Together with the player's earlier samples, up to `previous_id`."""
    previous_id: int


def take_samples(match: Match) -> list[Taken]:
    """One for each person who played, not yet saved. This is the slow part, and holds no lock."""
    game, seats = match.rulebook, list(match.seats.select_related("player"))
    measured = patterns.measure(game, game.options(match.options), log.read(match.id, game))
    taken = []
    for seat, other, sample in zip(seats, reversed(seats), measured, strict=True):
        if seat.player and not seat.is_bot:
            sample.match, sample.player = match, seat.player
            if match.rated and other.player and _could_choose(match, seat.player, other.player):
                sample.rated_against, sample.against_newcomer = other.player, _is_new(other.player, seat.player.pk)
            earlier = _latest(seat.player.pk)
            taken.append(Taken(sample, bool(_findings([sample, *earlier])), earlier[0].pk if earlier else 0))
    return taken


def keep_samples(taken: list[Taken]) -> None:
    """In a transaction."""
    lock_players(*(each.sample.player_id for each in taken))
    for sample, stands_out, previous_id in taken:
        # Another process may have followed up another of this player's matches meanwhile.
        overtaken = Sample.objects.filter(player=sample.player_id, pk__gt=previous_id).exists()
        sample.save()
        if stands_out or overtaken:
            _raise_signals(sample)
        if sample.against_newcomer and sample.was_handed:
            _look_for_feeders(sample.player_id)


def look_for_aborting(match: Match) -> None:
    """In a transaction."""
    player_ids = list(filter(None, match.seats.filter(aborted=True).values_list("player", flat=True)))
    lock_players(*player_ids)
    for player_id in player_ids:
        judged = Signal.objects.filter(case__player=player_id, kind=Signal.Kind.ABORTING).exclude(case__outcome="")
        aborted = {each.pk for each in aborts.recent(player_id)} - set(judged.values_list("matches", flat=True))
        if len(aborted) >= aborts.LIMIT:
            figures = {"count": len(aborted), "of": aborts.WINDOW}
            _keep_current(player_id, Signal.Kind.ABORTING, sorted(aborted), figures=figures)


def _could_choose(match: Match, player: Player, opponent: Player) -> bool:
    """Whom a tournament pairs, and how often, says nothing about them, unless it may have been set up for that."""
    if not match.tournament:
        return True
    tournament = Tournament.objects.select_related("organiser").get(pk=match.tournament)
    organiser = tournament.organiser
    if organiser.is_staff:
        return False
    return organiser in (player, opponent) or (_is_new(organiser, player.pk) and tournament.entrants.count() < A_CROWD)


def _is_new(player: Player, opponent_id: int) -> bool:
    if player.date_joined > timezone.now() - NEW_FOR:
        return True
    own_deals = player.results.filter(match__origin__isnull=True)
    return own_deals.exclude(opponent=opponent_id)[:SETTLED_AFTER].count() < SETTLED_AFTER


def _latest(player_id: int) -> list[Sample]:
    return list(Sample.objects.filter(player=player_id).order_by("-id")[: patterns.WINDOW])


def _findings(samples: list[Sample]) -> dict[str, patterns.Finding]:
    """Given one player's, newest first. The newest need not have been saved."""
    newest, *earlier = samples[: patterns.WINDOW]
    used = dict(Signal.objects.filter(case__player=newest.player_id).values_list("kind").annotate(Max("last_sample")))
    return {
        kind: finding
        for kind, look_for in patterns.PATTERNS.items()
        if (finding := look_for([newest, *(sample for sample in earlier if sample.pk > used.get(kind, 0))]))
    }


def _raise_signals(newest: Sample) -> None:
    for kind, finding in _findings(_latest(newest.player_id)).items():
        case = Case.open_for(newest.player_id)
        if not case.signals.filter(kind=kind, beneficiary=finding.beneficiary_id).exists():
            signal = case.signals.create(
                kind=kind, figures=finding.figures, beneficiary_id=finding.beneficiary_id, last_sample=newest
            )
            signal.matches.set(Match.objects.filter(pk__in=[sample.match_id for sample in finding.samples]))


def _look_for_feeders(player_id: int) -> None:
    """Among matches against newcomers only, so that other matches in between hide nothing."""
    judged = Signal.objects.filter(case__player=player_id, kind=Signal.Kind.FED).exclude(case__outcome="")
    since = judged.aggregate(last=Max("last_sample"))["last"] or 0
    met = Sample.objects.filter(player=player_id, against_newcomer=True, pk__gt=since)
    if finding := patterns.fed_by_newcomers(list(met.order_by("-id")[: patterns.WINDOW])):
        matches = [sample.match_id for sample in finding.samples]
        _keep_current(player_id, Signal.Kind.FED, matches, figures=finding.figures, last_sample=finding.samples[0])


def _keep_current(player_id: int, kind: Signal.Kind, match_ids: list[str], **fields: Any) -> None:
    """While its case is open the signal takes in new matches, so that one decision can deal with them all."""
    signal, _ = Case.open_for(player_id).signals.update_or_create(kind=kind, defaults=fields)
    signal.matches.add(*Match.objects.filter(pk__in=match_ids))
