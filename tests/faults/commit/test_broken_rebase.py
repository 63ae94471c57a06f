"""Rebased appends meet lost swaps, failed groups, lost replies, late copies and a bad disk."""

import itertools
import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from support.client import assert_error, expect, namespace_path
from support.concurrency import in_one_queue
from support.database.proxy import Proxy
from support.faults.faulty_disk import FaultyDisk
from support.host import wait_until
from support.iceberg import lineage, set_properties
from support.protocol.metrics import scrape
from support.tables.appends import REBASES, FileAppend, Race, assert_whole, find_snapshot
from support.tables.manifests import write_file

REFUSALS = "growler_rebase_refusals_total"

# To the server, an UPDATE that matches no row is a swap that another replica won.
LOSE, FAIL, HOLD = "RETURN NULL", "RAISE 'spoilt'", "NULL"

# Spoils the first swap of so many commits or more. All swaps are slow, so that a line forms.
SPOIL_ONE_SWAP = """
    CREATE SEQUENCE growler.swaps;
    CREATE FUNCTION growler.spoil() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        PERFORM pg_sleep(0.1);
        IF NEW.version >= OLD.version + {commits} THEN
            IF nextval('growler.swaps') = 1 THEN {fault}; END IF;
        END IF;
        RETURN NEW;
    END $$;
    CREATE TRIGGER spoil BEFORE UPDATE ON growler.entry FOR EACH ROW
    EXECUTE FUNCTION growler.spoil()"""


def race_on(server):
    server.api.create_namespace("db")
    return Race(server.api, "db")


@pytest.mark.parametrize("fault", [HOLD, LOSE, FAIL])
def test_followers_build_on_their_group_whatever_becomes_of_it(start_server, database, fault):
    race = race_on(server := start_server())
    appends = [FileAppend(race.start).write() for _ in range(6)]
    database.query(SPOIL_ONE_SWAP.format(commits=2, fault=fault))
    sends = [partial(each.send, race.table) for each in (race.winner, *appends)]

    assert {answer.status_code for answer in in_one_queue(server, *sends)} == {200}
    assert database.query("SELECT is_called FROM growler.swaps")[0][0], "no group formed"
    assert_whole(race, [race.first, race.winner, *appends])
    assert scrape(server.api)("growler_appends_rebased_total") == len(appends)


@pytest.mark.parametrize(("fault", "status"), [(LOSE, 200), (FAIL, 500)])
def test_the_list_of_a_swap_that_did_not_hold_is_deleted(start_server, database, fault, status):
    race = race_on(start_server())
    race.winner.commit(race.table)
    database.query(SPOIL_ONE_SWAP.format(commits=1, fault=fault))
    expect(race.loser.send(race.table), status)
    assert_whole(race, [race.first, race.winner, *[race.loser] * (status == 200)])


def test_the_list_stays_while_the_outcome_is_unknown(start_server, database):
    with Proxy(database) as proxy:
        race = race_on(start_server(database=proxy))
        race.winner.commit(race.table)
        proxy.at_next_commit(proxy.lose_reply, then_stay_away=True)
        assert_error(race.loser.send(race.table), 500, "CommitStateUnknownException")
    race.table = race.table.through(start_server())
    assert_whole(race, [race.first, race.winner, race.loser])


def test_storage_that_is_away_gives_the_ordinary_conflict(start_server, folder):
    with FaultyDisk(folder) as disk:
        race = race_on(server := start_server(env=disk.env))
        race.winner.commit(race.table)
        disk.fill()
        assert_error(race.loser.send(race.table), 409, None, "main has changed")
        assert scrape(server.api)(REFUSALS, reason="storage") == 1
        assert "(storage): could not write its list" in server.log
        disk.heal()
        assert_error(race.loser.send(race.table), 409, None, "main has changed")
        another = FileAppend(race.start).commit(race.table)
    assert_whole(race, [race.first, race.winner, another])


def test_each_read_that_fails_gives_the_ordinary_conflict(start_server, folder):
    with FaultyDisk(folder) as disk:
        race = race_on(server := start_server(env=disk.env))
        committed, unread = [race.first], set()
        for call in itertools.count(1):
            parent, start, log_size = committed[-1], race.table.metadata(), server.log_size
            winner, loser = FileAppend(start).commit(race.table), FileAppend(start).write()
            committed.append(winner)
            parent_list = find_snapshot(start, parent.snapshot_id)["manifest-list"]
            disk.fail_call(call)
            answer = loser.send(race.table)
            assert disk.heal() == 1
            log = server.log_since(log_size)
            if "could not write its list" in log:
                break
            if answer.status_code == 200:  # Such as a close that failed.
                committed.append(loser)
            elif answer.status_code < 500:
                assert_error(answer, 409, None, "main has changed")
                files = {"list": loser.list, "manifest": loser.manifest, "parent": parent_list}
                files |= {"rival": winner.manifest, "head": winner.list}
                unread |= {role for role, file in files.items() if f"(storage): {file}" in log}
    assert unread == {"list", "manifest", "parent", "rival", "head"}
    assert_whole(race, committed)


def test_a_refused_append_stays_refused_when_rebasing_is_turned_on(api, namespace):
    race = Race(api, namespace, properties={})
    expect(race.run(), 409)
    race.table.commit([set_properties(REBASES)])
    assert_error(race.loser.send(race.table), 409, None, "main has changed")
    assert_whole(race, [race.first, race.winner])


def overtake(start_server, folder, meddle):
    """Stalls a loser that has seen the table, while `meddle` gets the race on another replica."""
    with ThreadPoolExecutor(1) as pool, FaultyDisk(folder) as disk:
        race = race_on(server := start_server(env=disk.env))
        stalled_table, race.table = race.table, race.table.through(start_server())
        race.winner.commit(race.table)  # Elsewhere, so that the row is read before any file.
        del race.loser.write().requirements[0]  # The table's uuid, which a writer need not assert.
        disk.stall()
        sending = pool.submit(race.loser.send, stalled_table)
        wait_until(lambda: disk.strikes, "the append waits for the disk")
        meddle(race)
        disk.heal()
        assert_error(sending.result(), 409, None, "main has changed")
    assert lineage(race.table.metadata()) == [race.first.snapshot_id, race.winner.snapshot_id]
    return server.log


def test_a_copy_that_is_held_up_does_not_commit_after_a_rejection(start_server, folder):
    def refuse_a_copy(race):
        race.table.commit([set_properties(dict.fromkeys(REBASES, "false"))])
        expect(race.loser.send(race.table), 409)
        race.table.commit([set_properties(REBASES)])

    overtake(start_server, folder, refuse_a_copy)


def another_uuid(metadata):
    metadata["table-uuid"] = "00000000-0000-4000-8000-000000000000"


def another_parent(metadata):
    parent, head = metadata["snapshots"]
    parent["manifest-list"] = head["manifest-list"]


def another_data_path(metadata):
    metadata["properties"]["write.data.path"] = metadata["location"] + "/elsewhere"


@pytest.mark.parametrize(
    ("alter", "reason"),
    [(another_uuid, "ancestry"), (another_parent, "ancestry"), (another_data_path, "location")],
)
def test_a_table_that_is_replaced_while_the_files_are_read(start_server, folder, alter, reason):
    def replace(race):
        table, metadata = race.table, race.table.metadata()
        alter(metadata)
        file = write_file(race.loser.folder, ".metadata.json", json.dumps(metadata).encode())
        body = {"name": table.name, "metadata-location": file, "overwrite": True}
        expect(table.api.post(f"{namespace_path(table.namespace)}/register", body))

    assert f"({reason}): " in overtake(start_server, folder, replace)
