"""The connection to PostgreSQL breaks around COMMIT. The answer must never mislead the client."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import pytest

from support.client import assert_error
from support.concurrency import count_lock_waits
from support.host import wait_until
from support.iceberg import (
    Append,
    local_path,
    requirement,
    set_properties,
    snapshot_ids,
    staged_updates,
)


@pytest.fixture
def proxy(proxy):
    yield proxy
    assert proxy.has_struck.is_set(), "the proxy saw no COMMIT"


@pytest.fixture
def table(proxy, start_server):
    api = start_server(database=proxy).api
    api.create_namespace("db")
    api.create_table("db", "second")
    return api.create_table("db", "t")


@dataclass
class Change:
    send: Any
    has_committed: Any
    rows: int = 1  # Of history.


def append(table):
    pending = Append(table.metadata())
    return Change(
        lambda: table.try_append(pending),
        lambda: snapshot_ids(table.metadata()) == [pending.snapshot_id],
    )


def create(table):
    new = table.api.table("db", "new")
    return Change(new.try_create, lambda: new.try_load().ok)


def commit_staged(table):
    new = table.api.table("db", "new")
    updates = staged_updates(new.create(stage_create=True)["metadata"])
    return Change(
        lambda: new.try_commit(updates, [requirement("assert-create")]), lambda: new.try_load().ok
    )


def transact(table):
    tables = [table, table.api.table("db", "second")]
    changes = [each.change([set_properties({"changed": "yes"})]) for each in tables]

    def has_committed():
        [verdict] = {"changed" in each.metadata()["properties"] for each in tables}
        return verdict

    return Change(lambda: table.api.try_transaction(*changes), has_committed, rows=2)


def register(table):
    new, location = table.api.table("db", "new"), table.load()["metadata-location"]
    return Change(lambda: new.try_register(location), new.exists)


def unregister(table):
    return Change(table.try_unregister, lambda: not table.exists())


def keyed_drop(table):
    return Change(table.keyed().try_drop, lambda: not table.exists())


def rename(table):
    new = table.api.table("db", "new")
    return Change(lambda: table.try_rename(new), new.exists)


def drop(table):
    return Change(table.try_drop, lambda: not table.exists())


def create_namespace(table):
    api = table.api
    return Change(lambda: api.try_create_namespace("new"), lambda: api.head("namespaces/new").ok)


@pytest.fixture(
    params=[
        append,
        create,
        commit_staged,
        transact,
        register,
        unregister,
        keyed_drop,
        rename,
        drop,
        create_namespace,
    ]
)
def change(request, table):
    return request.param(table)


def count_history(database):
    return len(database.query("SELECT FROM growler.history"))


def test_a_lost_reply_is_answered_as_the_success_it_was(proxy, database, change):
    rows = count_history(database)
    proxy.at_next_commit(proxy.lose_reply)
    response = change.send()
    assert response.ok, response.text
    assert change.has_committed()
    assert count_history(database) == rows + change.rows


def test_a_lost_commit_is_answered_as_what_a_load_shows(proxy, change):
    proxy.at_next_commit(proxy.lose_commit)
    response = change.send()
    if not response.ok:
        assert_error(response, 503)
        assert "Retry-After" in response.headers
    assert change.has_committed() == response.ok


def test_a_commit_still_on_its_way_is_waited_for(proxy, database, change):
    """Until the transaction ends, the absence of its history row proves nothing."""
    proxy.at_next_commit(proxy.delay_commit)
    with ThreadPoolExecutor() as pool:
        sent = pool.submit(change.send)
        wait_until(lambda: sent.done() or count_lock_waits(database), "the server looks")
        proxy.may_deliver.set()
        response = sent.result()
    assert response.ok, response.text
    assert change.has_committed()


@pytest.mark.parametrize(("fault", "is_committed"), [("lose_reply", True), ("lose_commit", False)])
def test_an_outcome_that_cannot_be_learned_is_said_to_be_unknown(proxy, table, fault, is_committed):
    change = append(table)
    folder = local_path(table.load()["metadata-location"]).parent
    proxy.at_next_commit(getattr(proxy, fault), then_stay_away=True)

    response = change.send()

    assert_error(response, 500, "CommitStateUnknownException")
    assert "Retry-After" not in response.headers
    assert len(list(folder.iterdir())) == 2
    proxy.is_away = False
    wait_until(lambda: table.try_load().ok, "the server reconnects")
    assert change.has_committed() == is_committed
    assert table.append() == table.metadata()["current-snapshot-id"]


@pytest.mark.slow
@pytest.mark.parametrize("then_stay_away", [False, True], ids=["settled", "unknown"])
@pytest.mark.parametrize("fault", ["lose_reply", "lose_commit"])
@pytest.mark.parametrize("prepare", [create, transact, rename])
def test_a_retry_with_the_same_key_commits_once(
    proxy, database, table, prepare, fault, then_stay_away
):
    change = prepare(table.keyed())
    rows = count_history(database)
    proxy.at_next_commit(getattr(proxy, fault), then_stay_away)
    first = change.send()
    assert first.ok or first.status_code >= 500
    proxy.is_away = False
    wait_until(lambda: table.api.get("/health/ready").ok, "the server reconnects")

    retried = change.send()

    assert retried.ok, retried.text
    assert change.has_committed()
    assert count_history(database) == rows + change.rows
