from django.urls import path
from rest_framework.routers import SimpleRouter

from league.api import bots, challenges, leagues, matches, records, reference, standings, versions
from league.api.base import Resource


def routes(prefix: str, resource: type[Resource], name: str) -> list[object]:
    """A router each, as several resources share a prefix and a name."""
    router = SimpleRouter(use_regex_path=False)
    router.register(prefix, resource, f"api-{name}")
    return list(router.urls)


urlpatterns = [
    *routes("bots", bots.Bots, "bot"),
    *routes("bots/<slug:slug>/versions", versions.Versions, "version"),
    *routes("challenges", challenges.Challenges, "challenge"),
    *routes("leagues", leagues.Leagues, "league"),
    *routes("leagues", standings.Standings, "league"),
    path(
        "leagues/<slug:slug>/standings.csv",
        standings.Standings.as_view({"get": "standings_csv"}),
        name="api-league-standings-csv",
    ),
    path(
        "leagues/<slug:slug>/games.jsonl",
        standings.Standings.as_view({"get": "games"}),
        name="api-league-games",
    ),
    *routes("matches", matches.Matches, "match"),
    *routes("matches", records.Records, "match"),
    path("schema/", reference.Schema.as_view({"get": "retrieve"}), name="api-schema"),
    path("docs/", reference.reference, name="api-reference"),
]
