"""Reviews without a server's worker."""

from games.replays import review_worker, reviews
from games.replays.models import StoredReview


def store_review(match):
    """Makes and stores this match's review now, so that its replay shows it. Returns the review."""
    findings, version = review_worker.job_for(match)(), match.rulebook.analysis.version
    StoredReview(match=match, state=StoredReview.State.DONE, version=version, findings=findings).save()
    return reviews.stored([match])[match.id]
