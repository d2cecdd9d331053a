"""Who is asking, and from where."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from league.models import User
from league.services.audit import require_admin

View = Callable[..., HttpResponse]


def for_users(view: View) -> View:
    """The view gets the user after the request. A guest is sent to sign in."""

    @wraps(view)
    def with_user(request: HttpRequest, **route: Any) -> HttpResponse:
        return view(request, request.user, **route)

    return never_cache(login_required(with_user))


def for_admins(view: View) -> View:
    @wraps(view)
    def checked(request: HttpRequest, user: User, **route: Any) -> HttpResponse:
        require_admin(user)
        return view(request, user, **route)

    return for_users(checked)


def address_of(request: HttpRequest) -> str:
    """The web server has already applied a trusted proxy's X-Forwarded-For."""
    return str(request.META.get("REMOTE_ADDR", ""))


def link_to_share(request: HttpRequest, path: str) -> str:
    return settings.SITE_URL + path if settings.SITE_URL else request.build_absolute_uri(path)
