from datetime import timedelta

import pytest
from django.utils import timezone

from games.matches.models import FollowUp, Match
from games.push.pages import SITE
from games.replays.models import StoredReview
from tests.support.matches import make_match, played_match
from tests.support.tournaments import make_players, make_tournament


@pytest.fixture(autouse=True)
def backup_file(settings, tmp_path):
    settings.LAST_BACKUP_FILE = tmp_path / "last-backup"
    return settings.LAST_BACKUP_FILE


@pytest.fixture
def busy_site(runtime, ada, bob, eve):
    """Something of every figure, beside something that must not count for it."""
    now = timezone.now()
    finished = [played_match(ada, bob), *(played_match(ada, "easy") for _ in range(4))]
    Match.objects.filter(pk=finished[0].pk).update(ended_at=now - timedelta(days=2))
    FollowUp.objects.all().delete()
    FollowUp.objects.bulk_create(FollowUp(match=finished[tries], step="review", attempts=tries) for tries in range(3))
    reviews = [
        {"state": "queued", "since": now - timedelta(minutes=10)},
        {"state": "queued", "failures": 1},
        {"state": "failed"},
        {"state": "failed", "since": now - timedelta(days=2)},
        {"state": "done", "since": now - timedelta(days=3), "failures": 1},
    ]
    StoredReview.objects.bulk_create(StoredReview(match=m, **row) for m, row in zip(finished, reviews, strict=True))

    make_match(ada, bob), make_match(eve)
    for _ in range(2):
        make_match(ada, eve, "dash", {"correspondence": True})
    make_tournament(ada, make_players(2), started=True), make_tournament(bob)
    for member in (ada.pk, ada.pk, bob.pk, "visitor-1"):
        runtime.presence.enter(SITE, str(member))
