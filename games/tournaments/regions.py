"""The regions of a tournament's pages. They hold nothing of one viewer's, so a whole audience shares one rendering."""

from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from django.core.paginator import Paginator
from django.db.models import Count
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from games.rules import GAMES
from games.tournaments import results, standings
from games.tournaments.models import Entrant, Tournament
from games.tournaments.results import Mark
from games.tournaments.standings import Placing

TOPIC_PREFIX = "standings:"
# The largest round robin is one page.
A_PAGE = 32
RESULTS_A_ROW = 9
NAMES_A_STEP = 6
PROJECTED_ARRIVALS = 60
PROJECTED_MATCHES = 5


class Audience(NamedTuple):
    """Who is shown the same regions, which is also their topic."""

    tournament_id: str
    page: int
    """Of the standings, or 0 for the projector."""
    organising: bool

    @property
    def topic(self) -> str:
        return f"{TOPIC_PREFIX}{self.tournament_id}:{self.page}:{self.organising:d}"

    @classmethod
    def from_topic(cls, topic: str) -> "Audience":
        tournament_id, page, organising = topic.removeprefix(TOPIC_PREFIX).split(":")
        return cls(tournament_id, int(page), organising == "1")


class Snapshot:
    """A tournament at one moment. Nothing is read twice, however many audiences it is drawn for."""

    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        self._results: dict[int, list[Mark]] = {}

    @cached_property
    def standings(self) -> list[Placing]:
        return standings.of(self.tournament)

    def page_of(self, player_id: int | None) -> int | None:
        lines = (line for line, (_, entrant) in enumerate(self.standings) if entrant.player_id == player_id)
        return next((line // A_PAGE + 1 for line in lines), None)

    def regions(self, audience: Audience) -> dict[str, str]:
        """Each region's contents, by its id."""
        context = self._context | {"organising": audience.organising}
        if audience.page:
            context |= self._page(audience.page)
            folder, names = "regions", ["heading", "outcome", "standings", *["controls"] * audience.organising]
        else:
            context |= self._projected()
            folder, names = "projector", ["heading", "outcome", "standings", "controls", "matches"]
        return {f"{name}_region": _render(f"tournaments/{folder}/{name}.html", context) for name in names}

    def results_of(self, entrant: Entrant) -> list[tuple[Mark, str | None]]:
        """Each with the opponent's name, which is None for one who was removed."""
        self._read_results(entrant)
        return [(result, self._names.get(result.opponent_id)) for result in self._results[entrant.pk]]

    @cached_property
    def _context(self) -> dict[str, Any]:
        tournament = self.tournament
        taking_part = sum(entrant.status in Entrant.TAKING_PART for _, entrant in self.standings)
        again = Tournament.objects.filter(previous=tournament).first()
        return {
            "tournament": tournament,
            "game": GAMES[tournament.game],
            "entered": len(self.standings),
            "missing": max(tournament.rules.fewest - taking_part, 0),
            "podium": self._podium(),
            "again": again if again and not again.taken_down else None,
            "can_run_again": tournament.is_over and not again,
            "fixtures": tournament.pairings.aggregate(all=Count("*"), decided=Count("first_points"))
            if tournament.is_pairing and tournament.rules.fixtures
            else None,
        }

    def _podium(self) -> list[dict[str, Any]]:
        """A step for each of the first three places that anybody has. It takes a point to stand on one."""
        placed = (one for one in self.standings if one.place <= 3 and one.entrant.points)
        steps = {place: [one.entrant for one in tied] for place, tied in groupby(placed, lambda one: one.place)}
        return [
            {"place": place, "entrants": tied[:NAMES_A_STEP], "more": len(tied[NAMES_A_STEP:])}
            for place, tied in steps.items()
        ]

    def _page(self, number: int) -> dict[str, Any]:
        page = Paginator(self.standings, A_PAGE).get_page(number)
        entrants = [entrant for _, entrant in page]
        self._read_results(*entrants)
        columns = self._columns(entrants) if self.tournament.rules.fixtures else []
        rows = []
        for place, entrant in page:
            got = self._results[entrant.pk]
            against = {result.opponent_id: result for result in got}
            rows.append(
                {
                    "place": place,
                    "entrant": entrant,
                    "latest": SafeString("".join(map(self._mark, got[-RESULTS_A_ROW:]))),
                    "earlier": len(got[:-RESULTS_A_ROW]),
                    "cells": SafeString("".join(self._cell(entrant, one, against.get(one)) for one in columns)),
                }
            )
        return {"page": page, "rows": rows, "columns": [self._names.get(one) for one in columns]}

    def _columns(self, entrants: list[Entrant]) -> list[int]:
        """Whoever was removed keeps a column, since their opponents keep the points."""
        met = {result.opponent_id for entrant in entrants for result in self._results[entrant.pk]}
        return [*self._names, *sorted(met - self._names.keys())] if met else []

    def _cell(self, entrant: Entrant, opponent_id: int, result: Mark | None) -> str:
        if opponent_id == entrant.pk:
            return '<td class="self"></td>'
        return f"<td>{self._mark(result) if result else ''}</td>"

    def _projected(self) -> dict[str, Any]:
        playing = dict.fromkeys(entrant.match_id for _, entrant in self.standings if entrant.match_id)
        # Before the start the standings are in order of arrival, and a newcomer looks for their own name.
        is_open = self.tournament.state == Tournament.State.OPEN
        shown = self.standings[-PROJECTED_ARRIVALS:] if is_open else self.standings[:A_PAGE]
        return {
            "shown": shown,
            "more": len(self.standings) - len(shown),
            # The type gets smaller as the names need more room. The gap between two is about three letters.
            "letters": sum(len(entrant.player.name) + 3 for _, entrant in shown),
            "matches": [*playing][:PROJECTED_MATCHES],
        }

    def _read_results(self, *entrants: Entrant) -> None:
        self._results |= results.of([entrant.pk for entrant in entrants if entrant.pk not in self._results])

    @cached_property
    def _names(self) -> dict[int, str]:
        return {entrant.pk: entrant.player.name for _, entrant in self.standings}

    def _mark(self, result: Mark) -> SafeString:
        return _mark(result, self._names.get(result.opponent_id))


@lru_cache(maxsize=8192)
def _mark(result: Mark, opponent: str | None) -> SafeString:
    """A crosstable has a thousand of these, and one ending changes two."""
    return _render("tournaments/_mark.html", {"result": result, "opponent": opponent})


def _render(template: str, context: dict[str, Any]) -> SafeString:
    # Line breaks and indentation would be sent with every change.
    return SafeString(" ".join(render_to_string(template, context).split()))
