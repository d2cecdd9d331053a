from django.urls import path

from league.views.play import replays, rooms, starting

urlpatterns = [
    path("play/", starting.play, name="play"),
    path("play/quick/", starting.quick, name="play-quick"),
    path("play/<slug:key>/", rooms.room, name="room"),
    path("play/<slug:key>/replay/", replays.replay, name="room-replay"),
    path("play/<slug:key>/record/", replays.records, name="room-record"),
    path("exhibitions/new/", starting.new_exhibition, name="exhibition-new"),
    path("exhibitions/<slug:key>/", rooms.exhibition, name="exhibition"),
    path("exhibitions/<slug:key>/games/<int:number>/", replays.replay, name="exhibition-replay"),
    path("exhibitions/<slug:key>/records/", replays.records, name="exhibition-records"),
]
