from django.urls import path, re_path

from games.api import views

urlpatterns = [
    path("api/v1/matches", views.matches),
    path("api/v1/matches/<match:match_id>/join", views.join),
    re_path("^api/", views.nowhere),
]
