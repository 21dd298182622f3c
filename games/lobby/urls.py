from django.urls import path

from games.lobby.views import challenges, front, guides, pairing, positions, rematches, tables

urlpatterns = [
    path("lobby/news/", front.front_lists, name="lobby_news"),
    path("lobby/sifted/", front.front_lists, name="lobby_sifted"),
    path("lobby/own/", front.own, name="lobby_own"),
    path("lobby/notices/", challenges.notices, name="lobby_notices"),
    path("tables/", front.whole_list, {"which": "open"}, name="open_tables"),
    path("tables/playing/", front.whole_list, {"which": "running"}, name="running_tables"),
    path("tables/yours/", front.whole_list, {"which": "own"}, name="own_tables"),
    path("play/<slug:game>/bot/", tables.play_bot, name="play_bot"),
    path("play/<slug:game>/guide/", guides.start, name="guide"),
    path("play/<slug:game>/guide/skip/", guides.skip, name="skip_guide"),
    path("play/<slug:game>/table/", tables.open_table, name="open_table"),
    path("play/<slug:game>/pair/", pairing.enter, name="pair"),
    path("play/<slug:game>/challenge/<str:name>/", challenges.challenge, name="challenge"),
    path("pairing/", pairing.wait, name="pairing"),
    path("pairing/leave/", pairing.leave, name="leave_pairing"),
    path("matches/<match:match_id>/aftermath/", rematches.panel, name="rematch_panel"),
    path("matches/<match:match_id>/rematch/", rematches.ask, name="rematch"),
    path("matches/<match:match_id>/from/<int:seq>/", positions.play_from, name="play_from"),
    path("matches/<match:match_id>/deal/", positions.same_deal, name="same_deal"),
    path("matches/<match:match_id>/join/", tables.join, name="join"),
    path("matches/<match:match_id>/cancel/", tables.cancel, name="cancel"),
]
