"""Whether a match's shuffles follow from its published seed."""

from typing import NamedTuple

from games.engine import shuffle
from games.engine.cards import Pair
from games.engine.events import Ready
from games.engine.record import Record


class Receipt(NamedTuple):
    commitment: str
    seed: str
    nonces: Pair[str]
    reshuffles: int
    is_fair: bool


def receipt(record: Record) -> Receipt | None:
    """Worked out afresh from the log. None for a record that came without a seed."""
    if not record.fairness:
        return None
    events, seed = [entry.event for entry in record.entries], record.fairness.seed
    sent = {event.seat: event.nonce for event in events if isinstance(event, Ready)}
    nonces = (sent.get(0, ""), sent.get(1, ""))
    orders = [order for event in events if (order := record.game.rules.order_behind(event))]
    is_fair = all(order == shuffle.shuffled(seed, nonces, number, order) for number, order in enumerate(orders))
    return Receipt(record.fairness.commitment, seed, nonces, len(orders) - 1, is_fair)
