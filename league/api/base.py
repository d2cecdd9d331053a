"""What the API's views share."""

from collections.abc import Sequence
from typing import Any, TypeVar

from django.core.exceptions import ObjectDoesNotExist
from django.db.models import Model, QuerySet
from rest_framework import serializers, viewsets
from rest_framework.exceptions import NotFound
from rest_framework.response import Response

from league.api.access import Audience
from league.models import User

Row = TypeVar("Row", bound=Model)
Shape = type[serializers.BaseSerializer[Any]]


class Resource(viewsets.GenericViewSet[Any]):
    """The first paragraph of a method's docstring is its title in the API reference."""

    readers = Audience.ANYONE
    writers = Audience.ADMINS
    lookup_url_kwarg: str = "id"
    lookup_value_converter = "int"
    filterset_class: Any = None

    @property
    def actor(self) -> User:
        assert isinstance(self.request.user, User), "A route for anyone has no actor."
        return self.request.user

    def get_object(self) -> Any:
        key = self.kwargs[self.lookup_url_kwarg]
        found = find(self.get_queryset(), **{self.lookup_field: key})
        self.check_object_permissions(self.request, found)
        return found

    def sent(self, shape: Shape, *, partial: bool = False) -> dict[str, Any]:
        """The request's body, checked."""
        return _checked(shape(data=self.request.data, partial=partial))

    def asked(self, shape: Shape) -> dict[str, Any]:
        """The request's query string, checked."""
        return _checked(shape(data=self.request.query_params))

    def answer(self, thing: object, shape: Shape | None = None, *, status: int = 200) -> Response:
        shape = shape or self.get_serializer_class()
        return Response(shape(thing, context=self.get_serializer_context()).data, status=status)

    def listing(
        self, rows: QuerySet[Any] | Sequence[object] | None = None, shape: Shape | None = None
    ) -> Response:
        """One page of `rows`, or by default of the resource's own rows after its filters."""
        if rows is None:
            rows = self.filter_queryset(self.get_queryset())
        shape = shape or self.get_serializer_class()
        page = shape(self.paginate_queryset(rows), many=True, context=self.get_serializer_context())
        return self.get_paginated_response(page.data)


class Fields(serializers.Serializer[Any]):
    """A shape with no model behind it."""


def find(rows: QuerySet[Row], **key: object) -> Row:
    try:
        return rows.get(**key)
    except ObjectDoesNotExist:
        *_, value = key.values()
        raise NotFound(f"There is no {rows.model._meta.verbose_name} {value}.") from None


def no_content() -> Response:
    return Response(status=204)


def _checked(serializer: serializers.BaseSerializer[Any]) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
