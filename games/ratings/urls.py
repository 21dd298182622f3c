from django.urls import path

from games.ratings import profiles, views

urlpatterns = [
    path("leaderboard/", views.leaderboard, name="leaderboard"),
    path("players/<str:name>/", profiles.profile, name="profile"),
    path("matches/<match:match_id>/ratings/", views.match_ratings, name="match_ratings"),
]
