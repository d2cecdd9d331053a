import pytest

from tests.league import factories


@pytest.fixture
def bots(author, rival):
    owners = {"ace": author, "king": rival, "queen": rival}
    return [factories.make_bot(owner, name) for name, owner in owners.items()]


@pytest.fixture
def league(bots):
    """Three bots at both games, with nothing played yet."""
    return factories.make_league(bots)
