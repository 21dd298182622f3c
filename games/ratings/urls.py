from django.urls import path

from games.ratings import views

urlpatterns = [
    path("leaderboard/", views.leaderboard, name="leaderboard"),
    path("matches/<match:match_id>/ratings/", views.match_ratings, name="match_ratings"),
]
