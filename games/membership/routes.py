"""What an outsider may open on a private site, by the names of its routes. Every other route is for members."""

FOR_EVERYBODY = {
    *("first_rules", "rules", "manifest", "robots"),
    *("site_colour", "site_icon", "terms", "privacy", "imprint"),
    *("account_signup", "account_login", "admin:login", "account_logout", "account_reset", "password_reset_confirm"),
    *("invitation", "login_code", "login_link"),
    # The link's key proves whose mail it is, and a mail program's one-click request cannot log in.
    "stop_mail",
}

# These show people only what is their own.
_SANCTIONS = {"account_status", "moderation_notices", "acknowledge", "appeal"}
FOR_THE_SUSPENDED = {*_SANCTIONS, "account", "account_password", "account_email", "account_data", "account_delete"}
FOR_GUESTS = {*_SANCTIONS, "tournament_call", "server_time", "blocked", "unblock"}

# For the guests of the tournament that the address names.
OF_A_TOURNAMENT = {
    *("tournament", "tournament_qr_code", "standings_json", "standings_csv", "projector", "projected_table", "entrant"),
    *("join_tournament", "pause_tournament", "leave_tournament", "tournament_entry", "report_tournament"),
}

# For the guests of the tournament in which the address's match is played.
OF_A_MATCH = {
    *("table", "tournament_aftermath", "tournament_beside", "chat", "say"),
    *("replay", "replay_frames", "replay_review", "record", "review", "report_match", "report_line"),
}
