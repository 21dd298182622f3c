from django.urls import path, re_path

from games.api import directory, own_bots, tournaments, views

urlpatterns = [
    path("bots/", directory.bots, name="bots"),
    path("accounts/bots/", own_bots.own_bots, name="own_bots"),
    path("accounts/bots/<int:bot_id>/token/", own_bots.replace_token, name="bot_token"),
    path("accounts/bots/<int:bot_id>/token/check/", own_bots.check_token, name="bot_token_check"),
    path("accounts/bots/<int:bot_id>/name/", own_bots.rename, name="bot_rename"),
    path("accounts/bots/<int:bot_id>/delete/", own_bots.delete, name="bot_delete"),
    path("api/v1/matches", views.matches),
    path("api/v1/matches/<match:match_id>/join", views.join),
    path("api/v1/tournaments", tournaments.make),
    path("api/v1/tournaments/<match:tournament_id>", tournaments.show),
    path("api/v1/tournaments/<match:tournament_id>/join", tournaments.join),
    path("api/v1/tournaments/<match:tournament_id>/leave", tournaments.leave),
    path("api/v1/tournaments/<match:tournament_id>/start", tournaments.start),
    path("api/v1/tournaments/<match:tournament_id>/end", tournaments.end),
    re_path("^api/", views.nowhere),
]
