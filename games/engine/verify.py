"""Checks a record against the rules and its seed, by asking the game what each event should have been."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import partial

import msgspec
from msgspec.structs import replace

from games.engine import codec, shuffle
from games.engine import events as ev
from games.engine.cards import Card, Cards, deck
from games.engine.events import Entry, Event
from games.engine.moves import Delay, Refusal
from games.engine.record import Fault, Record
from games.engine.state import MatchState, evolve

# The endings that do not follow from the cards, and whether each has a winner.
CUT_SHORT = {"resigned": True, "timeout": True, "abandoned": False, "stopped": False}


def verify(record: Record) -> Record:
    """Raises Fault, or returns the record made safe to replay: optional events that cannot be ours are Unknown."""
    fairness = record.fairness
    if fairness and shuffle.commitment(fairness.seed) != fairness.commitment.lower():
        raise Fault("the seed does not match the commitment")
    # Cards are judged on a state that never hears of locks, pauses or hints. A replay shows the other.
    judged = shown = MatchState(record.game, record.options)
    real_pauses = _real_pauses(record.entries)
    owed: Sequence[Event] = ()
    entries = []
    for number, entry in enumerate(record.entries, 1):
        event = entry.event
        try:
            _check_place(shown, entry)
            if ev.is_optional(type(event)):
                real = not isinstance(event, ev.Paused) or number in real_pauses
                if owed or not real or not _could_be_ours(shown, event, entry.at):
                    entry = entry._replace(event=codec.as_unknown(event))
            else:
                due, *owed = owed or due_with(judged, event, entry.at, fairness.seed if fairness else None)
                entry = entry._replace(event=_agreed(event, due))
                judged = evolve(judged, entry)
        except Fault as fault:
            raise Fault(fault.reason + _likely_typo(record, number), number) from None
        shown = evolve(shown, entry)
        entries.append(entry)
    if not judged.result:
        raise Fault("the last event must be `ended`" + _likely_typo(record, len(entries)))
    return replace(record, entries=tuple(entries))


def _likely_typo(record: Record, number: int) -> str:
    """A misspelt event is passed over, so the trouble only shows a little later."""
    needed = [
        str(kind.__struct_config__.tag)
        for kind in ev.COMMON_EVENTS + record.game.rules.events
        if not ev.is_optional(kind)
    ]
    for seq, _, event in reversed(record.entries[:number][-20:]):
        if isinstance(event, ev.Unknown) and (meant := get_close_matches(event.name.lower(), needed, 1, 0.8)):
            return f"; event {seq}, {event.name!r}, was passed over: should it be `{meant[0]}`?"
    return ""


def _check_place(state: MatchState, entry: Entry) -> None:
    if state.result:
        raise Fault("nothing may follow `ended`")
    if entry.seq != state.seq + 1:
        raise Fault(f"`seq` should be {state.seq + 1}, not {entry.seq}")
    if entry.at < state.at:
        raise Fault(f"`at` falls from {state.at} to {entry.at}")


def due_with(state: MatchState, event: Event, at: int, seed: str | None) -> Sequence[Event]:
    """What the rules write when this event's cause happens: the event as it should be, and all that must follow."""
    game, board = state.game, state.board
    order = partial(_order, state, event, seed)
    match event:
        case ev.Ready():
            if board is not None or state.nonces[event.seat] is not None:
                raise Fault("`ready` comes once for each seat, before the deal")
            return [event]
        case ev.Deal() if board is None:
            if seed and None in state.nonces:
                raise Fault("with a seed, both seats must be `ready` before the deal")
            return [game.rules.deal(state.options, order(0, deck(state.options["jokers"])))]
        case _ if board is None:
            raise Fault(f"`{event.type}` comes before the deal")
        case ev.Ended(winner, reason) if reason in CUT_SHORT:
            if CUT_SHORT[reason] != (winner is not None):
                raise Fault(f"`{reason}` {'needs a' if winner is None else 'has no'} winner")
            return [event]
        case ev.PlayerEvent():
            move = game.rules.move_behind(board, event)
            outcome = game.rules.decide(board, event.seat, move, at) if move else Refusal("not_now")
            if isinstance(outcome, Refusal):
                why = (outcome.cause or outcome.error).replace("_", " ")
                raise Fault(f"the rules refuse this `{event.type}` by seat {event.seat} ({why})")
            return outcome
    due = [step for step in game.rules.step(board, order) if not ev.is_optional(type(step))]
    if not due and isinstance(event, ev.Ended):
        raise Fault(f"the cards do not end the match here by {event.reason[:40]!r}")
    if not due:
        raise Fault(f"`{event.type}` cannot happen while a player has a move to make")
    return due


def _order(state: MatchState, event: Event, seed: str | None, number: int, cards: Iterable[Card]) -> Cards:
    """The shuffle: the seed's, or with no seed the record's own."""
    cards, written = tuple(cards), state.game.rules.order_behind(event)
    if not written:
        return cards  # The event is no shuffle, which comparing it will show.
    if sorted(written) != sorted(cards):
        raise Fault(f"`{event.type}` must hold each of the {len(cards)} shuffled cards once")
    if seed and written != shuffle.shuffled(seed, (state.nonces[0] or "", state.nonces[1] or ""), number, cards):
        raise Fault(f"`{event.type}` does not follow from the seed")
    return written


def _agreed(event: Event, due: Event) -> Event:
    """The event as the rules write it. Who made a move, the player or a clock, is not judged."""
    if type(event) is not type(due):
        raise Fault(f"`{due.type}` is due here, not `{event.type}`")
    if isinstance(event, ev.PlayerEvent) and event.auto:
        due = replace(due, auto=True)
    if event != due:
        for name in codec.event_to_dict(due):
            if getattr(event, name) != getattr(due, name):
                right = msgspec.json.encode(getattr(due, name)).decode()
                raise Fault(f"in this `{event.type}`, `{name}` should be {right}")
    return due


def _could_be_ours(state: MatchState, event: Event, at: int) -> bool:
    """Whether a table could have written this event here. Another program may mean something else by its name."""
    game, board = state.game, state.board
    match event:
        case ev.Unknown() | ev.Pinged() | ev.Paused():
            return True
        case ev.Seated():
            return not state.seated
        case ev.TookOver():
            return state.phase not in ("waiting", "paused")
        case ev.Extended():
            return state.correspondence
        case ev.Returned() | ev.Resumed():
            return state.paused_at is not None
    if state.phase in ("waiting", "paused"):
        return False
    if move := game.rules.move_behind(board, event):
        seat = event.seat  # type: ignore[attr-defined]
        outcomes = [game.rules.decide(board, seat, move, at)]
        if game.rules.decide_delayed:
            # The log does not say when the player was shown what, so the server may have been any amount late.
            outcomes.append(game.rules.decide_delayed(board, seat, move, at, Delay(0, None)))
        written = (outcome.events if isinstance(outcome, Refusal) else outcome for outcome in outcomes)
        return any(type(other) is type(event) for events in written for other in events)
    return event in game.rules.step(board, lambda number, cards: tuple(cards))


def _real_pauses(entries: Sequence[Entry]) -> set[int]:
    """The places of the pauses during which no card moved."""
    real, still = set(), True
    for number in range(len(entries), 0, -1):
        event = entries[number - 1].event
        if isinstance(event, ev.Paused) and still:
            real.add(number)
        still = isinstance(event, ev.Resumed) or (still and not event.moves_cards)
    return real
