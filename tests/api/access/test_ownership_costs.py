"""Asking who owns a location reads no rows of other locations, as counted by PostgreSQL."""

import pytest

from support.access.administration import Admin
from support.access.login import SECURED
from support.client import MANAGEMENT, expect
from support.host import wait_until
from support.maintenance.orphans import remove_orphans
from support.maintenance.purge import append_files, current_file

ROWS = 3000
FILL = """
    CREATE TEMPORARY TABLE n AS
    SELECT 1000000 + n AS id, 'n' || n AS name, w.id AS warehouse_id, w.root || '/n' || n AS folder
    FROM generate_series(1, %s) AS n, growler.warehouse w;

    INSERT INTO growler.namespace (warehouse_id, path, properties, chosen_folder)
    SELECT warehouse_id, name, jsonb_build_object('location', folder), folder FROM n;

    INSERT INTO growler.job (kind, warehouse_id, namespace, name, uuid, locations,
                             metadata_location, state, finished_at)
    SELECT kind, warehouse_id, name, 't', gen_random_uuid(), ARRAY[folder || '/t'], '', 'done',
           now() - interval '1 hour'
    FROM n, unnest('{purge,expire-snapshots}'::text[]) AS kind;

    INSERT INTO growler.dropped (id, version, warehouse_id, namespace_id, namespace, name, uuid,
                                 metadata_location, managers, neighbours, principal, expires_at)
    SELECT id, 1, warehouse_id, id, name, name, gen_random_uuid(), '', '{}', '{}', 'admin',
           now() + interval '1 day' FROM n;
    INSERT INTO growler.dropped_claim SELECT id, folder || '/t', true FROM n;
    INSERT INTO growler.pass (warehouse_id, principal, namespace, name, location, expires_at)
    SELECT warehouse_id, 'admin', name, name, folder || '/t', now() + interval '1 day' FROM n"""

ROWS_READ = """
    SELECT relname, seq_tup_read + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes i
                                    WHERE i.relid = t.relid)
    FROM pg_stat_user_tables t
    WHERE relname IN ('namespace', 'job', 'dropped', 'dropped_claim', 'pass')"""
SESSIONS = """SELECT FROM pg_stat_activity
    WHERE datname = current_database() AND backend_type = 'client backend'"""


def rows_read(database):
    """A session reports its counts when it ends, at the latest."""
    wait_until(lambda: len(database.query(SESSIONS)) == 1, "the other sessions have ended")
    return dict(database.query(ROWS_READ))


@pytest.mark.parametrize("last_step", ["SELECT", "ANALYZE"], ids=["unanalyzed", "analyzed"])
def test_no_unrelated_row_is_read(start_server, database, last_step):
    server = start_server(*SECURED)
    admin = Admin(server)
    admin.api.create_namespace("ours")
    principal = admin.new_grantee("manage", "ours")
    server.stop()
    database.query(f"{FILL}; {last_step}", ROWS)
    before = rows_read(database)

    server.start()
    api = principal.login(server)
    table = api.create_table("ours", "t", location=f"{server.warehouse}/ours/chosen")
    append_files(table)
    table.drop()
    expect(api.post(f"{MANAGEMENT}/{table.path}/undrop"))
    remove_orphans(table)
    api.table("ours", "copy").register(current_file(table))
    api.create_namespace(["ours", "inner"], {"location": f"{server.warehouse}/free"})
    api.create_namespace(["ours", "inner", "heir"])
    api.create_table(["ours", "inner", "heir"], "t")
    server.stop()

    read = {name: count - before[name] for name, count in rows_read(database).items()}
    assert 0 < max(read.values()) < ROWS / 3, read


ADD_TABLES = """
    SET enable_seqscan = off;
    WITH added AS (
        INSERT INTO growler.entry (namespace_id, name, kind, metadata_location, location)
        SELECT id, name, 'table', '', '/elsewhere/' || name || repeat('x', 100)
        FROM growler.namespace, (SELECT gen_random_uuid()::text FROM generate_series(1, %s)) n(name)
        RETURNING id, location)
    INSERT INTO growler.claim SELECT id, location, true FROM added ON CONFLICT DO NOTHING;
    SELECT pg_stat_force_next_flush()"""
CLAIM_BLOCKS = """SELECT idx_blks_hit + idx_blks_read FROM pg_statio_user_tables
    WHERE relname = 'claim'"""


def create(api, name):
    api.create_table("db", name)


def create_and_register(api, name):
    """A location that is in use is subject to all the rules, and not just the first look."""
    api.table("db", f"{name}_copy").register(current_file(api.create_table("db", name)))


@pytest.mark.parametrize(
    ("work", "few", "limit"), [(create, 30, 1000), (create_and_register, 60, 2000)]
)
def test_a_plan_for_a_small_catalog_reads_no_more_as_it_grows(
    start_server, database, work, few, limit
):
    """This counts blocks, since a scan of a whole index returns no row that fails its condition."""
    server = start_server(*SECURED, "--database-connections", 2)
    admin = Admin(server)
    admin.api.create_namespace("db")
    api = admin.new_grantee("manage", "db").login(server)
    database.query("ALTER TABLE growler.claim SET (autovacuum_enabled = off)")
    for count, last_step in [(few, "VACUUM ANALYZE"), (10 * ROWS, "SELECT")]:
        database.query(ADD_TABLES, count)
        database.query(last_step)
        [(before,)] = database.query(CLAIM_BLOCKS)
        for number in range(5):
            work(api, f"t{count}_{number}")
    server.stop()
    wait_until(lambda: len(database.query(SESSIONS)) == 1, "the other sessions have ended")
    [(after,)] = database.query(CLAIM_BLOCKS)
    assert 0 < after - before < limit
