"""The tables. Their invariants are constraints; the services make every write."""

from league.models.accounts import ApiToken, Invitation, SignInLink, User
from league.models.bots import Bot, StoredBundle, Version
from league.models.events import Event
from league.models.leagues import Contest, Entry, League
from league.models.matches import Match, MatchArchive, Participant
from league.models.ratings import Pairing, RatingPoint, Standing
from league.models.rooms import Person, Player, Room, RoomGame, RoomOutput
from league.models.site import AuditEntry, Heartbeat, RateCount, SigningKey, SiteSettings

__all__ = [
    "ApiToken",
    "AuditEntry",
    "Bot",
    "Contest",
    "Entry",
    "Event",
    "Heartbeat",
    "Invitation",
    "League",
    "Match",
    "MatchArchive",
    "Pairing",
    "Participant",
    "Person",
    "Player",
    "RateCount",
    "RatingPoint",
    "Room",
    "RoomGame",
    "RoomOutput",
    "SignInLink",
    "SigningKey",
    "SiteSettings",
    "Standing",
    "StoredBundle",
    "User",
    "Version",
]
