"""A group of commits is held up, or its swap goes wrong. Each must still be told the truth."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from support.access.grants import grant, revoke
from support.access.login import SECURED, login, new_principal
from support.client import assert_error, expect
from support.concurrency import in_one_queue
from support.faults.faulty_disk import FaultyDisk
from support.host import PATIENCE_S, wait_until
from support.iceberg import DELETE_OLD_METADATA, Append, set_properties, snapshot_ids
from support.protocol.metrics import scrape

# To the server, an UPDATE that matches no row is a swap that another replica won.
LOSE_FIRST_GROUP = """
    CREATE SEQUENCE growler.groups;
    CREATE FUNCTION growler.lose() RETURNS trigger LANGUAGE plpgsql AS
    $$ BEGIN RETURN CASE WHEN nextval('growler.groups') > 1 THEN NEW END; END $$;
    CREATE TRIGGER lose BEFORE UPDATE ON growler.entry FOR EACH ROW
    WHEN (NEW.version > OLD.version + 1) EXECUTE FUNCTION growler.lose()"""


class Story:
    """A group of three: a change of properties, an append, and an append that loses to it."""

    def __init__(self, server, database):
        self.server, self.database = server, database
        server.api.create_namespace("db")
        self.table = server.api.create_table("db", "t")
        self.append, self.competitor = Append(self.table.metadata()), Append(self.table.metadata())

    def run(self):
        return in_one_queue(
            self.server,
            partial(self.table.try_commit, [set_properties({"first": ""})]),
            partial(self.table.try_commit, [set_properties({"leader": ""})]),
            partial(self.table.try_append, self.append),
            partial(self.table.try_append, self.competitor),
            database=self.database,
        )

    def check_committed(self, answers):
        expect(answers[0])
        expect(answers[1])
        assert_error(answers[2], 409, "CommitFailedException")
        assert snapshot_ids(self.table.metadata()) == [self.append.snapshot_id]
        recorded = self.database.query(
            "SELECT version, metadata_location FROM growler.history WHERE name = 't' ORDER BY id"
        )
        assert [version for version, _ in recorded] == [1, 2, 3, 4]
        assert set(self.table.metadata_files()) == {file for _, file in recorded}


@pytest.fixture
def story(proxy, database, start_server):
    return Story(start_server(database=proxy), database)


def strike_the_group(proxy, fault, **options):
    """Aims at the second table commit, since the group waits behind the first."""
    return proxy.at_swap_commit(2, getattr(proxy, fault), **options)


def test_a_group_that_loses_its_swap_is_validated_again(story, database):
    database.query(LOSE_FIRST_GROUP)
    story.check_committed(story.run())
    assert scrape(story.server.api)("growler_commit_lost_swaps_total") == 1


@pytest.mark.parametrize("fault", ["lose_reply", "lose_commit"])
def test_a_group_commits_once_though_its_connection_breaks(story, proxy, fault):
    strike = strike_the_group(proxy, fault)
    story.check_committed(story.run())
    assert strike.has_struck


@pytest.mark.parametrize(("fault", "is_committed"), [("lose_reply", True), ("lose_commit", False)])
def test_nobody_is_refused_over_a_commit_whose_outcome_is_unknown(
    story, proxy, fault, is_committed
):
    strike_the_group(proxy, fault, then_stay_away=True)

    leader, append, competitor = story.run()

    assert_error(leader, 500, "CommitStateUnknownException")
    assert_error(append, 500, "CommitStateUnknownException")
    assert_error(competitor, 503)
    proxy.is_away = False
    wait_until(lambda: story.table.try_load().ok, "the server reconnects")
    assert snapshot_ids(story.table.metadata()) == [story.append.snapshot_id] * is_committed


def test_a_follower_is_answered_before_old_files_are_deleted(proxy, database, start_server):
    server = start_server(database=proxy)
    server.api.create_namespace("db")
    table = server.api.create_table("db", "t", properties=DELETE_OLD_METADATA)
    first, leader, follower = [partial(table.commit, [set_properties({key: ""})]) for key in "abc"]
    is_answered, waits = threading.Event(), []

    def follow():
        follower()
        is_answered.set()

    def hold_up(_client, backend, call):
        waits.append(is_answered.wait(PATIENCE_S / 4))
        backend.sendall(call.data)
        return True

    proxy.at_call(1, hold_up, lambda call: "uuid_hash" in call.sql)
    in_one_queue(server, first, leader, follow, database=database)
    assert waits == [True]
    assert len(table.metadata_files()) == 2


def test_a_grant_revoked_while_the_leader_reads_admits_no_follower(start_server, folder):
    with FaultyDisk(folder) as disk, ThreadPoolExecutor(2) as pool:
        server = start_server(*SECURED, "--cache-size", "0", env=disk.env)
        admin = login(server)
        admin.create_namespace("db")
        table = admin.create_table("db", "t")
        principal = new_principal(admin, "writer")
        writing = {"principal": "writer", "privilege": "write", "namespace": "db", "table": "t"}
        grant(admin, **writing)
        as_writer = principal.login(server).table("db", "t")

        disk.stall()
        try:
            leader = pool.submit(table.try_commit, [set_properties({"holder": ""})])
            wait_until(lambda: disk.strikes, "the leader reads the table's file")
            revoke(admin, **writing)
            follower = pool.submit(as_writer.try_commit, [set_properties({"rider": ""})])
            wait_until(lambda: scrape(admin)("growler_commits_waiting"), "the follower waits")
        finally:
            disk.heal()
        expect(leader.result())
        assert_error(follower.result(), 403, None, '"writer" lacks')
        assert "rider" not in table.metadata()["properties"]
