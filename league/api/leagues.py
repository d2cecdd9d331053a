"""Leagues: drafting one, and steering it."""

from collections.abc import Callable
from typing import Any

from django.db.models import Value
from django_filters import CharFilter, ChoiceFilter
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from league.api.base import Fields, Resource, find, no_content
from league.api.fields import Flag, JsonObject, OptionValues, PageAddress, moment, text
from league.api.filters import Filters
from league.live.log import latest_seq
from league.models import Bot, Entry, League
from league.services import leagues, lifecycle


class LeagueSerializer(serializers.ModelSerializer[League]):
    url = PageAddress()
    games = serializers.SerializerMethodField()
    options = serializers.SerializerMethodField(help_text="Each game's options, by game.")
    limits = serializers.DictField(help_text="What a bot may use.")
    is_open_to_authors = serializers.BooleanField(help_text="Whether authors can enter now.")

    class Meta:
        model = League
        fields = ["slug", "name", "status", "url", "description", "kind", "games", "options"]
        fields += ["cycles", "pairs", "limits", "rating", "k_factor", "open_entry"]
        fields += ["is_open_to_authors", "entries_per_author", "entries_open_at"]
        fields += ["entries_close_at", "starts_at", "start_problem"]
        fields += ["created_at", "started_at", "ended_at"]

    def get_games(self, league: League) -> list[str]:
        return [contest.game for contest in league.contests.all()]

    def get_options(self, league: League) -> dict[str, dict[str, Any]]:
        return {contest.game: contest.options for contest in league.contests.all()}


class LeagueDetailSerializer(LeagueSerializer):
    bots = serializers.SerializerMethodField(help_text="The slugs of its active entrants.")
    last_event_seq = serializers.IntegerField(
        help_text="Open the league's socket after this to miss nothing."
    )

    class Meta(LeagueSerializer.Meta):
        fields = [*LeagueSerializer.Meta.fields, "bots", "last_event_seq"]

    def get_bots(self, league: League) -> list[str]:
        active = league.entries.filter(status=Entry.Status.ACTIVE).order_by("id")
        return list(active.values_list("bot__slug", flat=True))


def _bounded(name: str, help_text: str) -> dict[str, Any]:
    least, most = leagues.RANGES[name]
    return {"required": False, "min_value": least, "max_value": most, "help_text": help_text}


class LeagueDraftSerializer(Fields):
    name = serializers.CharField()
    games = serializers.ListField(child=serializers.CharField(), help_text="Names, as in `games/`.")
    bots = serializers.ListField(
        child=serializers.CharField(), required=False, max_length=2000, help_text="Slugs."
    )
    cycles = serializers.IntegerField(**_bounded("cycles", "How often each two bots meet."))
    pairs = serializers.IntegerField(**_bounded("pairs", "Mirrored pairs of games in a match."))
    description = text()
    kind = serializers.ChoiceField(League.Kind.choices, required=False)
    options = JsonObject(
        dict[str, OptionValues],
        required=False,
        help_text='By game, such as `{"cuarenta": {"players": 4}}`.',
    )
    limits = JsonObject(
        dict[str, int | float],
        required=False,
        help_text=f"Any of {', '.join(f'`{name}`' for name in leagues.LIMIT_RANGES)}.",
    )
    rating = serializers.ChoiceField(League.Rating.choices, required=False)
    k_factor = serializers.FloatField(**_bounded("k_factor", "For classic Elo."))
    open_entry = Flag(required=False, help_text="Whether authors enter their own bots.")
    entries_per_author = serializers.IntegerField(
        **_bounded("entries_per_author", "How many bots an author may enter.")
    )
    entries_open_at = moment("When authors can start to enter.")
    entries_close_at = moment("The deadline for entries.")
    starts_at = moment("When it starts by itself.")

    def validate_bots(self, slugs: list[str]) -> list[Bot]:
        found = Bot.objects.select_related("current").in_bulk(slugs, field_name="slug")
        if unknown := [slug for slug in slugs if slug not in found]:
            raise serializers.ValidationError(f"There is no bot {', '.join(unknown)}.")
        return [found[slug] for slug in slugs]


class LeagueCopySerializer(Fields):
    name = text("By default, the old name marked as the next season.")


class LeagueFilters(Filters):
    status = ChoiceFilter(choices=League.Status.choices)
    kind = ChoiceFilter(choices=League.Kind.choices)
    game = CharFilter("contests__game", help_text="Leagues that play this game.")
    bot = CharFilter("entries__bot__slug", help_text="Leagues that this bot is entered in.")
    search = CharFilter("name", "icontains", help_text="Part of the name.")


def _step(service: Callable[..., League], name: str, description: str) -> Any:
    """A route that moves a league on, and answers with it."""

    def view(self: "Leagues", request: Request, slug: str) -> Response:
        return self.described(service(actor=self.actor, league=self.get_object()))

    view.__name__, view.__doc__ = name, description
    return extend_schema(request=None)(action(detail=True, methods=["post"])(view))


@extend_schema(tags=["Leagues"])
class Leagues(Resource):
    queryset = League.objects.prefetch_related("contests").order_by("pk")
    serializer_class = LeagueDetailSerializer
    filterset_class = LeagueFilters
    lookup_field = lookup_url_kwarg = lookup_value_converter = "slug"

    def described(self, league: League, *, status: int = 200) -> Response:
        seq = latest_seq()  # read first: an event may then be seen twice, but never missed
        fresh = self.get_queryset().annotate(last_event_seq=Value(seq))
        return self.answer(find(fresh, slug=league.slug), status=status)

    @extend_schema(responses=LeagueSerializer(many=True))
    def list(self, request: Request) -> Response:
        """List leagues"""
        return self.listing(shape=LeagueSerializer)

    @extend_schema(request=LeagueDraftSerializer, responses={201: LeagueDetailSerializer})
    def create(self, request: Request) -> Response:
        """Draft a league"""
        league = leagues.create_league(actor=self.actor, **self.sent(LeagueDraftSerializer))
        return self.described(league, status=201)

    def retrieve(self, request: Request, slug: str) -> Response:
        """Read a league"""
        return self.described(self.get_object())

    @extend_schema(request=LeagueDraftSerializer)
    def partial_update(self, request: Request, slug: str) -> Response:
        """Edit a league

        Once it has started, only its name, its description and its rules of entry can change.
        """
        league, changes = self.get_object(), self.sent(LeagueDraftSerializer, partial=True)
        if "limits" in changes:
            changes["limits"] = {**league.limits, **changes["limits"]}
        return self.described(leagues.update_league(actor=self.actor, league=league, **changes))

    def destroy(self, request: Request, slug: str) -> Response:
        """Delete a draft"""
        leagues.delete_draft(actor=self.actor, league=self.get_object())
        return no_content()

    start = _step(lifecycle.start, "start", "Start a league")
    pause = _step(lifecycle.pause, "pause", "Pause a league\n\nRunning matches still finish.")
    resume = _step(lifecycle.resume, "resume", "Resume a league")
    cancel = _step(lifecycle.cancel, "cancel", "Cancel a league\n\nFinished matches stay rated.")
    close = _step(lifecycle.close_ladder, "close", "Close a ladder\n\nIts standings become final.")
    reopen = _step(
        lifecycle.reopen, "reopen", "Reopen a finished league\n\nIt is paused, for corrections."
    )

    @extend_schema(request=LeagueCopySerializer, responses={201: LeagueDetailSerializer})
    @action(detail=True, methods=["post"])
    def copy(self, request: Request, slug: str) -> Response:
        """Copy a league as a new draft"""
        league, details = self.get_object(), self.sent(LeagueCopySerializer)
        return self.described(
            leagues.copy_league(actor=self.actor, league=league, **details), status=201
        )
