from django.urls import path

from games.tournaments.views import codes

urlpatterns = [
    path("join/", codes.join_by_code, name="join_by_code"),
    path("join/<str:code>/", codes.join_by_code, name="join_by_code"),
]
