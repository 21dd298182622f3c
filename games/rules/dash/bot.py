from games.engine.cards import Seat
from games.engine.game import Luck, Plan
from games.rules.dash.view import View, legal


def plan(level: str, view: View, seat: Seat, luck: Luck) -> Plan | None:
    moves = legal(view, seat)
    return Plan(view.clock_from + 1500, luck(str(view.turn)).choice(moves)) if moves else None
