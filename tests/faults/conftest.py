import pytest

from support.database.proxy import Proxy


@pytest.fixture
def proxy(database):
    """For faults, in front of the test's database."""
    with Proxy(database) as proxy:
        yield proxy
