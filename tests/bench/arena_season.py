"""Arenas and round robins of programs, one after another, so that one of each is always running. For `kills`."""

import asyncio
import itertools
import sys
from collections import Counter
from contextlib import AsyncExitStack
from types import SimpleNamespace

from tests.support import audit, programs
from tests.support.trials import Trial

SIZES = {"arena": 9, "round_robin": 6}
ARENA_SECONDS = 60
HABITS = {"resigns_after": (3, 12), "keeps_states": True}
# The next begins when no more than this is left: of an arena in seconds, and of a round robin in matches.
NEARLY_OVER = {"arena": 10, "round_robin": 3}


class Season(AsyncExitStack):
    """It asks the database from the event loop alone, since a server's shell takes one question at a time."""

    def __init__(self, servers, luck):
        super().__init__()
        self.servers, self.luck = servers, luck
        self.running, self.over, self.newest = [], [], {}
        self.played = []
        """Once finished: each match's ID, and what its players were sent."""
        self._games = {"arena": itertools.cycle(["speed", "dash"]), "round_robin": itertools.cycle(["dash", "speed"])}

    async def __aenter__(self):
        self._watching = asyncio.create_task(self._watch())
        self.callback(self._watching.cancel)
        return self

    async def renew(self):
        """Every server must be up."""
        for kind, size in SIZES.items():
            if self._left(kind) <= NEARLY_OVER[kind]:
                trial = Trial(self.servers, self.luck, {kind: size}, ARENA_SECONDS, next(self._games[kind]), **HABITS)
                self.newest[kind] = await self.enter_async_context(trial)
                self.running.append(trial)

    def count_at_kill(self):
        seated = {
            match_id
            for trial in self.running
            for program in trial.programs.values()
            for match_id in program.arrived.keys() - program.results.keys()
            if not any(match_id in other.results for other in trial.programs.values())
        }
        has_both = all(self._left(kind) > 0 for kind in SIZES)
        return Counter(
            kills_during_both_tournaments=has_both,
            kills_without_both_tournaments=not has_both,
            tournament_matches_at_kills=len(seated),
        )

    def note_outage(self, down, up):
        for trial in self.running:
            trial.outages.append((down, up))

    async def finish(self, within=600):
        """Waits for the last to end, and audits them all."""
        async with asyncio.timeout(within):
            while self.running and not self._watching.done():  # noqa: ASYNC110
                await asyncio.sleep(0.5)
        if self._watching.done():
            self._watching.result()
        counts = Counter(tournament_faults=0)
        for trial in self.over:
            ((kind, evidence),) = (await trial.evidence(within)).items()
            if faults := audit.faults(evidence):
                print(f"Tournament {trial.ids[kind]} ({kind}): {faults}", file=sys.stderr)
            counts.update({f"{kind}s": 1, f"{kind}_matches": len(evidence.matches)})
            counts.update(tournament_faults=sum(map(len, faults.values())))
            for match in evidence.matches:
                players = [SimpleNamespace(states=trial.programs[name].states[match.id]) for name in match.names]
                self.played.append((match.id, players))
        return counts

    def _left(self, kind):
        return sum(self.newest[kind].left().values()) if kind in self.newest else 0

    async def _watch(self):
        while True:
            for trial in [trial for trial in self.running if not trial.running()]:
                await programs.stop(trial.programs.values())
                self.over.append(trial)
                self.running.remove(trial)
            await asyncio.sleep(0.5)
