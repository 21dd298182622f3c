"""Who has a socket open in which room, across all processes. Any thread may ask; only the event loop changes it."""

import asyncio
import time
from collections import Counter
from contextvars import ContextVar

from games.push.messages import Changed, Message, Roster, RosterChange
from games.push.topics import Topics

SHARE_EVERY = 3.0
# A process that has been silent this long is dead, and its sockets with it.
FORGET_AFTER = 10.0
TOPIC = "presence"


def changes(room: str) -> str:
    """The topic on which this process hears that the room's members have changed."""
    return f"presence:{room}"


class Presence:
    def __init__(self, topics: Topics) -> None:
        self._topics, self._cluster, self._process = topics, topics.cluster, topics.cluster.process
        # Process, then room, then how many sockets each member has there.
        self._rosters: dict[str, dict[str, dict[str, int]]] = {self._process: {}}
        self._heard_at: dict[str, float] = {}

    def members(self, room: str) -> Counter[str]:
        """Each member of the room, with their number of sockets."""
        total: Counter[str] = Counter()
        for roster in list(self._rosters.values()):
            total.update(roster.get(room, {}).copy())
        return total

    def enter(self, room: str, member: str) -> None:
        self._count(room, member, +1)

    def leave(self, room: str, member: str) -> None:
        self._count(room, member, -1)

    async def run(self) -> None:
        """Repeat this process's whole roster, which mends whatever the cluster dropped."""
        self._topics.follow(TOPIC, self.receive)
        while True:
            self._send_roster()
            await asyncio.sleep(SHARE_EVERY)
            self.forget_silent_processes()

    def receive(self, message: Message) -> None:
        assert isinstance(message, Roster | RosterChange)
        if message.process not in self._heard_at:
            self._send_roster()  # It has just started, and knows of nobody.
        self._heard_at[message.process] = time.monotonic()
        if isinstance(message, Roster):
            self._replace(message)
        else:
            self._apply(message)

    def forget_silent_processes(self) -> None:
        for process, heard_at in list(self._heard_at.items()):
            if self._cluster.is_down:
                # The silence is ours. Their players are still there, and must not lose their open tables.
                self._heard_at[process] = time.monotonic()
            elif time.monotonic() - heard_at > FORGET_AFTER:
                self._replace(Roster(process, {}))
                del self._rosters[process], self._heard_at[process]
                self._cluster.forget(process)

    def _count(self, room: str, member: str, by: int) -> None:
        sockets = self._rosters[self._process].get(room, {}).get(member, 0) + by
        self._apply(change := RosterChange(self._process, room, member, sockets))
        self._cluster.send(TOPIC, change)

    def _send_roster(self) -> None:
        rooms = {room: dict(counts) for room, counts in self._rosters[self._process].items()}
        self._cluster.send(TOPIC, Roster(self._process, rooms))

    def _apply(self, change: RosterChange) -> None:
        roster = self._rosters.setdefault(change.process, {})
        counts = roster.setdefault(change.room, {})
        counts[change.member] = change.sockets
        if change.sockets <= 0:
            del counts[change.member]
        if not counts:
            del roster[change.room]
        self._topics.deliver(changes(change.room), Changed())

    def _replace(self, roster: Roster) -> None:
        old, self._rosters[roster.process] = self._rosters.get(roster.process, {}), roster.rooms
        for room in old.keys() | roster.rooms.keys():
            if old.get(room) != roster.rooms.get(room):
                self._topics.deliver(changes(room), Changed())


current: ContextVar[Presence] = ContextVar("presence")


def members(room: str) -> Counter[str]:
    """A command has no runtime, and sees nobody."""
    presence = current.get(None)
    return presence.members(room) if presence else Counter()
