from django.urls import path

from games.replays import archive, downloads, uploads, views

urlpatterns = [
    path("matches/<match:match_id>/replay/", views.replay_page, name="replay"),
    path("matches/<match:match_id>/replay/frames.json", views.frames, name="replay_frames"),
    path("matches/<match:match_id>/replay/review/", views.review_parts, name="replay_review"),
    path("matches/<match:match_id>/record.json", downloads.record, name="record"),
    path("matches/<match:match_id>/review.json", downloads.review, name="review"),
    path("replays/", archive.archive, name="archive"),
    path("replays/bots/", archive.bots_play, name="bots_play"),
    path("replays/import/", uploads.upload, name="upload"),
    path("replays/import/remove/", uploads.remove, name="remove_imports"),
    path("matches/<match:match_id>/replay/remove/", uploads.remove, name="remove_import"),
    path("replays/mine.jsonl", downloads.export, name="export"),
]
