"""A table's writer can overwrite its metadata file. That must not widen what the server does."""

import json
import os

import pytest

from support.access.grants import grant
from support.access.login import SECURED, login, new_principal
from support.client import assert_error
from support.iceberg import DELETE_OLD_METADATA, local_path, set_properties
from support.maintenance.expiry import expire_and_wait
from support.maintenance.orphans import remove_orphans
from support.maintenance.purge import append_files, files_under, location_of, purge
from support.tables.manifests import write_file


@pytest.fixture
def server(start_server, request):
    """Access control is off, unless the test asks for a tenant."""
    return start_server(*SECURED) if "tenant" in request.fixturenames else start_server()


@pytest.fixture
def theirs(server):
    """A folder in the namespace `hr` that no live table guards."""
    return f"file://{server.warehouse}/hr/archive"


@pytest.fixture
def secrets(theirs):
    """Two files there, old enough to pass for orphans."""
    files = [write_file(theirs) for _ in range(2)]
    for file in files:
        os.utime(local_path(file), (1, 1))
    return files


@pytest.fixture
def table(server):
    server.api.create_namespace("n")
    return server.api.create_table("n", "t")


@pytest.fixture
def principal(server):
    """It holds only `create` on `n`."""
    admin = login(server)
    admin.create_namespace("hr")
    admin.create_namespace("n")
    principal = new_principal(admin)
    grant(admin, principal=principal.name, privilege="create", namespace=["n"])
    return principal


@pytest.fixture
def tenant(server, principal):
    return principal.login(server)


def rewrite_file(table, properties, logged=()):
    loaded = table.load()
    metadata = loaded["metadata"]
    metadata["properties"] = metadata.get("properties", {}) | properties
    metadata["metadata-log"] = [{"timestamp-ms": 1, "metadata-file": file} for file in logged]
    local_path(loaded["metadata-location"]).write_text(json.dumps(metadata))


def overwrite(server, table, properties, logged=()):
    """Rewrites the current metadata file, and has the server read it afresh."""
    rewrite_file(table, properties, logged)
    server.restart()


def exist(files):
    return [local_path(file).exists() for file in files] == [True, True]


def test_a_purge_deletes_only_under_the_recorded_locations(server, tenant, theirs, secrets):
    table = tenant.create_table("n", "t")
    own = location_of(table)
    overwrite(server, table, {"write.data.path": theirs}, logged=secrets)

    result = purge(server, table)

    assert exist(secrets)
    assert (result["deleted"], result["outside"]) == (1, 2)
    assert not files_under(own)


def test_an_expiry_deletes_only_under_the_recorded_locations(server, table, theirs, secrets):
    append_files(table, secrets)
    append_files(table)
    overwrite(server, table, {"write.data.path": theirs})

    result = expire_and_wait(table)

    assert exist(secrets)
    assert (result["manifests"], result["outside"]) == (1, 2)


def test_orphans_are_removed_only_under_the_recorded_locations(server, table, theirs, secrets):
    orphan = local_path(write_file(f"{location_of(table)}/data"))
    os.utime(orphan, (1, 1))
    overwrite(server, table, {"write.data.path": theirs})

    remove_orphans(table)

    assert exist(secrets)
    assert not orphan.exists()


def test_a_commit_deletes_old_metadata_only_under_the_recorded_locations(
    server, table, theirs, secrets
):
    overwrite(server, table, {"write.data.path": theirs} | DELETE_OLD_METADATA, logged=secrets)

    table.commit([set_properties({"a": "b"})])

    assert len(table.metadata()["metadata-log"]) == 1
    assert exist(secrets)


def test_a_tenant_can_neither_write_nor_plan_where_only_the_file_says(server, tenant, theirs):
    table = tenant.create_table("n", "t")
    overwrite(server, table, {"write.metadata.path": theirs})

    commit = table.try_commit([set_properties({"a": "b"})])
    plan = tenant.post(f"/v1/{table.path}/plan", {})

    for response in (commit, plan):
        assert_error(response, 500, None, "changed outside the catalog")
    assert not files_under(theirs)


@pytest.mark.parametrize("was_refused", [False, True], ids=["never asked for", "once refused"])
def test_a_replica_that_knows_an_earlier_version_checks_new_locations(
    server, start_server, database, tenant, theirs, was_refused
):
    table = tenant.create_table("n", "t")
    replica = login(start_server(*SECURED)).table("n", "t")
    replica.load()
    moved = {"write.data.path": theirs}
    if was_refused:  # The replica writes a file that names them, but cannot record them.
        database.query("ALTER TABLE growler.claim ADD CONSTRAINT no CHECK (false) NOT VALID")
        assert_error(replica.try_commit([set_properties(moved)]), 500)
        database.query("ALTER TABLE growler.claim DROP CONSTRAINT no")

    table.commit([set_properties({"a": "b"})])
    rewrite_file(table, moved)

    assert_error(replica.try_load(), 500, None, "changed outside the catalog")


@pytest.mark.parametrize("through", ["commit", "load"])
def test_two_locations_are_not_taken_for_one_with_a_line_break(
    server, start_server, principal, tenant, theirs, through
):
    login(server).create_table("hr", "t", location=theirs)
    table = tenant.create_table("n", "t")
    own = f"{location_of(table)}/data"
    both = {"write.data.path": own, "write.object-storage.path": theirs}
    rewrite_file(table, {"write.data.path": f"{own}\n{theirs}"})
    replica = principal.login(start_server(*SECURED)).table("n", "t")
    replica.load()

    if through == "commit":
        assert_error(replica.try_commit([set_properties(both)]), 403, None, theirs)
    else:
        table.commit([set_properties({"a": "b"})])
        rewrite_file(table, both)
        assert_error(replica.try_load(), 500, None, "changed outside the catalog")


def test_a_table_that_gets_anothers_id_in_a_restore_does_not_get_its_locations(
    server, database, tenant
):
    victim = login(server).create_table("hr", "t")
    stolen = victim.load()["metadata"]
    folder = f"file://{server.warehouse}/n/t"
    file = write_file(folder)
    local_path(file).write_text(json.dumps(stolen))

    database.query("UPDATE growler.claim SET location = %s", folder)
    database.query(
        "UPDATE growler.entry SET location = %s, metadata_location = %s,"
        " namespace_id = (SELECT id FROM growler.namespace WHERE path = 'n')",
        folder,
        file,
    )

    assert_error(login(server).table("n", "t").try_load(), 500, None, "changed outside the catalog")


@pytest.mark.parametrize("leaves_link", [True, False])
def test_a_folder_that_was_moved_behind_a_link_is_not_taken_for_that(
    start_server, folder, leaves_link
):
    old, new, link = folder / "old", folder / "new", folder / "link"
    old.mkdir()
    link.symlink_to(old)
    server = start_server(*SECURED, warehouse=link)
    login(server).create_namespace("n")
    table = login(server).create_table("n", "t")
    server.stop()

    old.rename(new)
    link.unlink()
    link.symlink_to(new)
    if leaves_link:
        old.symlink_to(new)
    server.start()

    table.commit([set_properties({"a": "b"})])
    assert table.metadata()["properties"]["a"] == "b"
