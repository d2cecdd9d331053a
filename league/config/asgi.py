"""The ASGI application: Django for requests, Channels for sockets."""

import gc
import os
from importlib import import_module

from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application
from django.urls import re_path

from league.config.gates import BodyLimit, SocketGate, refuse_socket

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "league.config.settings")
pages = get_asgi_application()
# Consumers import models, which exist only once the line above has set Django up.
sockets = import_module("league.live.routing").socket_patterns

application = ProtocolTypeRouter(
    {
        "http": BodyLimit(pages),  # type: ignore[arg-type]
        "websocket": SocketGate(URLRouter([*sockets, re_path("", refuse_socket)])),  # type: ignore[arg-type]
    }
)

# A full collection walks every loaded module, which added over 100 ms to one page in ten.
import_module("league.config.urls")
gc.freeze()
