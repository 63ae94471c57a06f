"""A replica that has just committed to a table does not read its row again. Whatever has happened
to the table since must count all the same."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.access.administration import Admin
from support.access.grants import grant, revoke
from support.access.login import SECURED, login, new_principal
from support.client import MANAGEMENT, assert_error, expect, namespace_path
from support.database.proxy import Proxy
from support.host import wait_until
from support.iceberg import Append, lineage, set_properties
from support.protocol.metrics import scrape

pytestmark = pytest.mark.races

READ = "SELECT id, version, kind, metadata_location"


def try_set(table, key):
    return table.try_commit([set_properties({key: ""})])


def keys(table):
    return {key for key in table.metadata()["properties"] if "." not in key}


def make_busy(table):
    """After two commits in a row, the replica takes itself for the only writer."""
    for number in range(2):
        expect(table.try_commit([set_properties({"busy.count": str(number)})]))


@pytest.fixture
def pair(start_server):
    """One table, through a replica that is to be kept busy and through another."""
    first, second = start_server(), start_server()
    first.api.create_namespace("db")
    table = first.api.create_table("db", "t")
    return first, table, table.through(second)


def test_a_commit_that_follows_others_closely_reads_no_row(database, start_server):
    with Proxy(database) as proxy:
        server = start_server(database=proxy)
        server.api.create_namespace("db")
        table = server.api.create_table("db", "t")
        reads = []
        proxy.at_call(1, None, lambda call: reads.append(call.sql.startswith(READ)))

        def count_reads():
            make_busy(table)
            reads.clear()
            expect(try_set(table, "next"))
            return sum(reads)

        wait_until(lambda: count_reads() == 0, "three commits come within a second")
        assert keys(table) == {"next"}


def test_another_replicas_commit_is_kept(pair):
    server, table, elsewhere = pair
    numbers = itertools.count()

    def loses_a_swap():
        theirs, ours = (f"{whose}-{next(numbers)}" for whose in ("theirs", "ours"))
        make_busy(table)
        expect(try_set(elsewhere, theirs))
        assert {theirs, ours} <= expect(try_set(table, ours))["metadata"]["properties"].keys()
        return scrape(server.api)("growler_commit_lost_swaps_total")

    wait_until(loses_a_swap, "the commits come within a second")
    assert len(table.metadata_files()) == 1 + 2 * next(numbers)


def test_no_swap_is_lost_to_a_change_on_the_same_replica(pair):
    server, table, _ = pair
    other = server.api.create_table("db", "other")
    make_busy(table)
    server.api.transaction(
        *(each.change([set_properties({"both": ""})]) for each in (table, other))
    )
    expect(try_set(table, "after"))
    assert keys(table) == {"both", "after"}
    assert scrape(server.api)("growler_commit_lost_swaps_total") == 0


def test_an_append_on_another_replicas_is_no_conflict(pair):
    server, table, elsewhere = pair
    make_busy(table)
    first = elsewhere.append()
    append = Append(elsewhere.metadata())
    expect(table.try_append(append))
    assert lineage(table.metadata()) == [first, append.snapshot_id]
    assert scrape(server.api)("growler_commit_lost_swaps_total") == 0


def test_an_append_that_another_replica_has_overtaken_is_a_conflict(pair):
    _, table, elsewhere = pair
    late = Append(table.metadata())
    make_busy(table)
    first = elsewhere.append()
    assert_error(table.try_append(late), 409, "CommitFailedException")
    assert lineage(table.metadata()) == [first]


def test_a_commit_that_changes_nothing_answers_with_the_table_as_it_is(pair):
    _, table, elsewhere = pair
    make_busy(table)
    expect(try_set(elsewhere, "theirs"))
    assert "theirs" in table.commit([])["properties"]


def rename_namespace(table):
    expect(table.api.post(f"{MANAGEMENT}/{namespace_path('db')}/rename", {"to": ["moved"]}), 204)


def rename_table(table):
    table.rename(table.api.table("db", "moved"))


def drop(table):
    table.drop()


@pytest.mark.parametrize("is_name_taken", [False, True], ids=["free", "taken"])
@pytest.mark.parametrize("take_away", [rename_namespace, rename_table, drop])
def test_a_commit_never_reaches_a_table_that_has_lost_the_name(pair, take_away, is_name_taken):
    server, table, elsewhere = pair
    [(entry_id,)] = server.database.query("SELECT id FROM growler.entry")
    make_busy(table)
    take_away(elsewhere)
    if is_name_taken:
        elsewhere.api.try_create_namespace("db")
        elsewhere.create()

    expect(try_set(table, "late"), 200 if is_name_taken else 404)

    commits = "SELECT FROM growler.history WHERE object_id = %s AND operation = 'commit-table'"
    assert len(server.database.query(commits, entry_id)) == 2
    if is_name_taken:
        assert keys(table) == {"late"}


def test_a_row_version_that_names_another_file_is_not_swapped(pair):
    """A failover can lose a commit, whose row version another commit then gets."""
    server, table, elsewhere = pair
    first_file = table.load()["metadata-location"]
    make_busy(table)
    server.database.query("UPDATE growler.entry SET metadata_location = %s", first_file)
    expect(try_set(table, "after"))
    assert "busy.count" not in elsewhere.metadata()["properties"]


def test_a_grant_on_the_table_ends_when_it_is_revoked(start_server):
    server = start_server(*SECURED)
    admin = login(server)
    admin.create_namespace("db")
    admin.create_table("db", "t")
    table = new_principal(admin, "writer").login(server).table("db", "t")
    writing = {"principal": "writer", "privilege": "write", "namespace": "db", "table": "t"}
    grant(admin, **writing)
    make_busy(table)
    revoke(admin, **writing)
    assert_error(try_set(table, "late"), 403, None, '"writer" lacks')


def test_replicas_that_take_turns_keep_every_commit_and_heed_a_revocation(start_server):
    """Each replica then starts from a row that it read while it waited for the other's commit."""
    replicas = start_server(*SECURED), start_server(*SECURED)
    admin = login(replicas[0])
    admin.create_namespace("db")
    table = admin.create_table("db", "t")
    writer = new_principal(admin, "writer")
    writing = {"principal": "writer", "privilege": "write", "namespace": "db", "table": "t"}
    guests = [writer.login(replica).table("db", "t") for replica in replicas]
    accepted, numbers, is_over = set(), itertools.count(), threading.Event()

    def commit(through):
        key = f"key-{next(numbers)}"
        expect(try_set(through, key))
        accepted.add(key)

    def keep_busy(replica):
        through = login(replica).table("db", "t")
        while not is_over.is_set():
            commit(through)

    with ThreadPoolExecutor(12) as pool:
        writers = [pool.submit(keep_busy, replica) for replica in replicas * 6]
        try:
            for guest in guests * 10:
                grant(admin, **writing)
                commit(guest)
                revoke(admin, **writing)
                assert_error(try_set(guest, "late"), 403)
        finally:
            is_over.set()
        for each in writers:
            each.result()
    assert keys(table) == accepted


def test_anothers_commits_let_no_reader_write(start_server):
    server = start_server(*SECURED)
    admin = Admin(server)
    admin.api.create_namespace("db")
    table = admin.api.create_table("db", "t")
    reader = admin.new_grantee("read", "db").login(server)
    make_busy(table)
    assert_error(try_set(reader.table("db", "t"), "late"), 403)
    assert keys(table) == set()
