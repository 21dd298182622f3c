"""Prints the cost of a page's count and of the search for mail. Run it with `python -m tests.bench.turns`.

Two sites are measured in turn, so that a busy machine slows both alike. Every seat has a warning still to come.
"""

import tempfile
from contextlib import ExitStack
from statistics import median

from tests.support.server import Server

SIZES = (100, 10_000)
SET_UP = """
from games.correspondence.models import Visit
from games.matches.models import Seat
from tests.support.waiting import fill

fill(size)
seats = Seat.objects.exclude(due_at=None).filter(match__events__type="dealt")
visits = [Visit(seat=seat, player_id=seat.player_id, mail_at=seat.due_at) for seat in seats]
Visit.objects.all().delete()
Visit.objects.bulk_create(visits, batch_size=500)
"""
MEASURE = """
import time, timeit
from games.correspondence import mailer, turns

player = Player.objects.get(username="far5").pk
assert len(turns.wanting(player).moves) == 20
result = timeit.timeit(job, timer=time.process_time, number=100, globals=globals()) * 10
"""
JOBS = {"A player's 20 moves": "turns.wanting(player)", "The search for mail": "mailer.due()"}


def main():
    with ExitStack() as stack:
        servers = [stack.enter_context(Server(stack.enter_context(tempfile.TemporaryDirectory()))) for _ in SIZES]
        for server, size in zip(servers, SIZES, strict=True):
            server.stop()
            server.run(SET_UP, size=size)
        for title, job in JOBS.items():
            rounds = [[server.run(MEASURE, job=job) for server in servers] for _ in range(9)]
            few, many = map(median, zip(*rounds, strict=True))
            print(f"| {title}, ms | {few:.2f} | {many:.2f} | {many / few:.2f} |")


if __name__ == "__main__":
    main()
