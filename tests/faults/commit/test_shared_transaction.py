"""Commits to different tables share a transaction, and each keeps its own verdict.

Which commits meet is up to the scheduler. So each test sends rounds of them, and checks every
round, until what it is about has happened.
"""

import itertools
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest

from support.client import assert_error, expect
from support.concurrency import together
from support.host import wait_until
from support.iceberg import set_properties
from support.protocol.metrics import scrape

pytestmark = pytest.mark.races

TABLES = 12
EVENTS = "SELECT version, metadata_location FROM growler.history WHERE name = %s ORDER BY id"

# To the server, an UPDATE that matches no row is a swap that another replica won.
IN_SHARED_SWAPS = """
    CREATE SEQUENCE growler.strikes;
    CREATE FUNCTION growler.strike() RETURNS trigger LANGUAGE plpgsql AS
    $$ BEGIN PERFORM nextval('growler.strikes'); {}; END $$;
    CREATE TRIGGER strike BEFORE UPDATE ON growler.entry FOR EACH ROW
    WHEN (OLD.name < 't03' AND current_query() LIKE '%SKIP LOCKED%')
    EXECUTE FUNCTION growler.strike()"""


class Rounds:
    def __init__(self, server, database):
        self.server, self.database = server, database
        server.api.create_namespace("db")
        self.tables = [server.api.create_table("db", f"t{number:02}") for number in range(TABLES)]
        self._numbers = itertools.count()

    def send(self, tables):
        """Commits a new property to each at once. Returns its name, and the answers."""
        key = f"round-{next(self._numbers)}"
        commits = [partial(table.try_commit, [set_properties({key: ""})]) for table in tables]
        return key, together(*commits)

    def commit(self, tables):
        key, answers = self.send(tables)
        for table, answer in zip(tables, answers, strict=True):
            assert expect(answer) == table.load()
            assert key in table.metadata()["properties"]

    def count_shared(self):
        return scrape(self.server.api)("growler_commit_shared_swaps_total")

    def check_history(self):
        """Each table has an event for each of its row versions and files, and nothing more."""
        for table in self.tables:
            events = self.database.query(EVENTS, table.name)
            assert [version for version, _ in events] == list(range(1, len(events) + 1))
            assert {file for _, file in events} == table.metadata_files()
            assert events[-1][1] == table.load()["metadata-location"]


@pytest.fixture
def rounds(proxy, database, start_server):
    return Rounds(start_server(database=proxy), database)


def repeat(step, until, what):
    def is_done():
        step()
        return until()

    wait_until(is_done, what)


def is_shared_swap(call):
    return (
        "UPDATE growler.entry" in call.sql and "SKIP LOCKED" in call.sql and not call.only_prepares
    )


def test_commits_in_one_transaction_are_changes_of_their_own(rounds, database):
    def step():
        rounds.commit([table.keyed() for table in rounds.tables])

    repeat(step, rounds.count_shared, "swaps share a transaction")

    rounds.check_history()
    [(events, changes, transactions)] = database.query(
        "SELECT count(*), count(DISTINCT change_id), count(DISTINCT xmin::text)"
        " FROM growler.history WHERE operation = 'commit-table'"
    )
    assert transactions < changes == events
    assert database.query("SELECT count(*) FROM growler.receipt") == [(events,)]


@pytest.mark.parametrize("strike", ["RETURN NULL", "RAISE EXCEPTION 'refused'"])
def test_swaps_that_lose_or_fail_there_commit_alone(rounds, database, strike):
    database.query(IN_SHARED_SWAPS.format(strike))

    def has_struck():
        return database.query("SELECT FROM growler.strikes WHERE last_value >= 3")

    repeat(partial(rounds.commit, rounds.tables), has_struck, "shared swaps are struck")
    rounds.check_history()


def test_a_used_key_is_no_other_commits_error(rounds, proxy):
    key, (repeater, *others) = str(uuid.uuid4()), rounds.tables
    repeater.keyed(key).commit([set_properties({"first": ""})])
    before, connection, met = repeater.load(), threading.local(), []

    def watch(call):
        if call.sql.startswith("BEGIN"):
            connection.is_shared = is_shared_swap(call)
        if vars(connection).get("is_shared") and key.encode() in call.data:
            met.append(call)

    def step():
        name, (refusal, *answers) = rounds.send([repeater.keyed(key), *others])
        assert "used for a different request" in refusal.text
        assert all(name in expect(answer)["metadata"]["properties"] for answer in answers)

    proxy.at_call(1, None, watch)
    repeat(step, lambda: met, "the key is in a shared transaction")
    assert repeater.load() == before
    rounds.check_history()


LOCK_ROW = "SELECT FROM growler.entry WHERE name = %(name)s FOR UPDATE"
LOCK_KEY = """INSERT INTO growler.receipt (key, fingerprint, expires_at)
    VALUES (%(key)s, '', now() + interval '1 hour')"""


@pytest.mark.parametrize("lock", [LOCK_ROW, LOCK_KEY], ids=["row", "key"])
def test_a_lock_delays_no_other_table(start_server, database, proxy, lock):
    """A commit that waited for the lock would run out of time before PostgreSQL gave up on it."""
    rounds = Rounds(start_server("--request-timeout=15s", database=proxy), database)
    locked = rounds.tables[::3]
    folders = [table.metadata()["location"].encode() for table in locked]
    met = []

    def watch(call):
        if is_shared_swap(call):
            met.extend(folder for folder in folders if folder in call.data)

    def step():
        keys = {table.name: str(uuid.uuid4()) for table in rounds.tables}
        with ThreadPoolExecutor(TABLES) as pool:
            with closing(database.connect()) as holder, holder.cursor() as cursor:
                for table in locked:
                    cursor.execute(lock, {"name": table.name, "key": keys[table.name]})
                commits = {
                    name: pool.submit(table.keyed(key).commit, [set_properties({key: ""})])
                    for table, (name, key) in zip(rounds.tables, keys.items(), strict=True)
                }
                waiting = [commits.pop(table.name) for table in locked]
                for commit in commits.values():
                    commit.result()
                assert not any(commit.done() for commit in waiting)
            for commit in waiting:
                commit.result()

    proxy.at_call(1, None, watch)
    repeat(step, lambda: len(met) >= 3, "locked tables' swaps are in shared transactions")
    rounds.check_history()


def strike_a_shared_commit(proxy, fault, **options):
    connection = threading.local()

    def commits_shared_swaps(call):
        if call.sql.startswith("BEGIN"):
            connection.is_shared = is_shared_swap(call)
        return call.sql == "COMMIT" and vars(connection).get("is_shared")

    return proxy.at_call(1, getattr(proxy, fault), commits_shared_swaps, **options)


@pytest.mark.parametrize("fault", ["lose_reply", "lose_commit"])
def test_each_commits_once_though_the_connection_breaks(rounds, proxy, fault):
    strike = strike_a_shared_commit(proxy, fault)
    repeat(partial(rounds.commit, rounds.tables), lambda: strike.has_struck, "a COMMIT is struck")
    rounds.check_history()


def test_each_is_told_when_the_outcome_is_unknown(rounds, proxy):
    strike = strike_a_shared_commit(proxy, "lose_reply", then_stay_away=True)
    sent = []
    repeat(lambda: sent.append(rounds.send(rounds.tables)), lambda: strike.has_struck, "it strikes")
    proxy.is_away = False
    wait_until(lambda: rounds.tables[0].try_load().ok, "the server reconnects")

    key, answers = sent[-1]
    committed_unknown = 0
    for table, answer in zip(rounds.tables, answers, strict=True):
        is_committed = key in table.metadata()["properties"]
        if answer.status_code == 500:
            assert_error(answer, 500, "CommitStateUnknownException")
            committed_unknown += is_committed
        else:
            expect(answer, 200 if is_committed else 503)
    assert committed_unknown >= 2
