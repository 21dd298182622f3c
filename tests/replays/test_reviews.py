"""The reviews as pages. Their figures are tested with the rules."""

import re
from typing import get_args

import pytest
from django.template.loader import render_to_string

from games.engine.simulate import simulate
from games.replays.records import store
from games.rules import GAMES
from games.rules.dash.moves import TakeEdge
from games.rules.dash.review.grades import EdgeGrade
from games.rules.dash.review.reasons import Purpose
from tests.replays.pages import address, words
from tests.support.careless import play_out
from tests.support.reviews import store_review

pytestmark = pytest.mark.django_db


def reviewed(client, record, step=1, view="all"):
    review = store_review(match := store(record, imported=False, listed=False))
    return client.get(address(match, step, view)).text, review


def test_speed_gives_both_players_figures(client):
    page, review = reviewed(client, simulate(GAMES["speed"], levels=("hard", "easy")))
    first, second = review.figures
    assert f"Best reaction {first.best_reaction / 1000:.2f} s {second.best_reaction / 1000:.2f} s" in words(page)
    assert f"no draw between {first.longest_run} cards {second.longest_run} card" in words(page)


def test_a_marked_moment_leads_to_the_position_before_it_with_that_hand_in_view(client):
    records = (play_out("speed", {}, dice).record() for dice in range(50))
    record = next(r for r in records if len({moment.kind for moment in r.review().moments}) == 4)
    page, review = reviewed(client, record, view=0)
    rows = re.findall(r'<li><a href="\?step=(\d+)&amp;view=(\w+)"[^>]*data-needs.*?<b>(.*?)\.</b>', page, re.S)
    titles = {"missed": "Missed play", "longer_run": "Longer run", "clash": "Clash", "misplay": "Misplay"}
    marked = [(str(moment.position), str(moment.seat), titles[moment.kind]) for moment in review.moments]
    assert sorted(rows) == sorted(marked)
    assert page[: page.index("review-more")].count("<li><a href=") == 3
    clash = next(moment for moment in review.moments if moment.kind == "clash")
    assert f"pile by {clash.ms} ms" in words(page)


def test_every_marked_moment_opens_with_the_card_aimed_at_still_on_top():
    steps_back = []
    for dice in range(40):
        record = play_out("speed", {}, dice).record()
        steps = list(record.steps())
        for moment in record.review().moments:
            assert steps[moment.position - 1][1].board.tops[moment.pile] == moment.onto
            if moment.kind == "clash":
                assert steps[moment.position][1].board.tops[moment.pile] != moment.onto
                steps_back.append(moment.seq - moment.position)
            else:
                assert moment.position == moment.seq - 1
    assert min(steps_back) == 2 < max(steps_back)


def test_the_graph_falls_from_twenty_cards_to_none_for_the_winner(client):
    record = simulate(GAMES["speed"])
    page, _ = reviewed(client, record)
    heights = re.findall(
        r"[ V](-?\d+)h", re.search(rf'line seat-{record.entries[-1].event.winner}" d="(.*?)"', page)[1]
    )
    assert (heights[0], heights[-1]) == ("-20", "0")
    assert heights == sorted(heights, key=int)


@pytest.mark.parametrize(
    ("cause", "key", "said"),
    [("edge", 0, "The edge on turn"), ("joker", 9, "The joker on turn"), ("strips", 38, "The strips as")],
)
def test_dash_links_to_what_decided_it(client, cause, key, said):
    page, review = reviewed(client, simulate(GAMES["dash"], {"jokers": True}, ("easy", "easy"), key))
    assert review.decided_by == cause
    assert f'data-step="{review.decided_at}">{said}' in page


def test_dash_gives_the_best_edge_its_cost_and_the_chances_at_this_step(client):
    record = simulate(GAMES["dash"], levels=("easy", "medium"), key=3)
    page, review = reviewed(client, record, step=12)
    graded = [edge.graded for edge in review.edges]
    assert page.count("Best was to") == sum(each.grade != "best" for each in graded) > 0
    worst = max(*graded, *review.strips, key=lambda each: each.cost)
    assert f"Mistake −{round(100 * worst.cost)}" in page
    first, second = next(chance.percent for chance in review.chances if chance.seq == 12)
    now = re.search(r'review-now.*?aria-current="step">(.*?)<span data-seq', page, re.S)[1]
    assert re.findall(r"\d+%", now) == [f"{first}%", f"{second}%"]


def test_every_reason_in_dash_has_a_sentence_of_its_own():
    def said(kind):
        why = Purpose(kind, "KH", "5S", 9, (40, 10) if kind in ("wins_more", "loses_less") else None)
        graded = EdgeGrade(TakeEdge(3, "draw"), 0, "best", why, None)
        return render_to_string("replays/dash/_advice.html", {"graded": graded}).strip()

    kinds = get_args(Purpose.__annotations__["kind"])
    assert len({said(kind) for kind in kinds}) == len(kinds)
    assert said("keeps_spare").startswith("Your last card already matched. Drawing keeps your spare hearts")
