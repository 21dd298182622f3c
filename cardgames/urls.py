from django.urls import include, path

urlpatterns = [
    path("", include("games.boards.urls")),
    path("", include("games.accounts.urls")),
    path("", include("games.ratings.urls")),
    path("", include("games.chat.urls")),
    path("", include("games.replays.urls")),
    path("", include("games.ladder.urls")),
    path("", include("games.lobby.urls")),
    path("", include("games.daily.urls")),
    path("", include("games.correspondence.urls")),
    path("", include("games.tournaments.urls")),
    path("", include("games.api.urls")),
    path("", include("games.moderation.urls")),
    path("", include("games.site.urls")),
]

handler400 = "cardgames.error_pages.bad_request"
handler500 = "cardgames.error_pages.server_error"
