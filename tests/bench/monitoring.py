"""Do the overview and /metrics stay quick? Run it with `python -m tests.bench.monitoring [--postgres] [--plans]`.

Three sites are asked in turn, through Django's client. The second is the first with years of history behind it.
"""

import argparse
import tempfile
from contextlib import ExitStack

from tests.support.server import Server
from tests.support.services import Postgres, Redis, cluster_variables

# Matches, and the days over which they ended.
SITES = {"Small": (3_000, 30), "Old": (200_000, 2_000), "Busy": (200_000, 30)}
ROUNDS = 7
STOCK = """
import random
from datetime import timedelta
from django.db import transaction
from django.utils import timezone
from cardgames import database
from cardgames.runtime import Runtime
from games.matches.models import FollowUp, Seat
from games.moderation.models import Action, Case, Sanction
from games.replays.models import StoredReview

database.prepare()
Runtime().activate()
dice, now = random.Random(0), timezone.now()
boss = Player.objects.create(username="boss", is_staff=True, is_superuser=True)
crowd = [Player(username=f"p{n}", folded_name=f"p{n}", name_shape=f"p{n}") for n in range(matches // 20)]
crowd = [player.pk for player in Player.objects.bulk_create(crowd)]


def insert(like, names, rows):
    "Many times quicker than bulk_create. The other columns are those of `like`."
    fields = [field for field in like._meta.concrete_fields if field.name != "id" and field.column not in names]
    rest = [field.get_db_prep_save(getattr(like, field.attname), connection) for field in fields]
    columns = [*names, *(field.column for field in fields)]
    table, cursor = f"{like._meta.db_table} ({', '.join(columns)})", connection.cursor()
    if connection.vendor == "sqlite":
        values = ", ".join(["%s"] * len(columns))
        return cursor.executemany(f"INSERT INTO {table} VALUES ({values})", [(*row, *rest) for row in rows])
    with cursor.copy(f"COPY {table} FROM STDIN") as copy:
        for row in rows:
            copy.write_row((*row, *rest))
    # Or foreign keys are checked by a plan that was made for an empty table.
    cursor.execute(f"ANALYZE accounts_player, {like._meta.db_table}")


stamp = connection.ops.adapt_datetimefield_value
ends = {f"{dice.getrandbits(48):012x}": stamp(now - timedelta(days=days * n / matches)) for n in range(matches)}
with transaction.atomic():
    over = Match(game="speed", options={}, status="ended", has_replay=True)
    insert(over, ["id", "created_at", "ended_at"], ((key, at, at) for key, at in ends.items()))
    seats = ((key, *seat) for key in ends for seat in enumerate(dice.sample(crowd, 2)))
    insert(Seat(), ["match_id", "number", "player_id"], seats)
    insert(StoredReview(state="done"), ["match_id"], zip(ends))
    cases = Case.objects.bulk_create(Case(player_id=pk, outcome="upheld") for pk in crowd[::5])
    actions = [Action(moderator=boss, kind="warn", player_id=case.player_id, case=case) for case in cases]
    Action.objects.bulk_create(actions)
    Sanction.objects.bulk_create(Sanction(action=action, player_id=action.player_id) for action in actions)
FollowUp.objects.bulk_create(FollowUp(match_id=key, step="review") for key in list(ends)[:5])
for pk in crowd[:5]:
    make_match(Player.objects.get(pk=pk), "easy")
if connection.vendor == "postgresql":
    connection.cursor().execute("VACUUM ANALYZE")
"""
ASK = """
import time
from django.core.cache import cache
from django.test.utils import CaptureQueriesContext

client = browser_of(occupant("boss"), headers={"Host": "localhost", "Authorization": "Bearer bench"})
client.get("/healthz")  # A new client loads the middleware.
if cold:
    cache.clear()
with CaptureQueriesContext(connection) as queries:
    began = time.perf_counter()
    assert expected in client.get(path).text
    result = [(time.perf_counter() - began) * 1000]
for query in list(queries) if plans else ():
    with connection.cursor() as cursor:
        cursor.execute(f"{connection.ops.explain_prefix} {query['sql']}")
        result += [f"{query['time']} s: {query['sql'][:100]}", *(f"    {row[-1]}" for row in cursor.fetchall())]
"""
PAGES = {
    "`/admin/`, counting all 30 days": {"path": "/admin/", "expected": "day-plot", "cold": True},
    "`/admin/`": {"path": "/admin/", "expected": "day-plot", "cold": False},
    "`/metrics`": {"path": "/metrics", "expected": "cardgames_matches_today", "cold": False},
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="use a private PostgreSQL and Redis instead of SQLite")
    parser.add_argument("--plans", action="store_true", help="print the old site's query plans too")
    options = parser.parse_args()
    with ExitStack() as stack:
        postgres = stack.enter_context(Postgres()) if options.postgres else None
        folder, sites = stack.enter_context(tempfile.TemporaryDirectory()), {}
        for name, (matches, days) in SITES.items():
            variables = {"CARDGAMES_METRICS_TOKEN": "bench"}
            if postgres:
                variables |= cluster_variables(postgres, stack.enter_context(Redis()))
            site = sites[name] = stack.enter_context(Server(f"{folder}/{name}", **variables))
            # Or its workers would do the follow-ups.
            site.stop()
            site.run(STOCK, matches=matches, days=days)
        print(f"| Quickest of {ROUNDS} | {' | '.join(SITES)} | Old over small |\n|---{'|--:' * 4}|")
        for title, page in PAGES.items():
            rounds = [[site.run(ASK, plans=False, **page)[0] for site in sites.values()] for _ in range(ROUNDS)]
            times = list(map(min, zip(*rounds, strict=True)))
            print(f"| {title} | {' | '.join(f'{ms:.0f} ms' for ms in times)} | {times[1] / times[0]:.2f} |", flush=True)
        if options.plans:
            print(*sites["Old"].run(ASK, plans=True, **PAGES["`/admin/`"])[1:], sep="\n")


if __name__ == "__main__":
    main()
