"""Runs a request again and again from one state, with a fault at each of its calls in turn."""

import json
import os
from collections import Counter
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from support.access.login import SECURED, login, new_principal
from support.client import assert_error, expect, namespace_path
from support.faults.checkpoint import BucketFiles, Checkpoint
from support.host import wait_until
from support.iceberg import (
    DELETE_OLD_METADATA,
    SCHEMA,
    Append,
    local_path,
    requirement,
    staged_updates,
)
from support.protocol.operations import (
    MANAGE,
    job_requests,
    keyed_requests,
    managing_requests,
    webhook_requests,
)
from support.protocol.routes import route_table
from support.tables.manifests import write_list, write_manifest
from support.tables.refs import BRANCH, branched_table, managed
from support.tables.restoring import lose_column, moment, restore_path
from support.webhooks.hooks import allowing, nowhere

# Room for one transaction: if the server fails to give it back, the next change cannot be made.
CONNECTIONS = 2
FLAGS = (*SECURED, *allowing(nowhere()), "--database-connections", CONNECTIONS)

# Calls to the store that overlap each need a libcurl handle, which the server keeps. A handle has a
# connection and a pair of sockets to wake it. A transaction writes two tables' files at once, and a
# fault that lasts brings on the breaker's probe of the store too, which makes two further handles.
HANDLE_SOCKETS = 2 * 3

# Every kind of fault for every request, with and without a key, takes too long for tests/run.
IS_FULL = "FULL_SWEEP" in os.environ

MAX_CALLS = 1000
NAMESPACE, OTHERS, PAIR = "db", "others", "pair"
CHANGE_NOTHING = {"getToken", "finishSignIn", "reportMetrics", "signRequest", "signS3Request"}
CHANGE_NOTHING |= {"planTableScan", "cancelPlanning", "fetchScanTasks", "testWebhook"}
VARIANTS = ("createOwnTable", "commitStagedTable", "commitEvicting", "commitTwoTables")
VARIANTS += ("restoreEveryWay",) if IS_FULL else ()  # It makes very many calls.
KEYED = {name for (_, _, name), is_keyed in route_table().items() if is_keyed} | set(VARIANTS)
WRITES = [
    *(n for m, _, n in route_table() if m not in ("GET", "HEAD") and n not in CHANGE_NOTHING),
    *VARIANTS,
]
USE_STORAGE = [
    "removeOrphans",
    "compactTable",
    "rewriteManifests",
    "removeOldMetadata",
    "expireSnapshots",
    *("createTable", "registerTable", "updateTable", "commitTransaction", "unregisterTable"),
    *("createView", "registerView", "replaceView", "registerFunction", *VARIANTS),
    *("createNamespaceRef", "deleteNamespaceRef", "publishBranch"),
    *("rollBackTable", "createRef", "deleteRef", "undropTable", "restoreTable", "restoreNamespace"),
]
# These try the storage that the request names, and refuse the request if it fails.
PROBING = ("createWarehouse", "updateWarehouse")

# A job that started at once would make calls and changes of its own. Purges have their own sweep.
HOLD_JOBS = """
    CREATE FUNCTION growler.hold_job() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN NEW.due_at := now() + '1 day'; RETURN NEW; END $$;
    CREATE TRIGGER hold BEFORE INSERT ON growler.job
    FOR EACH ROW WHEN (NEW.kind <> 'purge') EXECUTE FUNCTION growler.hold_job()"""


def restoring_every_way(admin):
    """A restore that rewinds, renames, puts aside, undrops, and brings a namespace back."""
    top, inner = ["ruined"], ["ruined", "inner"]
    admin.create_namespace(inner)
    moved, remade = (admin.create_table(top, name) for name in ("ruined_a", "ruined_b"))
    gone, then = admin.create_table(inner, "ruined_c"), moment()
    lose_column(moved)
    lose_column(remade)
    remade.drop()
    remade.create()
    moved.rename(admin.table(top, "ruined_d"))
    gone.drop()
    expect(admin.delete(namespace_path(inner)), 204)
    return admin, "POST", restore_path(top), {"as-of-ms": then}


def variant_requests(admin, creator):
    """Requests that take other paths through their routes, each with its caller."""
    staged = admin.table(NAMESPACE, "staged")
    updates = staged_updates(staged.create(stage_create=True)["metadata"])
    deleting = admin.create_table(NAMESPACE, "evicting", properties=DELETE_OLD_METADATA)
    deleting.append()
    changes = []
    for table in (deleting, admin.create_table(NAMESPACE, "second")):
        append = Append(table.metadata())
        changes.append(table.change(append.updates, append.requirements))
    creation = {"requirements": [requirement("assert-create")], "updates": updates}
    new_table = {"name": "new", "schema": SCHEMA}
    trespass = new_table | {"location": f"{deleting.metadata()['location']}/../../{OTHERS}/new"}
    admin.create_namespace(OTHERS)
    return {
        "trespass": (creator, "POST", f"namespaces/{NAMESPACE}/tables", trespass),
        "createOwnTable": (creator, "POST", f"namespaces/{NAMESPACE}/tables", new_table),
        "commitStagedTable": (admin, "POST", staged.path, creation),
        "restoreEveryWay": restoring_every_way(admin),
        "commitEvicting": (admin, "POST", deleting.path, changes[0]),
        "commitTwoTables": (admin, "POST", "transactions/commit", {"table-changes": changes}),
    }


def ref_requests(admin):
    """A sweep's time grows with the square of the tables, and two show all that more would."""
    admin.create_namespace(PAIR)
    for name in ("left", "right"):
        branched_table(admin, PAIR, name)
    return {
        "createNamespaceRef": ("POST", f"{managed(PAIR)}/refs", {"name": "new", "type": "tag"}),
        "deleteNamespaceRef": ("DELETE", f"{managed(PAIR)}/refs/{BRANCH}"),
        "publishBranch": ("POST", f"{managed(PAIR)}/publish", {"branch": BRANCH}),
    }


def make_purgeable(admin, files, folder):
    """Returns a table that shares its first snapshot with another, and its unshared files."""
    table = admin.create_table(NAMESPACE, "purged")
    location = table.metadata()["location"]

    def upload(local):
        path = local_path(local)
        files.write(f"{location}/metadata/{path.name}", path.read_bytes())
        path.unlink()
        return f"{location}/metadata/{path.name}"

    def append(data):
        files.write(data, b"rows")
        manifest, *rest = write_manifest(f"file://{folder}", [data])
        manifests = [(upload(manifest), *rest)]
        table.append(manifest_list=upload(write_list(f"file://{folder}", manifests)))

    append(f"{location}/data/shared")
    admin.table(NAMESPACE, "twin").register(table.load()["metadata-location"])
    shared = files.locations()
    append(f"{location}/data/own")
    return table, files.locations() - shared


def all_requests(server, database, admin, folder):
    admin.create_namespace(NAMESPACE)
    plain = keyed_requests(admin.create_table(NAMESPACE, "t"))
    plain |= managing_requests(admin, NAMESPACE, folder)
    plain |= webhook_requests(admin, NAMESPACE)
    plain |= job_requests(database, admin.table(NAMESPACE, "t"))
    plain |= ref_requests(admin)
    creator = new_principal(admin)
    grant = {"principal": creator.name, "privilege": "create", "namespace": [NAMESPACE]}
    assert admin.post(f"{MANAGE}/grants", grant).ok
    variants = variant_requests(admin, creator.login(server))
    return {name: (admin, *request) for name, request in plain.items()} | variants


class Sweep:
    """`server` was started with FLAGS. Further warehouses go in `folder`."""

    def __init__(self, server, database, files, folder):
        self.server = server
        self.admin = login(server)
        self._requests = all_requests(server, database, self.admin, folder)
        self._purgeable, self._purgeable_files = make_purgeable(self.admin, files, folder)
        self.checkpoint = Checkpoint(database, files)
        self.checkpoint.query(HOLD_JOBS)
        self._descriptors = self._count_descriptors()
        self._spare_sockets = CONNECTIONS + (
            HANDLE_SOCKETS if isinstance(files, BucketFiles) else 0
        )

    def close(self):
        self.checkpoint.close()

    def run(self, operation, fault, keyed):
        """Returns how often the fault struck."""
        assert operation in self._requests, f"support/protocol/operations.py lacks {operation}"
        keyed = keyed and operation in KEYED
        self.checkpoint.rewind()
        success = self._sender(operation, keyed)()
        assert success.ok, success.text
        done = self.checkpoint.now()
        whole = self.checkpoint.effect(done)
        assert whole, "the request changes nothing"
        rows = done.rows ^ self.checkpoint.saved.rows
        touched = {json.loads(row)["name"] for name, row in rows if name == "entry"}

        def trial(lift):
            send = self._sender(operation, keyed)
            first = send()
            has_struck = lift()
            assert first.ok or has_struck, first.text
            state = self.checkpoint.now()
            effect = self.checkpoint.effect(state)
            is_refused = operation in PROBING and first.status_code == 400
            if first.ok:
                expect(first, success.status_code)
                assert effect == whole
            elif first.status_code == 500:
                assert_error(first, 500, "CommitStateUnknownException")
                assert effect in ([], whole)
            else:
                assert_error(first, 400 if is_refused else 503)
                assert effect == [], first.text
                self._assert_files_unchanged(state, fault.may_litter or is_refused)
            if not first.ok:
                wait_until(lambda: self.admin.get("/health/ready").ok, "the server is ready")
            self._assert_loads(state, touched)

            if keyed or not effect:
                # A key that was refused once is refused for good.
                again = self._sender(operation, keyed)() if is_refused else send()
                answer = expect(again, success.status_code)
                assert not first.ok or answer == expect(first, success.status_code)
                assert self.checkpoint.effect(self.checkpoint.now()) == whole

        return self._repeat(trial, fault)

    def run_trespass(self, fault):
        """A table in another namespace's folder must be refused, whichever check fails."""

        def trial(lift):
            response = self._sender("trespass", keyed=False)()
            if not lift() or response.status_code != 503:
                assert_error(response, 403, None, "another namespace's folder")
            assert self.checkpoint.now() == self.checkpoint.saved

        return self._repeat(trial, fault)

    def run_purge(self, fault):
        """A drop and its job must delete the table's own files, and keep those of its duplicate."""

        def job():
            """Also cuts short a pause or a lease, which would only make the test wait."""
            [row] = self.checkpoint.query(
                "UPDATE growler.job SET due_at = now() WHERE kind = 'purge'"
                " RETURNING state, failures"
            )
            return row

        def trial(lift):
            table = self._purgeable.keyed()
            if table.try_drop(purgeRequested="true").ok:
                wait_until(lambda: job() not in [("waiting", 0), ("running", 0)], "a try is over")
            lift()
            table.drop(purgeRequested="true")
            wait_until(lambda: job()[0] == "done", "the job is done")
            state = self.checkpoint.now()
            assert state.files == self.checkpoint.saved.files - self._purgeable_files
            self._assert_loads(state, {"twin"})

        return self._repeat(trial, fault)

    def _repeat(self, trial, fault):
        """`trial` is given the function that ends the fault."""
        for strikes in range(MAX_CALLS):
            self.checkpoint.rewind()
            log_size = self.server.log_size
            lift = cache(fault.lift)
            fault.arm()
            try:
                trial(lift)
                self.server.assert_sound(since=log_size)
                self._assert_nothing_leaks()
            except BaseException as error:
                error.add_note(f"Struck: {lift()}\n{self.server.log_since(log_size)}")
                raise
            if not lift():
                return strikes
        raise AssertionError("the request's calls have no end")

    def _sender(self, operation, keyed):
        api, *request = self._requests[operation]
        return partial((api.keyed() if keyed else api).request, *request)

    def _assert_files_unchanged(self, state, may_litter):
        assert state.files >= self.checkpoint.saved.files
        assert may_litter or state.files == self.checkpoint.saved.files

    def _assert_loads(self, state, names):
        """What the server gives is what the pointer's file holds."""
        paths = {row["id"]: row["path"] for row in state.of("namespace")}
        for entry in state.of("entry"):
            if entry["name"] in names:
                inside = namespace_path(paths[entry["namespace_id"]])
                path = f"{inside}/{entry['kind']}s/{entry['name']}"
                stored = self.checkpoint.read_metadata(entry["metadata_location"])
                assert expect(self.admin.get(path))["metadata"] == stored

    def _assert_nothing_leaks(self):
        def holds_nothing():
            files, sockets = self._count_descriptors()
            more_files, more_sockets = files - self._descriptors[0], sockets - self._descriptors[1]
            return more_files <= 0 and more_sockets <= self._spare_sockets

        sessions = (
            "SELECT FROM pg_stat_activity s WHERE datname = current_database()"
            " AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
            " AND (state <> 'idle' OR pid IN (SELECT pid FROM pg_locks))"
        )
        wait_until(lambda: not self.checkpoint.query(sessions), "no transaction or lock is left")
        wait_until(holds_nothing, "no descriptor is left open")

    def _count_descriptors(self):
        kinds = Counter()
        for link in Path(f"/proc/{self.server.process.pid}/fd").iterdir():
            with suppress(FileNotFoundError):
                target = os.readlink(link)
                kinds["file" if target.startswith("/") else target.partition(":")[0]] += 1
        return kinds["file"], kinds["socket"]
