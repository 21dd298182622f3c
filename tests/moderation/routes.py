"""What each route answers to a GET and to a POST: for a visitor, a guest, the player, the opponent, a moderator and
a superuser, in that order, or one answer for all. `login` and `signup` are redirects to those pages."""

READ = ("200", "405")
FORM = ("200", "200")
NOT_YET = ("404", "405")
LOGGED_IN = "login 200 200 200 200 200"
SIGNED_UP = "login signup 200 200 200 200"
SIGNED_UP_AND_SENT_ON = "login signup 302 302 302 302"
NO_VISITOR = "403 302 302 302 302 302"
STAFF_LIST = ("login 403 403 403 200 200", "login 403 403 403 405 405")
# A post with no decision in it. test_roles.py presses every button as everybody.
STAFF_PAGE = ("login 403 403 403 200 200", "login 403 403 403 400 400")
REPORT_OF_OPPONENT = ("200", "403 200 200 403 200 200")

ANSWERS = {
    "/": READ,
    "/rules/": ("302", "405"),
    "/rules/<game>/": READ,
    "/accounts/": (SIGNED_UP, SIGNED_UP),
    "/accounts/signup/": ("200 200 302 302 302 302",) * 2,
    "/accounts/login/": FORM,
    "/accounts/invite/<secret>/": ("404 404 302 302 302 302",) * 2,
    "/in/": FORM,
    "/in/<secret>/": ("404", "404"),
    "/accounts/logout/": ("405", "302"),
    "/accounts/reset/": FORM,
    "/accounts/reset/<uidb64>/<token>/": FORM,
    "/accounts/password/": (SIGNED_UP, SIGNED_UP),
    "/accounts/email/": (SIGNED_UP, SIGNED_UP),
    "/accounts/name/": (SIGNED_UP_AND_SENT_ON, SIGNED_UP_AND_SENT_ON),
    "/accounts/data.json": (SIGNED_UP, SIGNED_UP),
    "/accounts/delete/": (SIGNED_UP, SIGNED_UP),
    "/daily/": READ,
    "/daily/deal/": ("405", "302 302 200 200 302 302"),
    "/daily/puzzles/": ("302", "405"),
    "/daily/puzzles/<puzzle_id>/": READ,
    "/daily/puzzles/<puzzle_id>/answer/": ("405", "400"),
    "/leaderboard/": READ,
    "/manifest.webmanifest": READ,
    "/robots.txt": READ,
    "/colour.css": READ,
    "/logo/<size>.png": NOT_YET,
    "/terms/": NOT_YET,
    "/privacy/": NOT_YET,
    "/imprint/": NOT_YET,
    "/admin/configuration/sitesettings/": ("login 403 403 403 403 200", "login 403 403 403 403 400"),
    "/ladder/": READ,
    "/players/<name>/": READ,
    "/blocked/": (LOGGED_IN, "405"),
    "/blocked/<player_id>/add/": ("405", "403 302 302 404 302 302"),
    "/blocked/<player_id>/remove/": ("405", NO_VISITOR),
    "/lobby/news/": READ,
    "/lobby/own/": READ,
    "/lobby/sifted/": READ,
    "/lobby/notices/": ("204 200 200 200 200 200", "405"),
    "/tables/": READ,
    "/tables/playing/": READ,
    "/tables/yours/": READ,
    "/play/<game>/bot/": ("405", "302"),
    "/play/<game>/guide/": ("405", "302"),
    "/play/<game>/guide/skip/": ("405", "302"),
    "/play/<game>/table/": ("405", "302"),
    # Those who are playing are warned first.
    "/play/<game>/pair/": ("405", "302 302 200 200 302 302"),
    "/play/<game>/challenge/<name>/": (SIGNED_UP, SIGNED_UP_AND_SENT_ON),
    "/pairing/": ("302", "405"),
    "/pairing/leave/": ("405", "302"),
    "/matches/<running>/": READ,
    "/matches/<open>/join/": ("405", "302"),
    "/matches/<running>/join/": ("405", "302"),
    "/matches/<open>/cancel/": ("405", "403 403 302 403 403 403"),
    "/matches/<finished>/aftermath/": READ,
    "/matches/<running>/from/<seq>/": ("404", "404"),
    "/matches/<finished>/from/<seq>/": ("200", "302"),
    "/matches/<running>/deal/": NOT_YET,
    "/matches/<finished>/deal/": ("302", "405"),
    "/matches/<finished>/rematch/": ("405", "403 403 302 302 403 403"),
    "/matches/<finished>/ratings/": READ,
    "/matches/<running>/chat/": READ,
    "/matches/<running>/chat/say/": ("405", "403 403 200 200 200 200"),
    "/matches/<running>/replay/": NOT_YET,
    "/matches/<running>/replay/frames.json": NOT_YET,
    "/matches/<running>/replay/review/": NOT_YET,
    "/matches/<running>/record.json": NOT_YET,
    "/matches/<running>/review.json": NOT_YET,
    "/matches/<finished>/replay/": ("302", "405"),
    "/matches/<finished>/replay/frames.json": READ,
    "/matches/<finished>/replay/review/": ("202", "405"),
    "/matches/<finished>/record.json": READ,
    "/matches/<finished>/review.json": ("202", "405"),
    "/replays/": READ,
    "/replays/bots/": ("405", "302"),
    "/replays/import/": (SIGNED_UP, "login signup 400 400 400 400"),
    "/replays/import/remove/": (SIGNED_UP_AND_SENT_ON, SIGNED_UP_AND_SENT_ON),
    "/matches/<finished>/replay/remove/": ("login signup 404 404 404 404",) * 2,
    "/replays/mine.jsonl": (LOGGED_IN, "405"),
    "/turns/next/": ("login 302 302 302 302 302", "405"),
    # Neither is a correspondence match, there is no mail server, and no such key. tests/correspondence has the rest.
    "/matches/<running>/visit/": ("405", "404"),
    "/turns/mail/": ("login signup 404 404 404 404",) * 2,
    "/turns/mail/<key>/confirm/": ("404", "404"),
    "/turns/mail/<key>/stop/": ("404", "404"),
    "/tournaments/": READ,
    "/tournaments/new/": (SIGNED_UP, SIGNED_UP),
    "/tournaments/now.json": READ,
    **{
        f"/tournaments/<tournament_id>/{rest}": READ
        for rest in ("", "qr.svg", "standings.json", "standings.csv", "projector/", "entrants/<entrant_id>/")
    },
    "/tournaments/<tournament_id>/projector/<running>/": ("404", "405"),
    **{
        f"/tournaments/<tournament_id>/{rest}/": ("405", "403 403 403 302 403 403")
        for rest in ("start", "end", "again", "stop-repeating", "entrants/<entrant_id>/remove")
    },
    "/join/": READ,
    "/join/<code>/": ("302", "405"),
    "/tournaments/call/": ("204 200 200 200 200 200", "405"),
    "/tournaments/<tournament_id>/entry/": READ,
    # A visitor is asked for a nickname.
    "/tournaments/<tournament_id>/join/": ("302", "200 302 302 302 302 302"),
    "/tournaments/<tournament_id>/pause/": ("405", "302"),
    "/tournaments/<tournament_id>/leave/": ("405", "302"),
    "/matches/<finished>/points/": ("404", "405"),
    "/matches/<finished>/tournament/": ("404", "405"),
    "/lobby/tournaments/": READ,
    "/players/<name>/tournaments/": READ,
    # Its only player is its organiser, who is the opponent.
    "/tournaments/<tournament_id>/report/": REPORT_OF_OPPONENT,
    "/bots/": READ,
    "/accounts/bots/": (SIGNED_UP, SIGNED_UP),
    "/accounts/bots/<bot_id>/token/": ("login signup 404 200 404 404", "login signup 404 302 404 404"),
    "/accounts/bots/<bot_id>/token/check/": ("login signup 404 200 404 404", "405"),
    "/accounts/bots/<bot_id>/name/": ("login signup 404 302 404 404", "login signup 404 200 404 404"),
    "/accounts/bots/<bot_id>/delete/": ("login signup 404 200 404 404", "login signup 404 302 404 404"),
    "/tournaments/<tournament_id>/guests/": ("405", "403 403 403 403 403 400"),
    # A login is no token.
    "/api/v1/matches": ("401", "401"),
    "/api/v1/matches/<open>/join": ("405", "401"),
    "/api/v1/tournaments": ("405", "401"),
    "/api/v1/tournaments/<tournament_id>": ("401", "405"),
    **{f"/api/v1/tournaments/<tournament_id>/{action}": ("405", "401") for action in ("join", "leave", "start")},
    "/api/v1/tournaments/<tournament_id>/end": ("405", "401"),
    "/api/": ("404", "404"),
    "/report/<player_id>/": REPORT_OF_OPPONENT,
    "/matches/<running>/report/<line_id>/": REPORT_OF_OPPONENT,
    # Somebody with no seat must say which of the two they mean.
    "/matches/<running>/report/": ("200", "403 400 200 200 400 400"),
    "/standing/": (LOGGED_IN, "405"),
    "/standing/notices/": READ,
    "/standing/seen/": ("405", NO_VISITOR),
    "/standing/<sanction_id>/appeal/": ("405", "403 404 404 302 404 404"),
    "/admin/": STAFF_LIST,
    "/admin/login/": FORM,
    "/admin/accounts/player/<player_id>/delete/": ("login 403 403 403 403 200", "login 403 403 403 403 302"),
    **{
        f"/admin/accounts/{rest}/": ("login 403 403 403 403 200", "login 403 403 403 403 400")
        for rest in ("invitation", "sheet", "sheet/<object_id>/change", "sheet/<object_id>/add")
    },
    "/admin/accounts/invitation/<object_id>/change/": ("login 403 403 403 403 200", "login 403 403 403 403 302"),
}
for section in ("case", "sanction", "action"):
    ANSWERS |= {f"/admin/moderation/{section}/": STAFF_LIST}
    ANSWERS |= {f"/admin/moderation/{section}/<object_id>/change/": STAFF_PAGE}
for section in ("accounts/player", "matches/match", "chat/line", "tournaments/tournament"):
    ANSWERS |= {f"/admin/{section}/": STAFF_LIST, f"/admin/{section}/<object_id>/change/": STAFF_PAGE}

POSTED = {
    "/matches/<running>/chat/say/": {"text": "My own words"},
    "/standing/<sanction_id>/appeal/": {"appeal": "Please"},
    **{route: {"reason": "abuse"} for route in ANSWERS if "/report/" in route},
}
