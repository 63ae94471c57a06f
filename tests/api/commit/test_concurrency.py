"""Many clients, two server processes, one PostgreSQL."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from support.client import assert_error, expect, namespace_path
from support.concurrency import tables_locked, together, wait_for_lock_waits
from support.iceberg import (
    DELETE_OLD_METADATA,
    Append,
    lineage,
    local_path,
    set_properties,
    snapshot_ids,
)

pytestmark = pytest.mark.races

WRITERS = 16
APPENDS_EACH = 5
ROUNDS = 20


@pytest.fixture
def server(one):
    return one


def statuses(*calls):
    return tuple(response.status_code for response in together(*calls))


def test_the_lineage_holds_every_accepted_append_and_nothing_else(replicas, table):
    accepted, refused = [], []

    def write(here, there):
        committed = 0
        while committed < APPENDS_EACH:
            append = Append(here.metadata())
            response = here.try_append(append)
            if response.status_code == 200:
                committed += 1
                accepted.append(append.snapshot_id)
                assert append.snapshot_id in lineage(there.metadata())
            else:
                assert_error(response, 409, "CommitFailedException")
                refused.append(append.snapshot_id)

    views = [table.through(replica) for replica in replicas]
    together(*[partial(write, *views), partial(write, *views[::-1])] * (WRITERS // 2))

    metadata = table.metadata()
    assert refused, "the writers never met"
    assert sorted(lineage(metadata)) == sorted(snapshot_ids(metadata)) == sorted(accepted)
    numbers = [snapshot["sequence-number"] for snapshot in metadata["snapshots"]]
    assert numbers == list(range(1, WRITERS * APPENDS_EACH + 1))
    assert metadata["last-sequence-number"] == numbers[-1]
    assert len(table.metadata_files()) == len(accepted) + 1


def test_commits_with_no_requirement_all_succeed(replicas, one, table):
    def write(number):
        for step in range(APPENDS_EACH):
            table.through(replicas[number % 2]).commit([set_properties({f"w{number}.{step}": ""})])

    together(*[partial(write, number) for number in range(WRITERS)])

    written = {f"w{n}.{step}" for n, step in itertools.product(range(WRITERS), range(APPENDS_EACH))}
    assert written <= table.metadata()["properties"].keys()
    recorded = one.database.query(
        "SELECT metadata_location FROM growler.history WHERE namespace = %s AND name = 't'",
        *table.identifier["namespace"],
    )
    assert len(recorded) == len(written) + 1
    assert set(table.metadata_files()) == {file for (file,) in recorded}


def test_changes_of_properties_undo_no_append(other, table):
    def append():
        return [table.append() for _ in range(ROUNDS)]

    def annotate():
        for step in range(ROUNDS):
            table.through(other).commit([set_properties({str(step): ""})])

    appended, _ = together(append, annotate)

    metadata = table.metadata()
    assert lineage(metadata) == appended
    assert metadata["last-sequence-number"] == ROUNDS
    assert metadata["properties"].keys() >= {str(step) for step in range(ROUNDS)}


def test_the_loser_of_a_swap_tries_again_unseen(one, other, table):
    with ThreadPoolExecutor() as pool:
        with tables_locked(one.database):
            commits = [
                pool.submit(table.through(replica).commit, [set_properties({key: "set"})])
                for replica, key in [(one, "a"), (other, "b")]
            ]
            wait_for_lock_waits(one.database, 2)
        seen = sorted(len(commit.result()["properties"].keys() & {"a", "b"}) for commit in commits)
    assert seen == [1, 2]
    assert len(table.metadata_files()) == 3


def test_a_commit_that_records_a_location_can_lose_its_swap_too(one, other, table):
    """These swap the pointer with another statement than plain commits do."""
    location = table.metadata()["location"]
    paths = {f"write.{kind}.path": f"{location}-{kind}" for kind in ("data", "metadata")}
    with ThreadPoolExecutor() as pool:
        with tables_locked(one.database):
            commits = [
                pool.submit(table.through(replica).commit, [set_properties({key: paths[key]})])
                for replica, key in zip((one, other), paths, strict=True)
            ]
            wait_for_lock_waits(one.database, 2)
        seen = sorted(len(commit.result()["properties"].keys() & paths) for commit in commits)
    assert seen == [1, 2]
    assert paths.items() <= table.metadata()["properties"].items()


def test_loads_never_miss_a_file_that_commits_keep_deleting(one, other, namespace):
    table = one.api.create_table(namespace, "t", properties=DELETE_OLD_METADATA | {"number": "0"})

    def write():
        for number in range(1, 101):
            table.commit([set_properties({"number": str(number)})])

    def read():
        numbers = [int(table.through(other).metadata()["properties"]["number"]) for _ in range(60)]
        assert numbers == sorted(numbers)

    together(write, read, read, read)


def test_updates_of_a_namespace_do_not_undo_each_other(replicas, one, namespace):
    path = f"namespaces/{namespace}/properties"
    calls = [partial(replicas[n % 2].api.post, path, {"updates": {str(n): ""}}) for n in range(16)]
    assert set(statuses(*calls)) == {200}
    properties = expect(one.api.get(f"namespaces/{namespace}"))["properties"]
    assert properties.keys() == {"location", *map(str, range(16))}


def test_one_of_many_creates_wins_and_the_rest_leave_no_file(replicas, one, namespace):
    for name in "abcde":
        calls = [replica.api.table(namespace, name).try_create for replica in replicas] * 3
        assert sorted(statuses(*calls)) == [200, *[409] * 5]
    current = {one.api.table(namespace, name).load()["metadata-location"] for name in "abcde"}
    assert set((one.warehouse / namespace).rglob("*.json")) == set(map(local_path, current))


def test_siblings_share_the_parents_that_they_create(replicas, one, namespace):
    for parent in ([namespace, str(number), "deep"] for number in range(5)):
        children = [[*parent, name] for name in "ab"]
        calls = [partial(r.api.try_create_namespace, c) for r in replicas for c in children]
        assert sorted(statuses(*calls)) == [200, 200, 409, 409]
        assert one.api.list_namespaces(parent) == children


@pytest.mark.parametrize("arrival", ["create", "rename"])
def test_a_namespace_is_dropped_or_filled_but_not_both(one, other, namespace, arrival):
    for number in range(ROUNDS):
        levels = [namespace, str(number)]
        one.api.create_namespace(levels)
        newcomer = one.api.table(levels, "t")
        arrive = newcomer.try_create
        if arrival == "rename":
            arrive = partial(one.api.create_table(namespace, f"t{number}").try_rename, newcomer)

        outcome = statuses(partial(other.api.delete, namespace_path(levels)), arrive)
        assert outcome in [(204, 404), (409, 200 if arrival == "create" else 204)]
        assert newcomer.exists() == (outcome[0] == 409)


def test_a_new_child_never_loses_its_parent(one, other, namespace):
    for number in range(ROUNDS):
        parent = [namespace, str(number)]
        one.api.create_namespace(parent)
        outcome = statuses(
            partial(other.api.delete, namespace_path(parent)),
            partial(one.api.try_create_namespace, [*parent, "child"]),
        )
        assert outcome in [(204, 200), (409, 200)]
        assert one.api.list_namespaces(parent) == [[*parent, "child"]]


def test_an_append_that_races_a_rename_commits_only_if_accepted(one, other, namespace):
    for number in range(ROUNDS):
        table = one.api.create_table(namespace, f"t{number}")
        renamed = other.api.table(namespace, f"renamed{number}")
        append = Append(table.metadata())
        outcome = statuses(
            partial(table.try_append, append), partial(table.through(other).try_rename, renamed)
        )
        assert outcome in [(200, 204), (404, 204)]
        assert snapshot_ids(renamed.metadata()) == [append.snapshot_id] * (outcome[0] == 200)


def test_an_append_that_races_a_drop_does_not_bring_the_table_back(one, other, namespace):
    for _ in range(ROUNDS):
        table = one.api.create_table(namespace, "t")
        append = Append(table.metadata())
        outcome = statuses(partial(table.try_append, append), table.through(other).try_drop)
        assert outcome in [(200, 204), (404, 204)]
        assert not table.exists()


def test_tables_that_swap_names_do_not_deadlock(one, other, namespace):
    a, b = one.api.create_table(namespace, "a"), other.api.create_table(namespace, "b")

    def rename_often(source, destination):
        for _ in range(300):
            assert_error(source.try_rename(destination), 409, "AlreadyExistsException")

    together(*[partial(rename_often, a, b), partial(rename_often, b, a)] * 2)
