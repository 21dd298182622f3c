from django.urls import path

from games.tournaments.views import codes, entering

urlpatterns = [
    path("join/", codes.join_by_code, name="join_by_code"),
    path("join/<str:code>/", codes.join_by_code, name="join_by_code"),
    path("tournaments/call/", entering.call, name="tournament_call"),
    path("tournaments/<match:tournament_id>/join/", entering.join, name="join_tournament"),
    path("tournaments/<match:tournament_id>/pause/", entering.pause, name="pause_tournament"),
    path("tournaments/<match:tournament_id>/leave/", entering.leave, name="leave_tournament"),
    path("tournaments/<match:tournament_id>/entry/", entering.entry, name="tournament_entry"),
    path("matches/<match:match_id>/points/", entering.aftermath, name="tournament_aftermath"),
    path("matches/<match:match_id>/tournament/", entering.beside, name="tournament_beside"),
]
