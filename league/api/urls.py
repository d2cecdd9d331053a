from django.urls import URLPattern, URLResolver, path
from rest_framework.routers import SimpleRouter

from league.api.account import Account, Doors
from league.api.base import Resource
from league.api.bots import Bots
from league.api.challenges import Challenges
from league.api.entries import Entries
from league.api.events import Events
from league.api.games import Games
from league.api.invitations import Invitations
from league.api.leagues import Leagues
from league.api.matches import Matches
from league.api.records import Records
from league.api.reference import Schema, reference
from league.api.results import Results
from league.api.rooms import Exhibitions, Rooms
from league.api.schedule import Schedule
from league.api.site import Audit, Settings
from league.api.standings import Standings
from league.api.status import Status
from league.api.tokens import Tokens
from league.api.users import Users
from league.api.versions import Versions


def routes(prefix: str, resource: type[Resource], name: str) -> list[URLPattern | URLResolver]:
    """A router each, as several resources share a prefix and a name."""
    router = SimpleRouter(use_regex_path=False)
    router.register(prefix, resource, f"api-{name}")
    return list(router.urls)


def route(address: str, resource: type[Resource], name: str, **actions: str) -> URLPattern:
    return path(address, resource.as_view({**actions}), name=f"api-{name}")


urlpatterns = [
    *routes("bots", Bots, "bot"),
    *routes("bots", Results, "bot"),
    *routes("bots/<slug:slug>/versions", Versions, "version"),
    *routes("challenges", Challenges, "challenge"),
    *routes("leagues", Leagues, "league"),
    *routes("leagues", Schedule, "league"),
    *routes("leagues/<slug:slug>/entries", Entries, "entry"),
    *routes("leagues", Standings, "league"),
    route(
        "leagues/<slug:slug>/standings.csv", Standings, "league-standings-csv", get="spreadsheet"
    ),
    route("leagues/<slug:slug>/games.jsonl", Standings, "league-games", get="games"),
    *routes("matches", Matches, "match"),
    *routes("matches", Records, "match"),
    *routes("rooms", Rooms, "room"),
    *routes("exhibitions", Exhibitions, "exhibition"),
    route("me/", Account, "me", get="retrieve", patch="partial_update"),
    route("me/password/", Account, "password", post="password"),
    route("sign-up/", Doors, "sign-up", post="sign_up"),
    route("sign-in/", Doors, "sign-in", post="sign_in"),
    *routes("tokens", Tokens, "token"),
    *routes("users", Users, "user"),
    *routes("invitations", Invitations, "invitation"),
    *routes("audit", Audit, "audit"),
    *routes("games", Games, "game"),
    *routes("events", Events, "event"),
    route("site/", Settings, "site", get="retrieve", patch="partial_update"),
    route("status/", Status, "status", get="retrieve"),
    route("schema/", Schema, "schema", get="retrieve"),
    path("docs/", reference, name="api-reference"),
]
