"""What a load asks of PostgreSQL when access control is on, as counted on the wire."""

import math
import time
from collections import Counter

import pytest

from support.access.administration import Admin
from support.access.grants import new_role
from support.access.login import SECURED, login
from support.database.proxy import Proxy
from support.host import wait_until
from support.iceberg import set_properties

LOADS = 300
LOOKUPS = ("entry_read", "entry_read_many")
POLLERS = {"job_find_due": 2}  # The server's jobs and Spark's each have a dispatcher.


class Tap:
    """A connection from the server, which reports the name of each statement that it runs."""

    def __init__(self, connection, report):
        self._connection = connection
        self._report = report
        self._unread = b"\0"  # Stands for the type byte, which only the first message lacks.
        self._prepared = set()

    def __getattr__(self, name):
        return getattr(self._connection, name)

    def recv(self, size):
        data = self._connection.recv(size)
        self._unread += data
        while len(self._unread) >= max(5, end := 1 + int.from_bytes(self._unread[1:5])):
            self._observe(self._unread[:1], self._unread[5:end].split(b"\0"))
            self._unread = self._unread[end:]
        return data

    def _observe(self, kind, fields):
        if kind == b"B":  # Bind: a portal's name, then the statement's.
            self._report(fields[1].decode())
        elif kind == b"Q":  # A simple query, known by its text.
            self._report(fields[0].decode())
        elif kind == b"P":  # Parse. A connection may prepare each statement once for free.
            if fields[0] in self._prepared:
                self._report(f"PREPARE {fields[0].decode()}")
            self._prepared.add(fields[0])


class CountingProxy(Proxy):
    def __init__(self, database):
        super().__init__(database)
        self.statements = []

    def finish_request(self, request, address):
        super().finish_request(Tap(request, self.statements.append), address)


@pytest.fixture
def proxy(database):
    with CountingProxy(database) as proxy:
        yield proxy


@pytest.mark.parametrize("through_role", [False, True], ids=["directly", "through a role"])
@pytest.mark.parametrize("on", [("db", "t"), ("db",)], ids=["table", "namespace"])
def test_a_readers_warm_load_is_one_round_trip(proxy, start_server, on, through_role):
    admin = Admin(start_server(*SECURED, database=proxy))
    admin.api.create_namespace("db")
    expected = admin.api.table("db", "t").create()["metadata"]
    reader = admin.new_principal()
    admin.grant(new_role(admin.api, reader.name) if through_role else reader, "read", *on)
    table = reader.login(admin.server).table("db", "t")
    wait_until(lambda: proxy.statements.count("job_find_due") >= 2, "the pollers have connected")
    table.load()

    started = time.monotonic()
    proxy.statements.clear()
    for _ in range(LOADS):
        assert table.metadata() == expected
    counts = Counter(proxy.statements[:])
    seconds = math.ceil(time.monotonic() - started)

    assert sum(counts.pop(name, 0) for name in LOOKUPS) == LOADS
    # The rest goes by the clock: rechecks of the caller and the warehouse, and polls for jobs.
    for name, count in counts.items():
        assert count <= POLLERS.get(name, 1) * (seconds + 1), (seconds, counts)
    assert max(POLLERS.values()) * (seconds + 1) < LOADS, (
        "too slow to tell once a second from once a load"
    )


def test_a_create_asks_who_owns_its_location_only_if_anyone_is_near(proxy, start_server):
    admin = Admin(start_server(*SECURED, database=proxy))
    admin.api.create_namespace("db")
    api = admin.new_grantee("create", "db").login(admin.server)

    proxy.statements.clear()
    location = api.create_table("db", "t").metadata()["location"]
    counts = Counter(proxy.statements[:])
    assert (counts["folder_find"], counts["owner_refuse_claim"]) == (1, 0)

    assert api.table("db", "inside").try_create(location=f"{location}/x").status_code == 403
    assert "owner_refuse_claim" in proxy.statements


def test_following_another_replica_does_not_ask_for_the_same_locations_again(proxy, start_server):
    admin = Admin(start_server(*SECURED))
    admin.api.create_namespace("db")
    table = admin.api.create_table("db", "t")
    followed = login(start_server(*SECURED, database=proxy)).table("db", "t")

    followed.load()
    assert proxy.statements.count("claim_list") == 1

    table.commit([set_properties({"a": "b"})])
    assert followed.metadata()["properties"]["a"] == "b"
    assert proxy.statements.count("claim_list") == 1
