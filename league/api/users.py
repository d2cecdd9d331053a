"""Accounts, as admins see them."""

from django_filters import CharFilter
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from league.api.access import Audience
from league.api.base import Fields, Resource
from league.api.fields import Flag
from league.api.filters import Filters, FlagFilter
from league.models import User
from league.services import accounts
from league.views.visitors import link_to_share


class UserSerializer(serializers.ModelSerializer[User]):
    username = serializers.CharField()
    email = serializers.CharField(help_text="Empty if none was given.")
    is_admin = serializers.BooleanField(source="is_staff")
    is_active = serializers.BooleanField(help_text="False while it is suspended.")

    class Meta:
        model = User
        fields = ["id", "username", "email", "is_admin", "is_active", "date_joined", "last_login"]


class UserChangesSerializer(Fields):
    is_admin = Flag()
    is_active = Flag(help_text="False suspends its sessions and tokens. Its bots play on.")


class SignInLinkSerializer(Fields):
    url = serializers.URLField(help_text="Signs its user in once, to choose a password.")


class UserFilters(Filters):
    username = CharFilter("username", "iexact")
    search = CharFilter("username", "icontains", help_text="Part of the username.")
    is_admin = FlagFilter("is_staff")
    is_active = FlagFilter()


@extend_schema(tags=["Administration"])
class Users(Resource):
    queryset = User.objects.order_by("pk")
    serializer_class = UserSerializer
    filterset_class = UserFilters
    readers = Audience.ADMINS

    def list(self, request: Request) -> Response:
        """List users"""
        return self.listing()

    def retrieve(self, request: Request, id: int) -> Response:
        """Read a user"""
        return self.answer(self.get_object())

    @extend_schema(request=UserChangesSerializer)
    def partial_update(self, request: Request, id: int) -> Response:
        """Promote, demote, suspend or restore a user"""
        user, changes = self.get_object(), self.sent(UserChangesSerializer, partial=True)
        return self.answer(accounts.update_user(actor=self.actor, user=user, **changes))

    @extend_schema(request=None, responses={201: SignInLinkSerializer})
    @action(detail=True, methods=["post"], url_path="reset-link")
    def reset_link(self, request: Request, id: int) -> Response:
        """Make a link that resets a user's password"""
        path = accounts.reset_link(actor=self.actor, user=self.get_object())
        return Response({"url": link_to_share(request, path)}, status=201)
