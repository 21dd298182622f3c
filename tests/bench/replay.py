"""Prints the cost of a replay and of the archive, for docs/replays.md: `python -m tests.bench.replay`."""

import gzip
import os
import time
import tracemalloc
from datetime import timedelta
from functools import partial
from statistics import median

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
os.environ.pop("DATABASE_URL", None)
django.setup()

from django.core.management import call_command  # noqa: E402
from django.db import transaction  # noqa: E402
from django.test import Client  # noqa: E402
from django.utils import timezone  # noqa: E402

from cardgames.runtime import Runtime  # noqa: E402
from games.accounts.models import Player  # noqa: E402
from games.boards.render import html  # noqa: E402
from games.engine.bots import next_plan  # noqa: E402
from games.engine.cards import SEATS  # noqa: E402
from games.engine.moves import Refusal  # noqa: E402
from games.engine.simulate import simulate  # noqa: E402
from games.engine.verify import verify  # noqa: E402
from games.matches.models import Match, Seat  # noqa: E402
from games.replays.records import store  # noqa: E402
from games.rules import GAMES  # noqa: E402
from games.rules.speed.moves import Play  # noqa: E402
from tests.support.pool import InlineLane  # noqa: E402
from tests.support.reviews import store_review  # noqa: E402
from tests.support.table import Table  # noqa: E402

ROUNDS = 9
client = Client(headers={"Host": "localhost"})


def speed_of_length(events):
    """The cards run out after some 50 events, so a long match has many misplays. Each is a line and a moment."""
    table = Table("speed", timed=False).deal()
    while not table.state.result:
        table.wait(800)
        for seat in SEATS:
            plan = next_plan(table.state, seat, "easy", table.seed)
            if not plan:
                continue
            view = table.view(seat)
            played = 40 - sum(view.hand_sizes) - sum(view.reserve_sizes)
            fitting = {
                move.cards[0] for move in table.game.visibility.legal(view, seat) if getattr(move, "pile", 1) == 0
            }
            wrong = [card for card in view.hands[seat] if card and card not in fitting]
            while wrong and len(table.log) < events * played / 35:
                outcome = table.send(seat, Play(0, (wrong[len(table.log) % len(wrong)],), view.tops[0]))
                assert isinstance(outcome, Refusal)
                table.now += 800
                if len(table.log) % 50 == 0:
                    break  # Before the table is given up as idle.
            table.send(seat, plan.move)
    return verify(table.record())


def get(*paths):
    responses = [client.get(path) for path in paths]
    assert all(response.status_code == 200 for response in responses)
    return b"".join(response.content for response in responses)


def cpu_ms(work):
    start = time.process_time()
    work()
    return (time.process_time() - start) * 1000


def forget_all():
    """A new runtime, which does the worker's share in this process, so that it is counted."""
    html.cache_clear()
    runtime = Runtime()
    runtime.pool.replays = InlineLane()
    runtime.activate()


def cost_of_replays(records):
    """The page and its frames, with nothing rendered beforehand, and then again."""
    forget_all()
    ids = [store(record, imported=False, listed=False).id for record in records]
    for match in Match.objects.filter(pk__in=ids):
        store_review(match)
    opens = [partial(get, f"/matches/{i}/replay/?step=20&view=all", f"/matches/{i}/replay/frames.json") for i in ids]
    sizes = [len(gzip.compress(open_it())) for open_it in opens]
    times, peaks = [[] for _ in ids], []
    for _ in range(ROUNDS):
        for open_it, own in zip(opens, times, strict=True):
            forget_all()
            own.append((cpu_ms(open_it), cpu_ms(open_it)))
    for open_it in opens:
        forget_all()
        tracemalloc.start()
        open_it()
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    rows = [
        (len(r.entries), *map(median, zip(*t, strict=True)), p / 1000, s / 1000)
        for r, t, p, s in zip(records, times, peaks, sizes, strict=True)
    ]
    print("| Events | CPU, ms | Again, ms | Peak memory, KB | Sent, gzipped, KB |\n|--:|--:|--:|--:|--:|")
    for row in rows:
        print("|", " | ".join(f"{x:,.0f} (×{x / usual:.1f})" for x, usual in zip(row, rows[0], strict=True)), "|")


@transaction.atomic
def fill_archive(start, stop, players):
    now = timezone.now()
    matches = Match.objects.bulk_create(
        Match(
            game=("speed", "dash")[n % 2],
            options={},
            status="ended",
            has_replay=True,
            ended_at=now - timedelta(minutes=n),
            winner=n // 2 % 2,
            reason="timeout" if n % 9_999 == 1 else "out_of_cards",
        )
        for n in range(start, stop)
    )
    Seat.objects.bulk_create(Seat(match=m, number=0, player=players[n % len(players)]) for n, m in enumerate(matches))
    Seat.objects.bulk_create(Seat(match=match, number=1, label="easy", level=2, is_bot=True) for match in matches)
    return matches[-100].id


def cost_of_archive():
    players = [Player.objects.create_user(name) for name in ("ada", *(f"other{chr(0x4E00 + n)}" for n in range(39)))]
    searches = [
        "",
        "older={deep}",
        "game=dash&result=won",
        "player=ada",
        "player=easy",
        "result=timeout",
        "player=hard",
    ]
    columns = []
    for start, stop in ((0, 1_000), (1_000, 100_000)):
        deep = fill_archive(start, stop, players)
        pages = [partial(get, f"/replays/?{search.format(deep=deep)}") for search in searches]
        columns.append([median(cpu_ms(page) for _ in range(ROUNDS)) for page in pages])
    print("| Search | CPU at 1,000 matches, ms | At 100,000 |\n|---|--:|--:|")
    for search, few, many in zip(searches, *columns, strict=True):
        print(f"| {search} | {few:.0f} | {many:.0f} (×{many / few:.1f}) |")


if __name__ == "__main__":
    call_command("migrate", verbosity=0)
    usual = sorted((simulate(GAMES["speed"], key=key) for key in range(21)), key=lambda r: len(r.entries))[10]
    cost_of_replays([usual, *(speed_of_length(len(usual.entries) * times) for times in (11, 50))])
    cost_of_archive()
