from dataclasses import replace

from games.engine.game import Plan, Search
from games.engine.record import to_dict
from games.engine.simulate import simulate
from games.rules import GAMES


def test_a_search_is_run_only_for_a_move_that_is_made():
    game, found = GAMES["speed"], []

    def find(move):
        found.append(move)
        return move

    def searching(level, *arguments):
        plan = game.bot("medium", *arguments)
        return plan and Plan(plan.at, Search(find, plan.move))

    events = to_dict(simulate(replace(game, bot=searching), None, ("one", "other"), 3))["events"]
    assert events == to_dict(simulate(game, key=3))["events"]
    assert len(found) == sum(event["type"] in ("played", "drew") for event in events)
