from django.urls import path

from games.chat import blocks, views

urlpatterns = [
    path("matches/<match:match_id>/chat/", views.log, name="chat"),
    path("matches/<match:match_id>/chat/say/", views.say, name="say"),
    path("blocked/", blocks.blocked, name="blocked"),
    path("blocked/<int:player_id>/add/", blocks.block, name="block"),
    path("blocked/<int:player_id>/remove/", blocks.unblock, name="unblock"),
]
