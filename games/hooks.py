"""Every call from a lower layer to a higher one, in the order in which it is made.

They are dotted paths, like Django's MIDDLEWARE, because a lower layer may not import a higher one.
"""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.module_loading import import_string

# Asked on a private site, with the player or None and the scope, before a browser's socket is accepted.
MAY_CONNECT = "games.membership.gate.may_connect"

# Called with the match, in the transaction that creates it. Only the host is seated.
MATCH_OPENED = ("games.lobby.notifications.match_opened",)

# Called with the match, in the transaction that seats the second player. Both players are locked.
MATCH_STARTED = (
    "games.lobby.pairing.leave_for",
    "games.lobby.withdrawals.after_seating",
    "games.lobby.notifications.match_started",
)

# Called with a tournament's match, in the transaction that stores its result.
TOURNAMENT_MATCH_ENDING = ("games.tournaments.scoring.score",)

# Called with the seats for which a correspondence match has begun to wait, in the transaction that sets their `due_at`.
SEATS_AWAITED = ("games.correspondence.turns.note_awaited",)

# Called with the match once its result has committed, and only to refresh pages: a crash may skip them.
# The next move waits for these, so each makes one quick query at most.
MATCH_ENDED = (
    "games.lobby.notifications.match_ended",
    "games.chat.talk.let_the_players_read_the_spectators",
    "games.moderation.notices.tell_what_waited",
)


class FollowUpStep(NamedTuple):
    store: str
    """Called in the transaction that deletes the follow-up's row, so it takes effect once. It must be quick."""
    compute: str | None = None
    """Called first, with the match and outside any transaction. `store` then gets its result in place of the match."""


# What `finish_match` may leave for the worker. Rows hold these keys, so a key never changes.
FOLLOW_UPS = {
    "samples": FollowUpStep(compute="games.moderation.watch.take_samples", store="games.moderation.watch.keep_samples"),
    "review": FollowUpStep(store="games.replays.reviews.queue"),
    "cooldown": FollowUpStep(store="games.lobby.withdrawals.after_abort"),
    "aborting": FollowUpStep(store="games.moderation.watch.look_for_aborting"),
}

# Called with the player, in the transaction that changes their name, while they still have the old one.
PLAYER_RENAMING = (
    "games.moderation.former_names.keep",
    "games.matches.renames.tell_tables",
)

# Called with a guest whose browser is logging in to an account. Nobody can ever be that guest again.
GUEST_LEFT_BEHIND = ("games.tournaments.joining.leave_behind",)

# Called with the player, in the transaction that empties their account, before they are locked.
ACCOUNT_LOCKING = ("games.api.personal_data.lock_tournaments", "games.tournaments.departures.lock_tournaments")

# Called with the player, in the transaction that empties their account. They can no longer take a seat.
ACCOUNT_DELETING = (
    "games.moderation.personal_data.forget",
    "games.api.personal_data.forget",
    "games.accounts.admissions.forget",
    "games.daily.personal_data.forget",
    "games.lobby.pairing.forget",
    "games.replays.personal_data.withdraw_uploads",
    "games.chat.personal_data.forget_what_they_said",
    "games.lifecycle.operations.leave_every_table",
    "games.tournaments.entries.leave_all",
    "games.tournaments.departures.stand_down",
    "games.correspondence.personal_data.forget",
    "games.matches.renames.tell_tables",
)

# The keys of a player's data.json. Each is called with the player, and gives rows for JSON, or as `msgspec.Raw`.
PERSONAL_DATA = {
    "reports": "games.moderation.personal_data.reports",
    "sanctions": "games.moderation.personal_data.sanctions",
    "former_names": "games.moderation.personal_data.former_names",
    "bots": "games.api.personal_data.owned",
    "invitation": "games.accounts.admissions.invitation",
    "login_sheet": "games.accounts.admissions.sheet",
    "login_links": "games.accounts.admissions.login_links",
    "matches": "games.replays.personal_data.matches",
    "uploads": "games.replays.personal_data.uploads",
    "daily_deals": "games.daily.personal_data.first_tries",
    "puzzles": "games.daily.personal_data.answers",
    "tournaments_organised": "games.tournaments.personal_data.organised",
    "tournaments_entered": "games.tournaments.personal_data.entered",
    "correspondence_visits": "games.correspondence.personal_data.visits",
    "mail_consent": "games.correspondence.personal_data.mail_consent",
    "chat": "games.chat.personal_data.what_they_said",
    "ratings": "games.ratings.personal_data.standings",
    "rating_changes": "games.ratings.personal_data.changes",
}


def call(paths: Sequence[str], subject: object) -> None:
    for path in paths:
        import_string(path)(subject)
