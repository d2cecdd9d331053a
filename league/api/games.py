"""The installed games."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from games.errors import UnknownGame
from games.registry import all_games, get_game
from league.api.base import Fields, Resource


class OptionSerializer(Fields):
    name = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    help = serializers.CharField()
    default = serializers.JSONField()
    choices = serializers.ListField(child=serializers.JSONField())


class GameSerializer(Fields):
    name = serializers.CharField()
    title = serializers.CharField()
    summary = serializers.CharField()
    options = OptionSerializer(source="option_specs", many=True)


@extend_schema(tags=["Site"])
class Games(Resource):
    serializer_class = GameSerializer
    lookup_url_kwarg, lookup_value_converter = "name", "slug"

    @extend_schema(filters=False)
    def list(self, request: Request) -> Response:
        """List the games and their options"""
        return self.listing([*all_games().values()])

    def retrieve(self, request: Request, name: str) -> Response:
        """Read a game"""
        try:
            return self.answer(get_game(name))
        except UnknownGame as error:
            raise NotFound(str(error)) from error
