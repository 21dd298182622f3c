"""Tournaments of programs on real servers, which may be killed, and the evidence for their audit."""

import asyncio
import signal
import time
from collections import Counter
from contextlib import asynccontextmanager

from tests.support import programs
from tests.support.audit import Evidence, Played

PRELUDE = """
from datetime import timedelta
from django.db.models import F
from games.matches.models import Event
from games.tournaments.models import Entrant, Tournament
tournaments, matches = Tournament.objects.filter(pk__in=ids), Match.objects.filter(tournament__in=ids)
"""
# The shortest that the site offers is ten minutes.
SET_LENGTH = "tournaments.exclude(ends_at=None).update(ends_at=F('starts_at') + timedelta(seconds=seconds))"
MOVE_BACK = """
entrants, step = Entrant.objects.filter(tournament__in=ids), timedelta(seconds=seconds)
for rows, fields in (tournaments, "starts_at ends_at ticked_at"), (entrants, "since"), (matches, "created_at wake_at"):
    rows.update(**{field: F(field) - step for field in fields.split()})
"""
RUNNING = "result = {t.pk: t.ends_at and t.ends_at.timestamp() for t in tournaments.filter(state='running')}"
LEFT = """
from django.utils import timezone
result = {
    t.pk: (t.ends_at - timezone.now()).total_seconds() if t.ends_at else t.pairings.filter(first_points=None).count()
    for t in tournaments.filter(state="running")
}
"""
READ = """
tournament, logs = tournaments.get(), {}
for match_id, at, kind, data in Event.objects.filter(match__in=matches).order_by("seq").values_list(*columns):
    logs.setdefault(match_id, []).append({"at": at, "type": kind, **data})
result = [
    [[m.pk, [seat.name for seat in m.seats.all()], m.created_at.timestamp(), logs[m.pk]] for m in matches],
    {entrant.player.name: entrant.score for entrant in tournament.entrants.all()},
    tournament.starts_at.timestamp(),
    tournament.state,
]
"""


class Trial:
    """One tournament for each format in `sizes`, with so many programs. Use it with `async with`."""

    def __init__(self, servers, luck, sizes, seconds, game="speed", **habits):
        self.servers, self.luck, self.seconds, self.habits = servers, luck, seconds, habits
        self.ids, self.tokens, self.programs, self.outages = {}, {}, {}, []
        # Noted on the way, since a tournament that is over says only when its last match ended.
        self._ends = {}
        for kind, size in sizes.items():
            tokens = programs.new_tokens(servers[0], (f"{kind[0]}{luck.getrandbits(40):010x}" for _ in range(size)))
            self.tokens[kind] = tokens
            self.ids[kind] = programs.set_up(servers[0], list(tokens.values()), format=kind, game=game)

    async def __aenter__(self):
        for kind, tokens in self.tokens.items():
            programs.call(self.servers[0], next(iter(tokens.values())), f"tournaments/{self.ids[kind]}/start", {})
        self._run(SET_LENGTH, seconds=self.seconds)
        for tokens in self.tokens.values():
            for name, token in tokens.items():
                route = self.luck.sample(self.servers, len(self.servers))
                self.programs[name] = programs.Program(token, route, self.luck, **self.habits)
        return self

    async def __aexit__(self, *_):
        await programs.stop(self.programs.values())

    def matches_ended(self):
        return len({match_id for program in self.programs.values() for match_id in program.results})

    def running(self):
        """The IDs of those that are, and when an arena means to end."""
        self._ends |= (running := self._run(RUNNING))
        return running

    def left(self):
        """Of each that is running: an arena's seconds, or a round robin's matches."""
        return self._run(LEFT)

    @asynccontextmanager
    async def without(self, victims, as_if=0):
        """Kills them, and starts them afterwards. `as_if` adds seconds to an outage of all, by moving the past back."""
        for server in victims:
            server.stop(signal.SIGKILL)
        down = time.time()
        try:
            if as_if:
                self._run(MOVE_BACK, seconds=as_if)
            yield
        finally:
            up = await restart(victims)
        if len(victims) == len(self.servers):
            earlier = [(since - as_if, until - as_if) for since, until in self.outages]
            self.outages = [*earlier, (down - as_if, up)]

    async def evidence(self, within):
        """For each format, once all are over."""
        async with asyncio.timeout(within):
            while await asyncio.to_thread(self.running):  # noqa: ASYNC110
                await asyncio.sleep(0.5)
        return {kind: self._read(kind, self._ends.get(self.ids[kind])) for kind in self.ids}

    def refused_calls(self):
        return Counter(error for program in self.programs.values() for error in program.refused_calls)

    def _read(self, kind, ends_at):
        rows, standings, starts_at, state = self._run(
            READ, ids=[self.ids[kind]], columns=("match", "at", "type", "data")
        )
        assert state == "finished"
        names = list(self.tokens[kind])
        shown = [result for name in names for result in self.programs[name].results.items()]
        matches = [Played(*row) for row in rows]
        return Evidence(matches, kind, names, self.seconds, self.outages, shown, standings, starts_at, ends_at)

    def _run(self, code, **names):
        return self.servers[0].run(PRELUDE + code, **{"ids": list(self.ids.values())} | names)


async def restart(servers):
    """Returns when the first of them was serving."""
    return min(await asyncio.gather(*(asyncio.to_thread(_start, server) for server in servers)))


def _start(server):
    server.start()
    return time.time()
