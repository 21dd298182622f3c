from games.engine.cards import Seat
from games.engine.game import Luck, Plan
from games.rules.speed.view import View, legal


def plan(level: str, view: View, seat: Seat, luck: Luck) -> Plan | None:
    moves = legal(view, seat)
    since = max(view.acted_at[seat], *view.topped_at)
    return Plan(since + luck(str(since)).randint(500, 1200), moves[0]) if moves else None
