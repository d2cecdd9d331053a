"""Guests play without an account. A secret in a cookie is their claim to a seat."""

from collections.abc import Mapping
from datetime import timedelta

from league.services.tokens import digest_of

COOKIE = "guest"
COOKIE_LIFETIME = timedelta(days=365)


def guest_in(cookies: Mapping[str, str]) -> str:
    """What a seat stores of its guest; empty for a browser that has never sat down."""
    return digest_of(cookies[COOKIE]) if cookies.get(COOKIE) else ""
