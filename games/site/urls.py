from django.urls import path

from games.site.views import front, players, table

urlpatterns = [
    path("", front.front, name="lobby"),
    path("matches/<match:match_id>/", table.table, name="table"),
    path("players/<str:name>/", players.profile, name="profile"),
    path("accounts/", players.account, name="account"),
]
