import pytest

from games.matches import log
from games.matches.models import Match
from games.ratings.models import Outcome, Result
from games.rules import GAMES
from tests.support.matches import is_dealt, play


def table_of(answer):
    return Match.objects.get(pk=answer.url.split("/")[2])


@pytest.mark.parametrize("game", GAMES)
def test_a_visitor_gets_the_chosen_deal_and_comes_back_to_it(db, client, game):
    match = table_of(client.post(f"/play/{game}/guide/"))
    assert (match.origin, match.listed, match.options["timed"]) == ({"kind": "guide"}, False, False)
    play(match, until=is_dealt)
    assert match.rulebook.rules.order_behind(log.read(match.id, match.rulebook)[-1].event) == GAMES[game].guide.deck
    assert table_of(client.post(f"/play/{game}/guide/")) == match
    assert "data-lesson" in client.get(match.get_absolute_url()).text


@pytest.mark.parametrize("game", GAMES)
def test_skipping_is_no_loss_and_leads_to_one_real_match(db, client, game):
    play(guide := table_of(client.post(f"/play/{game}/guide/")), until=is_dealt)
    real = table_of(client.post(f"/play/{game}/guide/skip/"))
    assert (real.origin, real.seats.get(number=1).level) == (None, 1)
    assert table_of(client.post(f"/play/{game}/guide/skip/")) == real
    assert Match.objects.get(pk=guide.id).reason == "abandoned"
    assert not Result.objects.exclude(outcome=Outcome.NONE).exists()
