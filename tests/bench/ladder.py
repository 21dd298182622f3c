"""Prints the figures in docs/ladder.md. Run it with `python -m tests.bench.ladder`.

One player has so many wins over Speed's bots, spread over twelve weeks, each with a stored review.
"""

import tempfile
import time
from datetime import timedelta
from statistics import median

from tests.support.server import Server

SIZES = (100, 1_000, 10_000)


def measure(wins):
    """Runs in the server's shell. Adds the wins, and returns the median processor milliseconds."""
    from django.db import transaction
    from django.utils import timezone

    from games.accounts.models import Player
    from games.ladder import progress, reactions
    from games.matches.models import Match, Seat
    from games.ratings.models import Result
    from games.replays.models import StoredReview
    from tests.support.matches import played_match
    from tests.support.reviews import store_review

    ada = Player.objects.get(username="ada")
    store_review(real := played_match(ada, 1))
    game, review = real.rulebook, StoredReview.objects.get(match=real)
    with transaction.atomic():
        for number in range(wins):
            ended_at, level = timezone.now() - timedelta(weeks=11) * (1 - number / wins), number % 10 + 1
            match = Match.objects.create(
                game=game.name, options=real.options, status="ended", ended_at=ended_at, has_replay=True
            )
            Seat.objects.bulk_create(
                [Seat(match=match, number=0, player=ada), Seat(match=match, number=1, level=level)]
            )
            Result.objects.create(
                match=match, player=ada, outcome="win", winning_ms=number, game=game.name, listed=False
            )
            StoredReview.objects.create(match=match, state="done", version=review.version, findings=review.findings)

    def took(read):
        began = time.process_time()
        assert read(ada, game)
        return (time.process_time() - began) * 1000

    return [median(took(read) for _ in range(21)) for read in (progress.climb_of, reactions.weeks_of)]


def main():
    print("| Wins over bots | Levels and best times, ms | Reactions, ms |\n|--:|--:|--:|")
    for wins in SIZES:
        with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
            server.player("ada")
            server.stop()
            levels, weeks = server.run("from tests.bench.ladder import measure; result = measure(wins)", wins=wins)
        print(f"| {wins:,} | {levels:.0f} | {weeks:.0f} |", flush=True)


if __name__ == "__main__":
    main()
