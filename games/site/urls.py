from django.urls import path

from games.site import robots
from games.site.views import front, players, table

urlpatterns = [
    path("", front.front, name="lobby"),
    path("lobby/tournaments/", front.tournament_news, name="front_tournaments"),
    path("matches/<match:match_id>/", table.table, name="table"),
    path("players/<str:name>/", players.profile, name="profile"),
    path("players/<str:name>/tournaments/", players.tournaments, name="profile_tournaments"),
    path("accounts/", players.account, name="account"),
    path("robots.txt", robots.robots_txt, name="robots"),
]
