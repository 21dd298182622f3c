"""Looks at each finished match, and puts what stands out into the queue. It never sanctions anybody."""

from datetime import timedelta
from typing import Any

from django.db.models import Max
from django.utils import timezone

from games.accounts.models import Player, lock_players
from games.lobby import aborts
from games.matches import log
from games.matches.models import Match
from games.moderation import patterns
from games.moderation.models import Case, Sample, Signal

NEW_FOR = timedelta(weeks=1)
# An account that was made earlier and kept for the purpose is new until it has played so many others.
SETTLED_AFTER = 3


def take_samples(match: Match) -> list[Sample]:
    """One for each person who played, not yet saved. It folds the whole log, so it must hold no lock."""
    game, seats = match.rulebook, list(match.seats.select_related("player"))
    measured = patterns.measure(game, game.options(match.options), log.read(match.id, game))
    samples = []
    for seat, other, sample in zip(seats, reversed(seats), measured, strict=True):
        if seat.player and not seat.is_bot:
            sample.match, sample.player = match, seat.player
            if match.rated and other.player:
                sample.rated_against, sample.against_newcomer = other.player, _is_new(other.player, seat.player.pk)
            samples.append(sample)
    return samples


def keep_samples(samples: list[Sample]) -> None:
    """In a transaction. Another process may be keeping a sample of the same player, and one must see the other's."""
    lock_players(*(sample.player_id for sample in samples))
    for sample in Sample.objects.bulk_create(samples):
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


def _is_new(player: Player, opponent_id: int) -> bool:
    if player.date_joined > timezone.now() - NEW_FOR:
        return True
    return player.results.exclude(opponent=opponent_id)[:SETTLED_AFTER].count() < SETTLED_AFTER


def _findings(player_id: int) -> dict[str, patterns.Finding]:
    latest = list(Sample.objects.filter(player=player_id).order_by("-id")[: patterns.WINDOW])
    used = dict(Signal.objects.filter(case__player=player_id).values_list("kind").annotate(Max("last_sample")))
    return {
        kind: finding
        for kind, look_for in patterns.PATTERNS.items()
        if (finding := look_for([sample for sample in latest if sample.pk > used.get(kind, 0)]))
    }


def _raise_signals(newest: Sample) -> None:
    for kind, finding in _findings(newest.player_id).items():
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
