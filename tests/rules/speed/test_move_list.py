from games.engine.events import Paused, Resumed
from games.rules.speed.events import Flipped, Played
from games.rules.speed.move_list import move_list
from games.rules.speed.moves import Draw
from tests.rules.speed import recount
from tests.support.table import cards, speed


def test_a_players_cards_on_one_pile_are_one_line_parted_where_they_drew():
    table = speed(hands=("5H 6H TH KH", "8S QS"), reserves=("7H", "2S"), centre=("4D", "9D"))
    table.play(0, "5H")
    table.send(1, Draw())
    table.play(0, "6H")
    table.send(0, Draw())
    table.play(0, "7H")
    table.play(0, "TH", pile=1)
    table.play(1, "8S")
    assert [line[:6] for line in move_list(table.log)[1:]] == [
        (3, 3, "started", (cards("4D 9D"),), None, None),
        (4, 8, "played", (cards("5H 6H"), cards("7H")), 0, 0),
        (9, 9, "played", (cards("TH"),), 0, 1),
        (10, 10, "played", (cards("8S"),), 1, 0),
    ]


def test_flips_and_pauses_with_no_play_between_are_one_line():
    table = speed(hands=("KH", "KS"), centre=("4D", "9D"), sides=("5C 6C", "7C 8C"))
    table.write(Flipped(("5C", "7C")), Paused(), Resumed(), Flipped(("6C", "8C")), Paused())
    assert [line[:4] for line in move_list(table.log)[2:]] == [(4, 8, "flipped", (cards("6C 8C"),))]


def test_every_card_played_is_listed_once_and_the_lines_are_in_order():
    for record in recount.matches(32):
        lines = move_list(record.entries)
        played = [(e.seat, e.pile, card) for *_, e in record.entries if isinstance(e, Played) for card in e.cards]
        assert [(line.seat, line.pile, c) for line in lines if line.type == "played" for c in line.cards] == played
        bounds = [seq for line in lines for seq in (line.seq, line.until)]
        assert bounds == sorted(bounds)
