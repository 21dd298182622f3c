from datetime import timedelta

import pytest
from django.utils import timezone

from games.lifecycle import operations
from games.lobby import rematches
from games.lobby.models import Rematch
from games.matches.models import Match
from tests.support.matches import is_dealt, make_match, play
from tests.support.migrations import migrate


@pytest.mark.django_db(transaction=True)
def test_a_run_of_rematches_keeps_its_score_and_its_offer(ada, bob):
    run = [make_match(ada, bob) for _ in range(3)]
    for age, match in zip((3, 2, 1), run, strict=True):
        play(match, until=is_dealt)
        operations.resign(match, bob.pk)
        Match.objects.filter(pk=match.pk).update(ended_at=timezone.now() - timedelta(minutes=age))
    run.append(make_match(ada, invited=bob))
    try:
        old = migrate(("lobby", "0001_initial")).get_model("lobby", "Rematch")
        for number in (2, 3, 1):
            old.objects.create(previous_id=run[number - 1].id, match_id=run[number].id, first_id=run[0].id)
    finally:
        migrate()
    run = [Match.objects.get(pk=match.pk) for match in run]
    assert [rematches.score(match).wins for match in run] == [(1, 0), (2, 0), (3, 0), (3, 0)]
    assert rematches.after(run[2]) == run[3]
    assert Rematch.objects.create(previous=run[2], match=make_match(bob, invited=ada), first=run[0]).pk == 4
