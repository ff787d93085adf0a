import pytest

from protocol import Rules


@pytest.fixture(scope="session")
def short():
    """Games of five days."""
    return Rules.of(2009, {"game.length": 50})
