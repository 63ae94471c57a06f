"""Statements that share a round trip: how few trips there are, and what a failure in one does."""

import threading
from functools import partial

import pytest

from support.client import assert_error, expect
from support.concurrency import in_one_queue
from support.iceberg import set_properties

SWAP = "UPDATE growler.entry"

REFUSE = """
    CREATE FUNCTION growler.refuse() RETURNS trigger LANGUAGE plpgsql AS
    $$ BEGIN RAISE EXCEPTION 'refused' USING ERRCODE = 'disk_full'; END $$;
    CREATE TRIGGER refuse BEFORE {} FOR EACH ROW EXECUTE FUNCTION growler.refuse()"""

NOTE_SETTINGS = """
    CREATE TABLE public.settings (name text, value text);
    CREATE FUNCTION public.note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        INSERT INTO public.settings SELECT name, current_setting(name) FROM pg_settings;
        RETURN NEW;
    END $$;
    CREATE TRIGGER note BEFORE UPDATE ON growler.entry
    FOR EACH ROW EXECUTE FUNCTION public.note()"""


@pytest.fixture(params=["true", "false"], ids=["prepared", "unprepared"])
def server(request, proxy, start_server):
    return start_server(f"--database-prepare={request.param}", database=proxy)


@pytest.fixture
def table(server):
    server.api.create_namespace("db")
    return server.api.create_table("db", "t")


def setter(table, key):
    return partial(table.try_commit, [set_properties({key: ""})])


def versions(database):
    rows = database.query("SELECT version FROM growler.history WHERE name = 't' ORDER BY id")
    return [version for (version,) in rows]


def watch_swaps(proxy):
    """Gives a list that gets the number of round trips of each transaction that swaps."""
    trips, connection = [], threading.local()

    def watch(call):
        if call.only_prepares:
            return
        if call.sql.startswith("BEGIN"):
            connection.calls = []
        calls = vars(connection).setdefault("calls", [])
        calls.append(call.sql)
        if call.sql == "COMMIT" and any(SWAP in sql for sql in calls):
            trips.append(len(calls))

    proxy.at_call(1, None, watch)
    return trips


def test_a_commit_takes_two_round_trips_from_begin_to_commit(proxy, table):
    trips = watch_swaps(proxy)
    table.append()
    assert trips == [2]


def test_a_group_takes_no_more_round_trips_for_being_larger(proxy, database, server, table):
    trips = watch_swaps(proxy)
    keys = []
    for size in (2, 8):
        names = [f"{size}.{number}" for number in range(1 + size)]
        commits = [setter(table.keyed(), name) for name in names]
        for answer in in_one_queue(server, *commits, database=database):
            expect(answer)
        keys += names
    assert trips == [2, 3, 2, 3]
    assert set(keys) <= table.metadata()["properties"].keys()
    assert versions(database) == list(range(1, len(keys) + 2))
    assert database.query("SELECT count(*) FROM growler.receipt") == [(len(keys),)]


@pytest.mark.parametrize(
    "step", ["UPDATE ON growler.entry", "INSERT ON growler.history", "INSERT ON growler.receipt"]
)
def test_a_refused_statement_changes_nothing_and_costs_no_connection(database, table, step):
    sessions = (
        "SELECT pid FROM pg_stat_activity WHERE usename = %s AND application_name = 'growler'"
    )
    before, connected = table.load(), set(database.query(sessions, database.role))
    database.query(REFUSE.format(step))

    assert_error(setter(table.keyed(), "refused")(), 503)

    assert table.load() == before
    assert table.metadata_files() == {before["metadata-location"]}
    assert versions(database) == [1]
    assert connected
    assert connected <= set(database.query(sessions, database.role))
    database.query("DROP FUNCTION growler.refuse CASCADE")
    expect(setter(table.keyed(), "accepted")())


@pytest.mark.parametrize("fault", ["lose_call", "lose_reply"])
def test_a_first_round_trip_that_is_lost_is_made_again(proxy, database, table, fault):
    strike = proxy.at_call(
        1, getattr(proxy, fault), lambda call: SWAP in call.sql and not call.only_prepares
    )
    snapshot_id = table.append()
    assert strike.has_struck
    assert table.metadata()["current-snapshot-id"] == snapshot_id
    assert versions(database) == [1, 2]


def test_a_swap_has_its_transactions_settings_whatever_the_defaults(proxy, database, table):
    database.query(NOTE_SETTINGS)
    database.query(f"ALTER ROLE {database.role} SET default_transaction_isolation = serializable")
    assert proxy.cut()

    table.append()

    expected = {
        ("transaction_isolation", "read committed"),
        ("lock_timeout", "20s"),
        ("idle_in_transaction_session_timeout", "15s"),
        ("default_transaction_isolation", "serializable"),
    }
    assert expected <= set(database.query("SELECT name, value FROM public.settings"))


def test_a_pipeline_that_cannot_be_parsed_whole_works_once_it_can(database, start_server, table):
    fresh = table.through(start_server("--database-connections=2"))
    database.query("ALTER TABLE growler.history RENAME ref_moves TO hidden")
    assert_error(setter(fresh, "refused")(), 500)

    database.query("ALTER TABLE growler.history RENAME hidden TO ref_moves")
    expect(setter(fresh, "accepted")())
    assert table.metadata()["properties"].keys() & {"refused", "accepted"} == {"accepted"}
    assert versions(database) == [1, 2]
