"""The `state` message. It is made from a scene, so it can hold nothing that its reader may not see."""

from collections.abc import Sequence
from typing import Any

from games.engine import shuffle
from games.engine.cards import Seat
from games.engine.events import Entry
from games.engine.scene import Scene, legal_moves, scene
from games.engine.state import MatchState
from games.matches.terms import Terms


class Feed:
    """The states that one reader gets, over a socket or offline."""

    def __init__(self) -> None:
        self._sent: dict[str, Any] | None = None

    def news(
        self, terms: Terms, state: MatchState, seat: Seat | None, entries: Sequence[Entry], now: int
    ) -> dict[str, Any] | None:
        """The state that these entries have led to, unless there is nothing to tell."""
        seen = scene(state, seat)
        substance = _substance(seen, terms)
        cards_moved = any(event.moves_cards and seen.game.visibility.redact(event, seat) for _, _, event in entries)
        if not cards_moved and substance == self._sent:
            return None
        self._sent = substance
        return {"type": "state", "seq": state.seq, **substance, "due_in": _due_in(seen, now)}


def _substance(scene: Scene, terms: Terms) -> dict[str, Any]:
    """All but `seq` and `due_in`, which also change when there is nothing to tell."""
    return {
        "seat": scene.viewer,
        "match": {
            "game": terms.game.name,
            "options": terms.options,
            "players": [sitter and {"name": sitter.recorded_name, "bot": sitter.is_bot} for sitter in terms.sitters],
            "commitment": None if terms.origin else shuffle.commitment(terms.seed),
        },
        "phase": scene.phase,
        "view": None if scene.view is None else terms.game.visibility.api_view(scene.view),
        "legal": legal_moves(scene),
        "result": scene.result and {"winner": scene.result.winner, "reason": scene.result.reason},
    }


def _due_in(scene: Scene, now: int) -> int | None:
    deadline = scene.deadlines[scene.viewer] if isinstance(scene.viewer, int) else None
    return None if deadline is None else max(deadline - now, 0)
