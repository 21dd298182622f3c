"""The `state` message. It is made from a scene, so it can hold nothing that its reader may not see."""

from typing import Any

from games.engine import shuffle
from games.engine.scene import Scene, legal_moves
from games.matches.terms import Terms


def substance(scene: Scene, terms: Terms) -> dict[str, Any]:
    """All but `seq` and `due_in`, which also change when there is nothing to tell."""
    return {
        "seat": scene.viewer,
        "match": {
            "game": terms.game.name,
            "options": terms.options,
            "players": [sitter and {"name": sitter.name, "bot": sitter.is_bot} for sitter in terms.sitters],
            "commitment": shuffle.commitment(terms.seed),
        },
        "phase": scene.phase,
        "view": None if scene.view is None else terms.game.visibility.api_view(scene.view),
        "legal": legal_moves(scene),
        "result": scene.result and {"winner": scene.result.winner, "reason": scene.result.reason},
    }


def due_in(scene: Scene, now: int) -> int | None:
    deadline = scene.deadlines[scene.viewer] if isinstance(scene.viewer, int) else None
    return None if deadline is None else max(deadline - now, 0)
