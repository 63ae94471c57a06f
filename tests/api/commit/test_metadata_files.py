"""Where metadata files go, how they are packed, and when they are deleted."""

import json

import pytest
import requests

from support.client import expect
from support.host import PATIENCE_S
from support.iceberg import SCHEMA, local_path, read_metadata_file, set_properties, update

CODEC = "write.metadata.compression-codec"
LOG_LIMIT = "write.metadata.previous-versions-max"
DELETE_AFTER_COMMIT = "write.metadata.delete-after-commit.enabled"


def commit_often(table, count):
    """Returns the locations of the current file and of each new one."""
    locations = [table.load()["metadata-location"]]
    for number in range(count):
        answer = expect(table.try_commit([set_properties({"number": str(number)})]))
        locations.append(answer["metadata-location"])
    return locations


def logged_files(table):
    return [entry["metadata-file"] for entry in table.metadata()["metadata-log"]]


def test_gzip_follows_the_property(api, namespace):
    table = api.create_table(namespace, "t", properties={CODEC: "gzip"})
    for codec in ("gzip", "none", "GZIP"):
        table.commit([set_properties({CODEC: codec})])
        loaded = table.load()
        location = loaded["metadata-location"]
        assert location.endswith(".gz.metadata.json") == (codec != "none")
        assert read_metadata_file(location) == loaded["metadata"]


def test_the_log_keeps_a_hundred_files_by_default(table):
    locations = commit_often(table, 102)
    assert logged_files(table) == locations[-101:-1]
    assert table.metadata_files() == set(locations)


def test_files_that_leave_the_log_are_deleted_on_request(api, namespace):
    properties = {LOG_LIMIT: "2", DELETE_AFTER_COMMIT: "true"}
    table = api.create_table(namespace, "t", properties=properties)
    locations = commit_often(table, 5)
    assert logged_files(table) == locations[-3:-1]
    assert table.metadata_files() == set(locations[-3:])


def test_a_lower_limit_applies_to_the_commit_that_sets_it(table):
    previous = commit_often(table, 4)[-1]
    table.commit([set_properties({LOG_LIMIT: "0", DELETE_AFTER_COMMIT: "true"})])
    assert logged_files(table) == [previous]
    assert table.metadata_files() == {previous, table.load()["metadata-location"]}


def test_an_old_metadata_file_that_a_client_deleted_first_is_no_error(api, namespace):
    properties = {LOG_LIMIT: "1", DELETE_AFTER_COMMIT: "true"}
    table = api.create_table(namespace, "t", properties=properties)
    local_path(commit_often(table, 1)[0]).unlink()
    assert table.append() == table.metadata()["current-snapshot-id"]


def test_the_metadata_path_property_moves_new_files(server, api, namespace):
    folder = f"file://{server.warehouse}/{namespace}/pointers"
    table = api.create_table(namespace, "t", properties={"write.metadata.path": folder + "/"})
    for location in commit_often(table, 1):
        assert location.rpartition("/")[0] == folder
        assert local_path(location).exists()

    metadata = table.commit([update("remove-properties", removals=["write.metadata.path"])])
    assert table.load()["metadata-location"].startswith(metadata["location"] + "/metadata/00002-")


def test_a_new_location_moves_new_files(server, namespace, table):
    old = table.load()["metadata-location"]
    location = f"file://{server.warehouse}/{namespace}/moved"
    assert table.commit([update("set-location", location=location)])["location"] == location
    assert table.load()["metadata-location"].startswith(location + "/metadata/00001-")
    assert logged_files(table) == [old]
    assert local_path(old).exists()


@pytest.mark.parametrize(("depth", "status"), [(999, 200), (1000, 400)])
def test_a_lone_schema_never_makes_a_file_too_deep_to_read(start_server, depth, status):
    """The requests are raw, since Python's parser cannot go this deep."""
    server = start_server("--cache-size", "0")
    server.api.create_namespace("db")
    table = server.api.create_table("db", "t", properties={"format-version": "1"})
    metadata = table.metadata() | {"schema": "SCHEMA", "last-column-id": 330}
    del metadata["schemas"], metadata["current-schema-id"]
    struct = '{{"type":"struct","fields":[{{"id":{},"name":"a","required":false,"type":'
    lists = depth - 1 - 3 * 330
    schema = "".join(map(struct.format, range(1, 331))) + '"int","x":' + "[" * lists + "]" * lists
    file = f"{metadata['location']}/metadata/deep.metadata.json"
    local_path(file).write_text(json.dumps(metadata).replace('"SCHEMA"', schema + "}]}" * 330))

    def send(method, path, body=None):
        url = f"{server.url}/v1/default/{path}"
        return requests.request(method, url, json=body, timeout=PATIENCE_S).status_code

    register = {"name": "t", "metadata-location": file, "overwrite": True}
    assert send("POST", "namespaces/db/register", register) == 200
    assert send("POST", table.path, {"updates": [set_properties({"a": "b"})]}) == status
    assert send("GET", table.path) == 200

    replacement = [
        update("add-schema", schema=SCHEMA),
        update("set-current-schema", schema_id=-1),
        update("remove-schemas", schema_ids=[0]),
    ]
    assert send("POST", table.path, {"updates": replacement}) == 200
    assert len(table.metadata()["schemas"]) == 1
