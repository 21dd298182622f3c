from django.urls import path, re_path

from games.api import tournaments, views

urlpatterns = [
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
