"""Who has a socket open in which room, across all processes. Any thread may ask; only the event loop changes it."""

import asyncio
import time
from collections import Counter
from contextvars import ContextVar

from games.push.messages import AboutRosters, Message, Roster, RosterChange, RosterVersion, RosterWanted
from games.push.topics import Topics

SHARE_EVERY = 1.0
# A process that has been silent this long is dead, and its sockets with it.
FORGET_AFTER = 10.0
TOPIC = "presence"
# A process is in the room of this prefix and a match's topic while it holds that table.
HOLDING = "holding:"


def changes(room: str) -> str:
    """The topic on which this process hears that the room's members have changed."""
    return f"presence:{room}"


class Presence:
    def __init__(self, topics: Topics) -> None:
        self._topics, self._cluster, self._process = topics, topics.cluster, topics.cluster.process
        # Process, then room, then how many sockets each member has there.
        self._rosters: dict[str, dict[str, dict[str, int]]] = {self._process: {}}
        # For each process: up to which of its changes none is missing here.
        self._versions: Counter[str] = Counter()
        self._heard_at: dict[str, float] = {}

    def members(self, room: str) -> Counter[str]:
        """Each member of the room, with their number of sockets."""
        total: Counter[str] = Counter()
        for roster in list(self._rosters.values()):
            if counts := roster.get(room):
                total.update(counts.copy())
        return total

    def enter(self, room: str, member: str) -> None:
        self._count(room, member, +1)

    def leave(self, room: str, member: str) -> None:
        self._count(room, member, -1)

    def hold(self, topic: str) -> None:
        """Have the other processes send this one the entries that they store for that match."""
        self.enter(HOLDING + topic, "table")

    def release(self, topic: str) -> None:
        self.leave(HOLDING + topic, "table")

    async def run(self) -> None:
        """Repeat this roster's version. A process to which the cluster has dropped a change then asks for all of it."""
        self._topics.follow(TOPIC, self.receive)
        while True:
            self._cluster.send(TOPIC, RosterVersion(self._process, self._versions[self._process]))
            await asyncio.sleep(SHARE_EVERY)
            self.forget_silent_processes()

    def receive(self, message: Message) -> None:
        assert isinstance(message, AboutRosters)
        # One that has just started knows of nobody.
        if isinstance(message, RosterWanted) or message.process not in self._heard_at:
            self._send_roster(message.process)
        self._heard_at[message.process] = time.monotonic()
        if isinstance(message, Roster):
            self._replace(message)
        elif isinstance(message, RosterChange):
            if message.version > self._versions[message.process]:
                self._apply(message)
        elif isinstance(message, RosterVersion) and message.version > self._versions[message.process]:
            self._cluster.send_to(message.process, TOPIC, RosterWanted(self._process))

    def forget_silent_processes(self) -> None:
        for process, heard_at in list(self._heard_at.items()):
            if self._cluster.is_down:
                # The silence is ours. Their players are still there, and must not lose their open tables.
                self._heard_at[process] = time.monotonic()
            elif time.monotonic() - heard_at > FORGET_AFTER:
                self._replace(Roster(process, {}, 0))
                del self._rosters[process], self._versions[process], self._heard_at[process]
                self._cluster.forget(process)

    def _count(self, room: str, member: str, by: int) -> None:
        sockets = self._rosters[self._process].get(room, {}).get(member, 0) + by
        self._apply(change := RosterChange(self._process, room, member, sockets, self._versions[self._process] + 1))
        self._cluster.send(TOPIC, change)

    def _send_roster(self, process: str) -> None:
        rooms = {room: dict(counts) for room, counts in self._rosters[self._process].items()}
        self._cluster.send_to(process, TOPIC, Roster(self._process, rooms, self._versions[self._process]))

    def _apply(self, change: RosterChange) -> None:
        if change.version == self._versions[change.process] + 1:
            self._versions[change.process] = change.version
        roster = self._rosters.setdefault(change.process, {})
        counts = roster.setdefault(change.room, {})
        counts[change.member] = change.sockets
        if change.sockets <= 0:
            del counts[change.member]
        if not counts:
            del roster[change.room]
        self._announce(change.process, change.room)

    def _replace(self, roster: Roster) -> None:
        old, self._rosters[roster.process] = self._rosters.get(roster.process, {}), roster.rooms
        self._versions[roster.process] = roster.version
        for room in old.keys() | roster.rooms.keys():
            if old.get(room) != roster.rooms.get(room):
                self._announce(roster.process, room)

    def _announce(self, process: str, room: str) -> None:
        if not room.startswith(HOLDING):
            self._topics.deliver_change(changes(room))
        elif process != self._process:
            note = self._cluster.holders.add if room in self._rosters[process] else self._cluster.holders.remove
            note(room.removeprefix(HOLDING), process)


current: ContextVar[Presence] = ContextVar("presence")


def members(room: str) -> Counter[str]:
    """A command has no runtime, and sees nobody."""
    presence = current.get(None)
    return presence.members(room) if presence else Counter()
