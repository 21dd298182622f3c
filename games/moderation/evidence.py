"""What a moderator is shown. Until a match has ended, that is what a spectator sees and no more."""

import json
from collections import Counter
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet

from games.accounts.models import Player
from games.api import owners
from games.boards import render
from games.chat.models import Line
from games.engine import codec
from games.engine.cards import Viewer
from games.engine.scene import scene
from games.engine.state import steps
from games.matches import log, seating
from games.matches.models import Match
from games.matches.terms import terms_of
from games.moderation.models import Case, Report, Sanction
from games.ratings.profiles import not_private

LINES_AROUND = 6
RECENT = 8


class LogRow(NamedTuple):
    seq: int
    seconds: float
    words: list[Any]
    raw: str
    """Stands in where there are no words for the event."""


class Outcomes(NamedTuple):
    upheld: int
    dismissed: int
    open: int


class ReportEvidence(NamedTuple):
    report: Report
    chat: list[Line]
    other_reports: Outcomes | None


class OwnedBot(NamedTuple):
    bot: Player
    sanctions: int
    open_case: Case | None


def readable_cases(viewer: Player) -> QuerySet[Case]:
    """Nobody learns who has reported them or their bot, or that anybody has."""
    return Case.objects.exclude(player__in=owners.answered_for_by(viewer))


def readable_chat(viewer: Player) -> QuerySet[Line]:
    """A player in mid-match does not read its spectators' chat, whatever their rank."""
    playing = list(seating.sitting_at(viewer, Match.Status.OPEN, Match.Status.RUNNING).values_list("pk", flat=True))
    return Line.objects.exclude(by_spectator=True, match__in=playing).select_related("author")


def chat_around(viewer: Player, match_id: str, earlier: Q) -> list[Line]:
    lines = readable_chat(viewer).filter(match=match_id)
    before = list(lines.filter(earlier).order_by("-id")[: LINES_AROUND + 1])
    return [*reversed(before), *lines.exclude(earlier).order_by("id")[:LINES_AROUND]]


def board_context(match: Match, step: int | None, *, with_log: bool = False) -> dict[str, Any]:
    """The board at that step or the nearest to it, and the event log if wanted."""
    terms, viewer = terms_of(match), _viewer(match)
    states = list(steps(terms.blank_state(), log.read(match.id, terms.game)))
    if not states or match.is_private:
        return {"match": match}
    step = len(states) if step is None else min(max(step, 1), len(states))
    rows = []
    for (seq, at, event), state in states if with_log else [states[step - 1]]:
        seen = scene(state, viewer)
        if viewer == "all" or terms.game.visibility.redact(event, viewer):
            raw = json.dumps(codec.event_to_dict(event), ensure_ascii=False) if viewer == "all" else event.type
            rows.append(LogRow(seq, at / 1000, render.cues(seen, [event], terms.names), raw))
    seen = scene(states[step - 1][1], viewer)
    return render.board_context(seen, seen.regions()) | {
        "match": match,
        "names": terms.names,
        "step": step,
        "last_step": len(states),
        "dealt": seen.view is not None,
        "event_log": rows,
    }


def player_context(player: Player, viewer: Player) -> dict[str, Any]:
    return {
        "player": player,
        "sanctions": Sanction.objects.filter(player=player).on_record().in_full(),
        "cases": _outcomes(readable_cases(viewer).filter(player=player)),
        "owner": owners.owner_of(player),
        "bots": _bots(player, viewer),
        "standings": player.standings.order_by("game"),
        "results": player.results.filter(not_private())
        .select_related("match", "opponent")
        .prefetch_related("match__seats")
        .order_by("-id")[:RECENT],
        "playing": seating.sitting_at(player, Match.Status.RUNNING)[:RECENT],
        "said": readable_chat(viewer).filter(author=player).order_by("-id")[:RECENT],
    }


def report_outcomes(reporter: Player, apart_from: Case | None = None) -> Outcomes:
    return _outcomes(Report.objects.filter(reporter=reporter).exclude(case=apart_from))


def around_report(viewer: Player, report: Report) -> ReportEvidence:
    earlier = Q(pk__lte=report.line_id) if report.line_id else Q(created_at__lte=report.created_at)
    chat = chat_around(viewer, report.match_id, earlier) if report.match_id else []
    return ReportEvidence(report, chat, report_outcomes(report.reporter, report.case) if report.reporter else None)


def _bots(owner: Player, viewer: Player) -> list[OwnedBot]:
    """Deleted ones too, if they have a record or a case."""
    bots = list(owners.bots_ever_of(owner))
    on_record = Counter(Sanction.objects.filter(player__in=bots).on_record().values_list("player", flat=True))
    cases = {case.player_id: case for case in readable_cases(viewer).filter(player__in=bots, outcome="")}
    rows = (OwnedBot(bot, on_record[bot.pk], cases.get(bot.pk)) for bot in bots)
    return [row for row in rows if row.bot.is_bot or row.sanctions or row.open_case]


def _outcomes(rows: QuerySet[Report] | QuerySet[Case]) -> Outcomes:
    counts = dict(rows.order_by().values_list("outcome").annotate(Count("id")))
    return Outcomes(counts.get(Case.Outcome.UPHELD, 0), counts.get(Case.Outcome.DISMISSED, 0), counts.get("", 0))


def _viewer(match: Match) -> Viewer:
    return "all" if match.status == Match.Status.ENDED else None
