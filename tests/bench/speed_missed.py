"""Prints the recount in docs/reviews.md. Run it with `python -m tests.bench.speed_missed [MATCHES]`."""

import json
import sys
from collections import Counter

from games.engine.record import review_to_json, to_json
from tests.rules.speed import recount


def main(count=960):
    tally = Counter()
    for record in recount.matches(count):
        review, written = record.review(), json.loads(to_json(record))
        told, counted = json.loads(review_to_json(record.id, record.game, review))["missed"], recount.missed(written)
        runs = [figures.longest_run for figures in review.figures]
        tally.update(
            {
                "matches": 1,
                "pauses": sum(event["type"] == "paused" for event in written["events"]),
                "pings": sum(event["type"] == "pinged" for event in written["events"]),
                "missed plays, recounted": len(counted),
                "of those, in the review to the millisecond": sum(play in told for play in counted),
                "in the review alone": sum(play not in counted for play in told),
                "matches whose longest runs differ": int(runs != recount.longest_runs(written)),
            }
        )
    for name, number in tally.items():
        print(f"{name}: {number:,}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
