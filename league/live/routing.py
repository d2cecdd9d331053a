from channels.auth import AuthMiddlewareStack
from django.urls import path

from league.live import consumers
from league.live.rooms import RoomConsumer

socket_patterns = [
    path("ws/site/", consumers.SiteConsumer.as_asgi(), name="ws-site"),
    path("ws/leagues/<slug:slug>/", consumers.LeagueConsumer.as_asgi(), name="ws-league"),
    path("ws/bots/<slug:slug>/", consumers.BotConsumer.as_asgi(), name="ws-bot"),
    path("ws/rooms/<slug:key>/", AuthMiddlewareStack(RoomConsumer.as_asgi()), name="ws-room"),
]
