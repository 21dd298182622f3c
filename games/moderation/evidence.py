"""What a moderator is shown. Until a match has ended, that is what a spectator sees and no more."""

import json
from collections import Counter
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet

from games.accounts.models import Player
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

LINES_AROUND = 6
RECENT = 8


class LogRow(NamedTuple):
    seq: int
    seconds: float
    words: list[Any]
    raw: str
    """Stands in where there are no words for the event."""


def readable_chat(viewer: Player) -> QuerySet[Line]:
    """A player in mid-match does not read its spectators' chat, whatever their rank."""
    playing = list(seating.sitting_at(viewer, Match.Status.OPEN, Match.Status.RUNNING).values_list("pk", flat=True))
    return Line.objects.exclude(by_spectator=True, match__in=playing).select_related("author")


def chat_around(viewer: Player, match_id: str, earlier: Q) -> list[Line]:
    lines = readable_chat(viewer).filter(match=match_id)
    before = list(lines.filter(earlier).order_by("-id")[: LINES_AROUND + 1])
    return [*reversed(before), *lines.exclude(earlier).order_by("id")[:LINES_AROUND]]


def moment(match: Match, step: int | None, *, with_log: bool = False) -> dict[str, Any]:
    """The board at that step or the nearest to it, and the event log if wanted."""
    terms, viewer = terms_of(match), _viewer(match)
    states = list(steps(terms.blank_state(), log.read(match.id, terms.game)))
    if not states:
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


def history(player: Player, viewer: Player) -> dict[str, Any]:
    return {
        "player": player,
        "sanctions": Sanction.objects.filter(player=player).on_record().in_full(),
        "cases": Counter(player.cases.exclude(player=viewer).values_list("outcome", flat=True)),
        "standings": player.standings.order_by("game"),
        "results": player.results.select_related("match", "opponent").order_by("-id")[:RECENT],
        "playing": seating.sitting_at(player, Match.Status.RUNNING)[:RECENT],
        "said": readable_chat(viewer).filter(author=player).order_by("-id")[:RECENT],
    }


def track_record(reporter: Player, apart_from: Case | None = None) -> Counter[str]:
    """How their reports turned out, by outcome. Those still open count as `open`."""
    others = Report.objects.filter(reporter=reporter).exclude(case=apart_from).order_by()
    return Counter({outcome or "open": n for outcome, n in others.values_list("outcome").annotate(Count("id"))})


def _viewer(match: Match) -> Viewer:
    return "all" if match.status == Match.Status.ENDED else None
