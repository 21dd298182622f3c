"""Playing cards in templates: `{% card "7H" %}`, and their names in words."""

from collections.abc import Iterable
from functools import cache

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import get_text_list

register = template.Library()

RANK_WORDS = {
    "A": "ace",
    "2": "two",
    "3": "three",
    "4": "four",
    "5": "five",
    "6": "six",
    "7": "seven",
    "8": "eight",
    "9": "nine",
    "T": "ten",
    "J": "jack",
    "Q": "queen",
    "K": "king",
    "X": "joker",
}
SUIT_WORDS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}

# Each rank's pips on a 100 by 140 card: those drawn twice, once upside down, and those drawn once.
FACES = [
    ("A", "", "50 70h0"),
    ("2", "50 30h0", ""),
    ("3", "50 30h0", "50 70h0"),
    ("4", "36 30H64", ""),
    ("5", "36 30H64", "50 70h0"),
    ("6", "36 30H64", "36 70H64"),
    ("7", "36 30H64", "36 70H64L50 50"),
    ("8", "36 30H64L50 50", "36 70H64"),
    ("9", "36 24H64V54H36", "50 70h0"),
    ("T", "36 24H64V55H36L50 39", ""),
    *((figure, "", "") for figure in "JQKX"),
]


@register.filter
def rank_word(code: str) -> str:
    return RANK_WORDS[code[0]]


@register.filter
def rank_name(code: str) -> str:
    """A number in figures, and any other rank in words."""
    return "10" if code[0] == "T" else code[0] if code[0].isdigit() else rank_word(code)


@register.filter
def suit_word(code: str) -> str:
    """Takes a card or a bare suit letter. A joker has no suit."""
    return SUIT_WORDS.get(code[-1], "")


@register.filter
def card_name(code: str | None) -> str:
    if not code:
        return "face-down card"
    suit = suit_word(code)
    return f"{rank_word(code)} of {suit}" if suit else rank_word(code)


@register.filter
def card_list(codes: Iterable[str]) -> str:
    return str(get_text_list([f"the {card_name(code)}" for code in codes], "and"))


@register.filter
def rank_list(ranks: str) -> str:
    return str(get_text_list([f"{'an' if rank in 'A8' else 'a'} {rank_word(rank)}" for rank in ranks], "and"))


@register.simple_tag
def card(code: str | None) -> SafeString:
    """The card's face, or a back for None."""
    return _drawn(code or None)


@register.simple_tag
def cards(codes: str) -> SafeString:
    """Several cards written out, for pictured examples: `{% cards "7H 8S ?" %}`, where ? is a back."""
    return mark_safe("".join(card(None if code == "?" else code) for code in codes.split()))


@cache
def _drawn(code: str | None) -> SafeString:
    return mark_safe(render_to_string("boards/card.html", {"card": code, "name": card_name(code)}).strip())


@register.simple_tag
def deck() -> SafeString:
    """The drawings that cards point to. A page that shows cards needs them once; base.html has them."""
    return _deck()


@cache
def _deck() -> SafeString:
    return render_to_string("boards/deck.html", {"faces": FACES})
