"""Once a second, gives the open pages of tournaments their regions. Each process draws for its own sockets."""

from collections import defaultdict
from typing import Any, NamedTuple

from channels.db import database_sync_to_async

from games.push import right_of_way
from games.push.messages import Redrawn
from games.push.topics import Topics
from games.tournaments.models import Entrant, Tournament
from games.tournaments.regions import TOPIC_PREFIX, Audience, Snapshot

EVERY = 1.0
# A replay that is taken down changes no entrant, and reading every match's row each second would cost too much.
REDRAW_EVERY = 15
# Long standings are drawn less often, so that they leave a classroom's network to the matches.
LETTERS_A_TICK = 20_000
GONE = {"heading_region": "<span data-gone></span>"}

_SHOWN_OF_A_TOURNAMENT = [
    *(field.name for field in Tournament._meta.concrete_fields if field.name != "ticked_at"),
    *("organiser__username", "again", "again__name", "again__state", "again__taken_down"),
]
_SHOWN_OF_AN_ENTRANT = ["pk", "status", "match", "points", "wins", "played", "player__username", "player__kind"]


class Drawing(NamedTuple):
    facts: list[Any]
    tick: int
    regions: dict[str, str]

    def will_do(self, facts: list[Any], tick: int) -> bool:
        """A change to the tournament itself, which is the first of the facts, never waits."""
        age = tick - self.tick
        if facts == self.facts:
            return age < REDRAW_EVERY
        return facts[:1] == self.facts[:1] and age * LETTERS_A_TICK < sum(map(len, self.regions.values()))


class StandingsTicker:
    def __init__(self, topics: Topics) -> None:
        self._topics = topics
        self._ticks = 0
        self._drawings: dict[Audience, Drawing] = {}

    async def tick(self) -> None:
        audiences = [Audience.from_topic(topic) for topic in self._topics.followed(TOPIC_PREFIX)]
        if not audiences:
            self._drawings.clear()
            return
        # Not on the thread that every socket's reads share.
        draw = database_sync_to_async(self.draw, thread_sensitive=False)
        # The unchanged too, for a page that has just connected. Its socket sends only what is new to it.
        for audience, regions in (await draw(audiences)).items():
            self._topics.deliver(audience.topic, Redrawn(regions))

    @right_of_way.giving_way()
    def draw(self, audiences: list[Audience]) -> dict[Audience, dict[str, str]]:
        """Two queries in all, while nothing changes."""
        self._ticks += 1
        facts = _facts({audience.tournament_id for audience in audiences})
        drawings, stale = {}, defaultdict(list)
        for audience in audiences:
            last = self._drawings.get(audience)
            if last and last.will_do(facts[audience.tournament_id], self._ticks):
                drawings[audience] = last
            else:
                stale[audience.tournament_id].append(audience)
        for tournament in Tournament.objects.filter(pk__in=stale).select_related("organiser"):
            snapshot = Snapshot(tournament)
            for audience in stale[tournament.pk]:
                regions = GONE if tournament.taken_down else snapshot.regions(audience)
                drawings[audience] = Drawing(facts[tournament.pk], self._ticks, regions)
        self._drawings = drawings
        return {audience: drawing.regions for audience, drawing in drawings.items()}


def _facts(ids: set[str]) -> dict[str, list[Any]]:
    """Read before the drawing, so that a change between the two is drawn at the next tick."""
    facts = defaultdict(list)
    tournaments = Tournament.objects.filter(pk__in=ids).values_list("pk", *_SHOWN_OF_A_TOURNAMENT)
    entrants = (
        Entrant.objects.filter(tournament__in=ids).order_by("pk").values_list("tournament", *_SHOWN_OF_AN_ENTRANT)
    )
    for row in (*tournaments, *entrants):
        facts[row[0]].append(row)
    return facts
