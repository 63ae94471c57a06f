"""No requests or jobs, however large or many, take a server past --memory-limit."""

import json
from collections import Counter
from functools import partial

import pytest

from support.client import MANAGEMENT, assert_error, expect
from support.concurrency import together
from support.faults.memory import (
    MIB,
    append_manifests,
    dense_manifest,
    grow,
    gzip_bomb,
    limited_server,
    wide_manifest,
)
from support.host import wait_until
from support.iceberg import set_properties
from support.maintenance.expiry import expire, expire_and_wait, try_expire
from support.maintenance.jobs import list_jobs, wait_for_job
from support.maintenance.manifests import rewrite_manifests
from support.maintenance.purge import append_files, location_of
from support.protocol import wire
from support.protocol.metrics import scrape
from support.tables.manifests import write_file
from support.tables.scans import try_plan


@pytest.fixture
def limited(database, folder):
    return partial(limited_server, database, folder / "warehouse")


@pytest.fixture
def writer(start_server):
    """A replica with no limit, for making what the one under test must then cope with."""
    server = start_server("--memory-limit", "0", "--cache-size", "0")
    server.api.create_namespace("ns")
    return server


def status_of(server, method, path, body=b""):
    """Leaves the answer unparsed, since the client's checks are slow on a large one."""
    target = path if path.startswith("/") else f"/v1/default/{path}"
    with wire.connect(server) as connection:
        head = wire.request_head(
            method, target, f"Content-Length: {len(body)}", "Connection: close"
        )
        connection.sendall(head)
        connection.sendall(body)
        with connection.makefile("rb") as reply:
            status = int(reply.readline().split()[1])
            while reply.read(MIB):
                pass
            return status


def commit_body(properties):
    return json.dumps({"requirements": [], "updates": [set_properties(properties)]}).encode()


def with_dense_manifests(table, manifests, files, **options):
    """The paths are long, and outside the table, so that no job spends time deleting them."""
    folder, prefix = f"{location_of(table)}/metadata", f"s3://elsewhere/{'p' * 600}/"
    items = [dense_manifest(folder, prefix, files, **options) for _ in range(manifests)]
    append_manifests(table, items)
    return table


def test_the_limit_sizes_what_was_not_set(start_server):
    server = start_server("--cache-size", "8MiB", env={"GROWLER_MEMORY_LIMIT": "512MiB"})
    metrics = scrape(server.api)
    assert metrics("growler_memory_limit_bytes") == 512 * MIB
    assert metrics("growler_cache_max_bytes") == 8 * MIB
    assert metrics("growler_manifest_cache_max_bytes") == 64 * MIB
    assert metrics("growler_request_memory_max_bytes") == 186 * MIB


@pytest.mark.parametrize("limit", [256, 2048])
def test_registers_of_a_file_that_unpacks_too_far(limited, folder, limit):
    with limited(limit) as server:
        server.api.create_namespace("ns")
        file = gzip_bomb(f"file://{folder}/warehouse")
        tables = [server.api.table("ns", f"t{number}") for number in range(16)]
        answers = together(*(partial(table.try_register, file) for table in tables))
        assert {answer.status_code for answer in answers} <= {413, 503}
        assert server.api.list_tables("ns") == []


@pytest.mark.slow
def test_loads_of_more_large_tables_than_fit(limited):
    with limited(256) as server:
        server.api.create_namespace("ns")
        tables = [grow(server.api.table("ns", f"t{number}"), 4 * MIB) for number in range(64)]
        assert {status_of(server, "GET", table.path) for table in tables} == {200}


def test_what_could_never_fit_names_the_limit(writer, limited):
    large = grow(writer.api.table("ns", "large"), 20 * MIB)
    with limited(128) as server:
        table = large.through(server)
        assert_error(table.try_load(), 503, None, "--memory-limit", "36 MiB")
        assert_error(table.try_commit([set_properties({"k": "v"})]), 503, None, "--memory-limit")
        too_long = server.api.post("namespaces", data=b" " * 40 * MIB)
        assert_error(too_long, 413, None, "--memory-limit")
        assert scrape(server.api)("growler_request_memory_refusals_total", reason="too-large") == 3
        server.api.create_table("ns", "small").append()
    assert "k" not in large.metadata().get("properties", {})


def test_a_table_cannot_grow_past_what_can_be_read_back(limited):
    with limited(128) as server:
        server.api.create_namespace("ns")
        table = server.api.create_table("ns", "t")
        statuses = [
            status_of(server, "POST", table.path, commit_body({f"k{number}": "x" * (MIB // 2)}))
            for number in range(24)
        ]
        assert statuses[0] == 200
        assert set(statuses) == {200, 413}

        server.restart()
        assert status_of(server, "GET", table.path) == 200
        assert status_of(server, "POST", table.path, commit_body({"k0": "shorter"})) == 200


@pytest.mark.slow
def test_an_expiry_of_more_paths_than_fit(limited):
    with limited(128) as server:
        server.api.create_namespace("ns")
        table = with_dense_manifests(server.api.create_table("ns", "t"), 8, 40_000)
        append_files(table)
        result = expire_and_wait(table)
        assert (result["manifests"], result["outside"]) == (8, 320_000)


def test_manifests_that_fit_only_one_at_a_time(limited):
    with limited(128) as server:
        server.api.create_namespace("ns")
        table = server.api.create_table("ns", "t")
        with_dense_manifests(table, 4, 30_000, rows_per_block=30_000)
        append_files(table)
        assert expire_and_wait(table)["manifests"] == 4


def test_files_with_the_statistics_of_very_many_columns(limited):
    avro = wide_manifest(columns=130_000)
    with limited(128) as server:
        server.api.create_namespace("ns")
        table = server.api.create_table("ns", "t")
        files = [write_file(f"{location_of(table)}/metadata", "-m0.avro", avro) for _ in range(8)]
        append_manifests(table, [(file, len(avro), 0, 0) for file in files])

        assert len(expect(try_plan(table))["file-scan-tasks"]) == 8
        # The job reads them all, and then cannot copy entries that have no snapshot id.
        assert rewrite_manifests(table)["manifests-kept"] == 8


def test_a_job_that_cannot_fit_fails_and_deletes_nothing(limited):
    with limited(128) as server:
        server.api.create_namespace("ns")
        table = server.api.create_table("ns", "t")
        expired = append_files(table)
        with_dense_manifests(table, 1, 100_000, rows_per_block=100_000)
        assert_error(try_plan(table), 503, None, "--memory-limit")
        job = wait_for_job(server.api, expire(table)["job-id"], "failed")
        assert "--memory-limit" in job["error"]
        assert all(path.exists() for path in expired.paths)


@pytest.mark.slow
@pytest.mark.parametrize(("limit", "table_mib", "body_mib"), [(256, 12, 9), (2048, 24, 63)])
def test_a_mix_of_the_largest_requests_and_jobs(limited, folder, limit, table_mib, body_mib):
    with limited(limit) as server:
        api = server.api
        api.create_namespace("ns")
        large = [grow(api.table("ns", f"large{number}"), table_mib * MIB) for number in range(4)]
        small = [api.create_table("ns", f"small{number}") for number in range(4)]
        wide = [api.create_table("ns", f"wide{number}") for number in range(4)]
        for table in wide:
            with_dense_manifests(table, 3, 20_000, rows_per_block=20_000)
        planned, expiring, purged = wide[:2], wide[2], wide[3]
        append_files(expiring)
        bomb = gzip_bomb(f"file://{folder}/warehouse")

        send = partial(partial, status_of, server)
        bodies = [
            commit_body({f"k{number}": "x" * MIB for number in range(body_mib)}),
            commit_body({f"key-{number:08}": "" for number in range(body_mib * 15_000)}),
            b'{"ignored": [' + b"{}," * 240_000 + b"{}]}",
            b" " * 64 * MIB,
        ]
        register = json.dumps({"name": "bomb", "metadata-location": bomb}).encode()
        calls = [
            *(send("POST", table.path, body) for table in small for body in bodies),
            *(send("POST", table.path, commit_body({"k": "v"})) for table in large * 3),
            *(send("GET", table.path) for table in large * 3),
            *(send("GET", f"{table.path}?snapshots=refs") for table in large),
            *(send("POST", f"{table.path}/plan", b"{}") for table in planned * 3),
            *(send("GET", f"{MANAGEMENT}/{table.path}/health") for table in planned),
            *(send("POST", "namespaces/ns/register", register) for _ in range(4)),
        ]
        expect(try_expire(expiring))
        purged.drop(purgeRequested="true")
        statuses = Counter(together(*calls)) + Counter(together(*calls))
        print(statuses)
        assert statuses[200]
        assert set(statuses) <= {200, 400, 413, 503}

        wait_until(lambda: {job["state"] for job in list_jobs(api)} == {"done"}, "the jobs end")
        assert status_of(server, "POST", large[0].path, commit_body({"k": "last"})) == 200
        assert status_of(server, "POST", f"{planned[0].path}/plan", b"{}") == 200
        alone = api.create_table("ns", "alone")
        assert status_of(server, "POST", alone.path, bodies[0]) == 200
