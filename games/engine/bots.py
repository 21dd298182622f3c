"""When a built-in bot moves. It follows from the log, so two processes do not make a bot twice as quick."""

from random import Random

from games.engine.cards import Seat
from games.engine.game import Plan, RandomFor
from games.engine.moves import SayReady
from games.engine.referee import lag_delay
from games.engine.state import MatchState


def seeded_random(seed: str, seat: Seat) -> RandomFor:
    return lambda key: Random(f"{seed}:bot:{seat}:{key}")


def next_plan(state: MatchState, seat: Seat, level: str, seed: str) -> Plan | None:
    if state.phase == "waiting":
        return Plan(state.at, SayReady("")) if state.nonces[seat] is None else None
    if state.phase not in ("setup", "playing"):
        return None
    game, view = state.game, state.game.visibility.view(state.board, seat)
    guide = game.guide if state.guided else None
    plan = guide.bot(view) if guide else game.bot(level, view, seat, seeded_random(seed, seat))
    return plan and Plan(plan.at + lag_delay(state, seat), plan.move)
