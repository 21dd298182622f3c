from django.urls import path

from games.daily.views import day, puzzles

urlpatterns = [
    path("daily/", day.daily, name="daily"),
    path("daily/deal/", day.play, name="daily_deal"),
    path("daily/puzzles/", puzzles.next_puzzle, name="next_puzzle"),
    path("daily/puzzles/<int:puzzle_id>/", puzzles.puzzle, name="puzzle"),
    path("daily/puzzles/<int:puzzle_id>/answer/", puzzles.answer, name="answer_puzzle"),
]
