"""A player's median reaction in each week, from the stored reviews of their matches, and where its line goes."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from statistics import median
from typing import NamedTuple

from games.accounts.models import Player
from games.engine.game import AnyGame
from games.ladder import recent
from games.matches.models import Match
from games.ratings.graph import height_on, round_grid
from games.replays import reviews

WEEKS = 12
# These two bound the work. The latest of each are taken.
MATCHES_A_WEEK = 20
SEATS = 2_000


class Week(NamedTuple):
    monday: date
    median_ms: int
    matches: int

    @property
    def seconds(self) -> float:
        return self.median_ms / 1000


class Graph(NamedTuple):
    """Places are percentages of the plot, from its top left corner."""

    weeks: Sequence[Week]
    points: list[tuple[float, float]]
    grid: list[tuple[float, float]]
    """A round number of seconds, and its height."""

    @property
    def seconds_gained(self) -> float:
        """From the first week to the last, as the two are shown."""
        return round(round(self.weeks[0].seconds, 2) - round(self.weeks[-1].seconds, 2), 2)


def weeks_of(player: Player, game: AnyGame) -> list[Week]:
    """Oldest first, up to the last in which they played. A match whose review is not ready yet is left out."""
    played = recent.seats(player, game, SEATS).filter(match__has_replay=True, match__voided=False)
    sampled: dict[date, dict[str, int]] = defaultdict(dict)
    for match_id, seat, ended_at in played.values_list("match", "number", "match__ended_at"):
        if ended_at and len(week := sampled[_monday(ended_at)]) < MATCHES_A_WEEK:
            week[match_id] = seat
    mondays = sorted(monday for monday in sampled if max(sampled) - monday < timedelta(weeks=WEEKS))
    wanted = Match.objects.filter(pk__in=[match_id for monday in mondays for match_id in sampled[monday]])
    ready = reviews.stored(list(wanted.only("game", "rules", "has_replay")))
    weeks = []
    for monday in mondays:
        matches = [ready[match_id].reactions[seat] for match_id, seat in sampled[monday].items() if match_id in ready]
        if times := [reaction.ms for reactions in matches for reaction in reactions]:
            weeks.append(Week(monday, round(median(times)), sum(map(bool, matches))))
    return weeks


def graph_of(weeks: Sequence[Week]) -> Graph | None:
    if not weeks:
        return None
    times, span = [week.median_ms for week in weeks], weeks[-1].monday - weeks[0].monday
    # Whole tenths of a second, or a week's luck would fill the plot.
    grid = round_grid(max(min(times) - 50, 0), max(times) + 50, finest=100)
    across = [round(100 * ((week.monday - weeks[0].monday) / span), 1) if span else 50.0 for week in weeks]
    points = [(x, height_on(grid, ms)) for x, ms in zip(across, times, strict=True)]
    return Graph(weeks, points, [(ms / 1000, height_on(grid, ms)) for ms in grid])


def _monday(moment: datetime) -> date:
    day = moment.astimezone(UTC).date()
    return day - timedelta(days=day.weekday())
