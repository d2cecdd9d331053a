"""The league that a page's query string asks for."""

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from league.models import League


def chosen_league(request: HttpRequest) -> League | None:
    slug = request.GET.get("league")
    if not slug:
        return None
    if not slug.isprintable():  # PostgreSQL refuses to look up a NUL
        raise Http404
    return get_object_or_404(League, slug=slug)
