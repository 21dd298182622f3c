import re

import pytest

from games.boards.templatetags import cards
from games.engine.cards import deck

DECK = deck(True)


@pytest.mark.parametrize(
    ("code", "name"),
    [("7H", "seven of hearts"), ("TC", "ten of clubs"), ("AS", "ace of spades"), ("X2", "joker")],
)
def test_a_card_carries_its_code_and_spoken_name(code, name):
    assert f'data-card="{code}"' in cards.card(code)
    assert f'aria-label="{name}"' in cards.card(code)


def test_a_back_names_no_card():
    assert "data-card" not in cards.card(None)
    assert 'aria-label="face-down card"' in cards.card(None)


def test_cards_are_small_enough_to_push_on_every_move():
    assert max(len(cards.card(code)) for code in DECK) < 130


def test_every_drawing_that_is_pointed_to_exists():
    page = cards.deck() + "".join(cards.card(code) for code in DECK)
    wanted = set(re.findall(r'href="#([^"]+)"', page))
    assert {"face-T", "rank-X", "figure-Q"} <= wanted
    assert wanted <= set(re.findall(r' id="([^"]+)"', page))
