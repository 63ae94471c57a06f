"""Servers under a memory limit, and tables and files that test one."""

import gzip
import json
import os
import re
import uuid
import zlib
from contextlib import contextmanager
from pathlib import Path

import requests

from support.client import PREFIX, expect, namespace_path
from support.host import PATIENCE_S, wait_until
from support.iceberg import Append, local_path
from support.protocol.metrics import scrape
from support.server import BINARY, Server
from support.tables.avro import container, encode, int_map, record
from support.tables.manifests import write_file, write_list

MIB = 2**20

# A sanitizer's own memory would swamp the server's, and tests/run builds a plain server beside it.
PLAIN = BINARY.parents[1] / "plain/growler" if BINARY.parent.name in ("asan", "tsan") else BINARY


class PlainServer(Server):
    @property
    def command(self):
        return [str(PLAIN), *super().command[1:]]


@contextmanager
def limited_server(database, warehouse, limit_mib, *flags, **options):
    """Fails if the server's resident memory ever passes the limit, as a cgroup would end it."""
    flags = ["--memory-limit", f"{limit_mib}MiB", *flags]
    with PlainServer(database, warehouse, flags, **options) as server:
        yield server
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        peak_mib = int(re.search(r"VmHWM:\s+(\d+) kB", status)[1]) // 1024
        print(f"the peak was {peak_mib} of {limit_mib} MiB")
        assert peak_mib < limit_mib
        wait_until(lambda: held_bytes(server) == 0, "all memory has been given back")


def held_bytes(server):
    return scrape(server.api)("growler_request_memory_bytes")


def long_history(metadata, size):
    """The text of that metadata with about `size` bytes of snapshots."""
    summary = {"operation": "append"} | {f"engine-counter-{n}": "1234567890" for n in range(20)}
    snapshot = {
        "snapshot-id": 0,
        "sequence-number": 1,
        "timestamp-ms": metadata["last-updated-ms"],
        "manifest-list": f"{metadata['location']}/metadata/snap.avro",
        "summary": summary,
    }
    rest = json.dumps(snapshot, separators=(",", ":")).removeprefix('{"snapshot-id":0')
    snapshots = ",".join(f'{{"snapshot-id":{n + 1}{rest}' for n in range(size // len(rest)))
    head = json.dumps(metadata | {"last-sequence-number": 1, "snapshots": "SNAPSHOTS"})
    return head.replace('"SNAPSHOTS"', f"[{snapshots}]").encode()


def grow(table, size, put=lambda file, text: local_path(file).write_bytes(text)):
    """Creates the table, with a metadata file of about that size."""
    metadata = table.create()["metadata"]
    file = f"{metadata['location']}/metadata/00001-{uuid.uuid4()}.metadata.json"
    put(file, long_history(metadata, size))

    # The client would take longer to check the answer than the server takes to make it.
    url = f"{table.api.url}{PREFIX}/{namespace_path(table.namespace)}/register"
    body = {"name": table.name, "metadata-location": file, "overwrite": True}
    requests.post(url, json=body, timeout=PATIENCE_S).raise_for_status()
    return table


def gzip_bomb(folder):
    """A file of some 300 kB that unpacks to more than any metadata file may hold."""
    member = gzip.compress(b" " * (30 * MIB))
    return write_file(folder, ".gz.metadata.json", member * 10)


_FILE_FIELDS = (
    (134, "content", "int"),
    (100, "file_path", "string"),
    (101, "file_format", "string"),
    (103, "record_count", "long"),
    (104, "file_size_in_bytes", "long"),
)


def _entry_type(file_fields):
    return record(
        "manifest_entry", (0, "status", "int"), (2, "data_file", record("r2", *file_fields))
    )


_ENTRY = _entry_type(_FILE_FIELDS)


def dense_manifest(folder, prefix, count, rows_per_block=1000):
    """A compressed manifest of files whose names begin with `prefix`. Returns its item."""
    avro = bytearray(container(_ENTRY, header={"avro.codec": "deflate"}))
    marker, name = avro[-16:], f"{prefix}{os.urandom(4).hex()}"
    file = {"content": 0, "file_format": "PARQUET", "record_count": 1, "file_size_in_bytes": 4}
    row = encode(_ENTRY, {"status": 1, "data_file": file | {"file_path": f"{name}########"}})
    before, after = row.split(b"########")
    for first in range(0, count, rows_per_block):
        numbers = range(first, min(count, first + rows_per_block))
        block = b"".join(b"%s%08d%s" % (before, number, after) for number in numbers)
        avro += encode("long", len(numbers)) + encode("bytes", zlib.compress(block, 1)[2:-4])
        avro += marker
    return write_file(folder, "-m0.avro", avro), len(avro), 0, 0


def wide_manifest(columns):
    """The bytes of a manifest whose one file has four kinds of count, for different columns."""
    file = {"content": 0, "file_path": "s3://elsewhere/wide", "file_format": "PARQUET"}
    file |= {"record_count": 1, "file_size_in_bytes": 4}
    fields = list(_FILE_FIELDS)
    for number, field_id in enumerate([108, 109, 110, 137]):
        fields.append((field_id, f"map{number}", int_map(2 * field_id, 2 * field_id + 1, "long")))
        file[f"map{number}"] = dict.fromkeys(range(number * columns, (number + 1) * columns), 0)
    return container(_entry_type(fields), [{"status": 1, "data_file": file}])


def append_manifests(table, manifests):
    """Adds a snapshot that has these manifests and no others."""
    metadata = table.metadata()
    listed = write_list(f"{metadata['location']}/metadata", manifests)
    expect(table.try_append(Append(metadata, manifest_list=listed)))
