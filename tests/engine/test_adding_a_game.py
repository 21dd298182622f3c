"""docs/adding-a-game.md, against the code."""

import re
from pathlib import Path

import pytest
from django.template.loader import get_template

from games.rules import GAMES

ROOT = Path(__file__).parents[2]
LISTED = set(re.findall(r"^\| `(\w+/NAME/\S+)`", (ROOT / "docs/adding-a-game.md").read_text("utf-8"), re.MULTILINE))
# A template's path with a game's name put in, by an f-string or by the `add` filter.
BUILT_PATH = re.compile(r'"(\w+)/(?:\{[\w.]+\}|"\|add:[\w.]+\|add:")/(\w+\.\w+)"')


def test_it_lists_the_templates_that_the_code_renders_by_a_games_name():
    sources = [*ROOT.glob("games/**/*.py"), *ROOT.glob("cardgames/**/*.py"), *ROOT.glob("templates/**/*.*")]
    found = {path for source in sources for path in BUILT_PATH.findall(source.read_text("utf-8"))}
    assert found
    assert {f"{folder}/NAME/{file}" for folder, file in found} == LISTED


@pytest.mark.parametrize("game", GAMES)
def test_every_game_has_each_of_them(game):
    unused = set() if GAMES[game].presentation.move_list else {"replays/NAME/line.html"}
    for template in LISTED - unused:
        assert get_template(template.replace("NAME", game)).template.source.strip()
