"""Do the admin's searches and filters stay quick? Run it with `python -m tests.bench.moderation [--postgres]`.

Two real servers hold 10,000 and 100,000 matches, as many chat lines, and a case and a sanction for every tenth match.
"""

import argparse
import tempfile
from contextlib import ExitStack
from statistics import median

from tests.bench.pages import SIZES, fetch
from tests.support.server import Server
from tests.support.services import Postgres, Redis

WARM_UP, ROUNDS = 2, 15
STOCK = """
from games.chat.models import Line
from games.moderation.models import Action, Case, Report, Sanction
from tests.bench.store import fill
from tests.support.moderation import make_moderator

fill(matches)
mia, rival, lines = make_moderator("mia"), occupant("rival"), list(Line.objects.order_by("id"))[::9][: matches // 10]
cases = Case.objects.bulk_create(Case(player_id=line.author_id, outcome="upheld") for line in lines)
cases += [Case.objects.create(player=occupant("regular"))]
Report.objects.bulk_create(
    Report(case=case, reporter=mia if case.pk % 100 == 50 else None, reason="abuse", match_id=line.match_id, line=line)
    for case, line in zip(cases, [*lines, lines[0]])
)
actions = Action.objects.bulk_create(
    Action(moderator=mia, kind="warn", reason="Rude", player_id=case.player_id, case=case) for case in cases[:-1]
)
Sanction.objects.bulk_create(Sanction(action=action, player_id=action.player_id) for action in actions)
if connection.vendor == "postgresql":
    connection.cursor().execute("VACUUM ANALYZE")
result = {"match": lines[0].match_id}
"""
FOUND, NOTHING = "result_list", "Nothing found"
PAGES = [
    ("/admin/", "1 report"),
    ("/admin/moderation/case/?state=upheld", FOUND),
    ("/admin/accounts/player/?q=regul", FOUND),
    ("/admin/matches/match/", FOUND),
    ("/admin/matches/match/?game=dash&status=ended&page=20", FOUND),
    ("/admin/matches/match/?q={match}", FOUND),
    ("/admin/matches/match/?q=member77", FOUND),
    ("/admin/matches/match/?q=regular", FOUND),
    ("/admin/matches/match/?kind=voided", NOTHING),
    ("/admin/chat/line/?q=good", FOUND),
    ("/admin/chat/line/?q=turnip", NOTHING),
    ("/admin/moderation/action/?q=regular", FOUND),
    ("/admin/moderation/action/?q=turnip", NOTHING),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="use a private PostgreSQL instead of SQLite")
    with ExitStack() as stack:
        postgres = stack.enter_context(Postgres()) if parser.parse_args().postgres else None
        folder, sites = stack.enter_context(tempfile.TemporaryDirectory()), {}
        for size in SIZES:
            variables = {"DATABASE_URL": postgres.new_database()} if postgres else {}
            if postgres:
                variables |= {"REDIS_URL": stack.enter_context(Redis()).url, "CARDGAMES_SECRET_KEY": "k" * 50}
            server = stack.enter_context(Server(f"{folder}/{size}", **variables))
            server.stop()
            names = server.run(STOCK, matches=size)
            sites[size] = server.start(), server.player("mia"), names
        print(f"| Page | {SIZES[0]:,} matches | {SIZES[1]:,} matches | Ratio |\n|---|---|---|---|")
        for path, expected in PAGES:
            rounds = [
                [fetch(server, path.format(**names), login, expected) for server, login, names in sites.values()]
                for _ in range(WARM_UP + ROUNDS)
            ]
            few, many = map(median, zip(*rounds[WARM_UP:], strict=True))
            print(f"| `{path}` | {few:.0f} ms | {many:.0f} ms | {many / few:.2f} |", flush=True)


if __name__ == "__main__":
    main()
