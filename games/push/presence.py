"""Who has a socket open in which room, across all processes. Any thread may ask; only the event loop changes it."""

import asyncio
import time
from collections import Counter

from games.push import bridge, topics

HEARTBEAT = 3.0
# A process that has been silent this long is dead, and its sockets with it.
FORGET_AFTER = 10.0
GOSSIP = "presence"

# Process, then room, then how many sockets each member has there.
_rosters: dict[str, dict[str, dict[str, int]]] = {bridge.PROCESS: {}}
_heard_at: dict[str, float] = {}


def members(room: str) -> Counter[str]:
    """Each member of the room, with their number of sockets."""
    total: Counter[str] = Counter()
    for roster in list(_rosters.values()):
        total.update(roster.get(room, {}).copy())
    return total


def changes(room: str) -> str:
    """The topic on which this process hears that the room's members have changed."""
    return f"presence:{room}"


def enter(room: str, member: str) -> None:
    _announce(room, member, +1)


def leave(room: str, member: str) -> None:
    _announce(room, member, -1)


async def gossip() -> None:
    """Repeat this process's whole roster, which mends whatever the bridge dropped."""
    topics.follow(GOSSIP, _hear)
    while True:
        _send_roster()
        await asyncio.sleep(HEARTBEAT)
        _forget_the_dead()


def _forget_the_dead() -> None:
    for process, heard_at in list(_heard_at.items()):
        if bridge.is_down():
            # The silence is ours. Their players are still there, and must not lose their open tables.
            _heard_at[process] = time.monotonic()
        elif time.monotonic() - heard_at > FORGET_AFTER:
            _replace(process, {})
            del _rosters[process], _heard_at[process]
            bridge.forget(process)


def _announce(room: str, member: str, change: int) -> None:
    count = _rosters[bridge.PROCESS].get(room, {}).get(member, 0) + change
    _set(bridge.PROCESS, room, member, count)
    bridge.send(GOSSIP, {"process": bridge.PROCESS, "room": room, "member": member, "count": count})


def _send_roster() -> None:
    roster = {room: dict(counts) for room, counts in _rosters[bridge.PROCESS].items()}
    bridge.send(GOSSIP, {"process": bridge.PROCESS, "roster": roster})


def _hear(message: topics.Message) -> None:
    process = message["process"]
    if process not in _heard_at:
        _send_roster()  # It has just started, and knows of nobody.
    _heard_at[process] = time.monotonic()
    if "roster" in message:
        _replace(process, message["roster"])
    else:
        _set(process, message["room"], message["member"], message["count"])


def _set(process: str, room: str, member: str, count: int) -> None:
    roster = _rosters.setdefault(process, {})
    counts = roster.setdefault(room, {})
    counts[member] = count
    if count <= 0:
        del counts[member]
    if not counts:
        del roster[room]
    topics.deliver(changes(room), {})


def _replace(process: str, roster: dict[str, dict[str, int]]) -> None:
    old, _rosters[process] = _rosters.get(process, {}), roster
    for room in old.keys() | roster.keys():
        if old.get(room) != roster.get(room):
            topics.deliver(changes(room), {})
