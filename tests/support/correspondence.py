"""A correspondence match of the race in dash.py, stored a step at a time."""

from datetime import timedelta

from django.db import connection
from django.db.models import F
from django.utils import timezone

from games.correspondence.models import Consent, Visit
from games.lifecycle import operations
from games.matches.models import Match, Seat
from tests.support.dash import Race
from tests.support.matches import make_match


class SlowRace:
    """Both seats are taken. `store` adds what `race` has done since, beginning with the deal."""

    def __init__(self, first, second, **race):
        options = {"correspondence": True, "jokers": race.get("jokers", False)}
        self.match, self.race, self._stored = make_match(first, second, game="dash", options=options), Race(**race), 0
        self.url = self.match.get_absolute_url()

    def store(self, *events):
        new, self._stored = self.race.add(*events).events[self._stored :], len(self.race.events)
        self.match.refresh_from_db()
        assert operations.act(self.match, lambda state: new)
        return self

    def to_turn(self, turn):
        self.race.to_turn(turn)
        return self.store()


def pass_time(*models, **span):
    """Moves every stored moment back, which to the site is the same."""
    for model in models or (Match, Seat, Visit, Consent):
        moments = [field.name for field in model._meta.fields if field.get_internal_type() == "DateTimeField"]
        model.objects.update(**{name: F(name) - timedelta(**span) for name in moments})


def give_consent(player):
    now = timezone.now()
    consent = Consent(player=player, site="http://testserver", asked_at=now, confirmed_at=now)
    consent.mailbox = consent.digest_of(player.email)
    consent.save()
    return consent


def query_plans(queries):
    """SQLite's alone: PostgreSQL rightly scans a table this small."""
    for query in list(queries) if connection.vendor == "sqlite" else ():
        with connection.cursor() as cursor:
            yield "\n".join(row[-1] for row in cursor.execute(f"EXPLAIN QUERY PLAN {query['sql']}").fetchall())
