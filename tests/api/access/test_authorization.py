"""Privileges are checked on the objects that a request turns out to touch."""

import uuid
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from support.access.login import SECURED, login, new_principal, try_token
from support.client import assert_error, expect, namespace_path
from support.concurrency import together
from support.host import temporary_folder, wait_until
from support.iceberg import Append, local_path, set_properties, staged_updates, update
from support.server import Server

GRANTS = "/management/v1/grants"


@pytest.fixture(scope="module")
def server(cluster):
    with temporary_folder() as folder, Server(cluster.create_database(), folder, SECURED) as server:
        yield server


@pytest.fixture(scope="module")
def api(server):
    """The admin's, so that the fixtures `namespace` and `table` belong to no one else."""
    return login(server)


class User:
    def __init__(self, server, admin):
        self.principal = new_principal(admin)
        self.api = self.principal.login(server)
        self._admin = admin

    def grant(self, privilege, namespace=None, table=None, route=GRANTS):
        body = {"principal": self.principal.name, "privilege": privilege}
        body |= {"namespace": namespace} if namespace else {}
        assert self._admin.post(route, body | ({"table": table} if table else {})).ok
        return self

    def revoke(self, *grant):
        self.grant(*grant, route=f"{GRANTS}/revoke")

    def held(self):
        return expect(self.api.get("/management/v1/whoami"))["grants"]

    def sees(self, table):
        return self.api.table(table.namespace, table.name)


@pytest.fixture
def user(server, api):
    return User(server, api)


def assert_denied(response, *mentions):
    assert_error(response, 403, "ForbiddenException", *mentions)


def test_a_grant_holds_downward_and_not_sideways(api, namespace, user):
    for path in ([namespace, "a", "deep"], [namespace, "ab"]):
        api.create_namespace(path)
        api.create_table(path, "t")
    user.grant("read", [namespace, "a"])
    user.api.table([namespace, "a", "deep"], "t").load()
    assert_denied(user.api.table([namespace, "ab"], "t").try_load(), '"read"', f"{namespace}.ab.t")


def test_a_grant_on_a_warehouse_stays_in_it(api, table, user, folder):
    name = f"w{uuid.uuid4().hex}"
    expect(api.post("/management/v1/warehouses", {"name": name, "location": str(folder)}))
    expect(api.post(f"/v1/{name}/namespaces", {"namespace": list(table.namespace)}))
    user.grant("manage").sees(table).load()
    assert_denied(user.api.get(f"/v1/{name}/{namespace_path(table.namespace)}"))
    assert expect(user.api.get(f"/v1/{name}/namespaces"))["namespaces"] == []


def test_listings_show_only_the_way_to_what_was_granted(api, namespace, user):
    for child in ("a", "B", "hidden", "카드"):
        api.create_namespace([namespace, child, "inner"])
    for name in ("seen", "unseen"):
        api.create_table([namespace, "a", "inner"], name)
    assert user.api.list_namespaces() == []

    user.grant("read", [namespace, "a", "inner"], "seen")
    user.grant("create", [namespace, "B"]).grant("read", [namespace, "카드", "inner"])
    assert user.api.list_namespaces() == [[namespace]]
    assert user.api.list_namespaces(namespace) == [[namespace, name] for name in ("B", "a", "카드")]
    assert user.api.list_namespaces([namespace, "B"]) == [[namespace, "B", "inner"]]
    assert user.api.list_namespaces([namespace, "a", "inner"]) == []
    assert user.api.list_tables([namespace, "a", "inner"]) == ["seen"]
    assert_denied(user.api.get(namespace_path([namespace, "hidden"])))

    first = expect(user.api.get("namespaces", params={"parent": namespace, "pageSize": 2}))
    query = {"parent": namespace, "pageSize": 2, "pageToken": first["next-page-token"]}
    assert expect(user.api.get("namespaces", params=query)) == {"namespaces": [[namespace, "카드"]]}


def test_a_creator_manages_what_it_creates_and_nothing_else(table, namespace, user):
    user.grant("create", namespace)
    own = user.api.create_table(namespace, "own")
    own.append()
    assert user.api.list_tables(namespace) == ["own"]
    assert_denied(user.sees(table).try_load())
    own.drop()

    user.api.create_namespace([namespace, "mine", "deeper"])
    user.api.create_table([namespace, "mine", "deeper"], "t")
    table.api.create_table([namespace, "mine"], "admins")
    user.api.table([namespace, "mine"], "admins").drop()


def test_a_staged_create_needs_create_at_both_steps(namespace, user):
    table = user.grant("create", namespace).api.table(namespace, "staged")
    updates = staged_updates(table.create(stage_create=True)["metadata"])
    other = user.api.table(namespace, "again")
    table.commit(updates, [{"type": "assert-create"}])
    table.drop()
    user.revoke("create", namespace)
    assert_denied(other.try_create(stage_create=True), '"create"')
    assert_denied(other.try_commit(updates, [{"type": "assert-create"}]), '"create"')


def test_a_transaction_needs_write_on_every_table(api, namespace, table, user):
    other = api.create_table(namespace, "other")
    before = [each.load() for each in (table, other)]
    changes = [each.change([set_properties({"a": "b"})]) for each in (table, other)]
    user.grant("write", namespace, table.name).grant("read", namespace, "other")
    assert_denied(user.api.try_transaction(*changes), str(other))
    assert [each.load() for each in (table, other)] == before
    user.grant("write", namespace, "other").api.transaction(*changes)


def test_a_rename_needs_both_of_its_ends(server, api, namespace, table):
    api.create_namespace([namespace, "to"])
    target = api.table([namespace, "to"], "t")
    manager = User(server, api).grant("manage", namespace, table.name)
    creator = User(server, api).grant("create", [namespace, "to"]).grant("write", namespace, "t")
    assert_denied(manager.sees(table).try_rename(target), '"create"')
    assert_denied(creator.sees(table).try_rename(target), '"manage"')
    manager.grant("create", [namespace, "to"]).sees(table).rename(target)


def test_overwriting_needs_manage(api, namespace, table, user):
    file = expect(api.create_table(namespace, "gone").try_unregister())["metadata-location"]
    mine = user.grant("create", namespace).grant("write", namespace).sees(table)
    assert_denied(mine.try_register(file, overwrite=True), '"manage"')
    user.grant("manage", namespace, table.name)
    mine.register(file, overwrite=True)


def test_a_304_needs_read(table, namespace, user):
    held = {"If-None-Match": table.try_load().headers["ETag"]}
    assert_denied(user.api.get(table.path, headers=held))
    expect(user.grant("read", namespace).api.get(table.path, headers=held), 304)


@pytest.mark.parametrize("keyed", [False, True])
@pytest.mark.parametrize("renamed", [False, True])
def test_a_replay_shows_nothing_once_the_grant_is_gone(api, namespace, table, user, keyed, renamed):
    mine = user.grant("write", namespace, table.name).sees(table)
    mine = mine.keyed() if keyed else mine
    append = Append(table.metadata())
    expect(mine.try_append(append))
    expect(mine.try_append(append))
    user.revoke("write", namespace, table.name)
    if renamed:
        table.rename(api.table(namespace, "renamed"))
    # Not a 403, on which an engine would delete the files of a snapshot that has committed.
    assert_error(mine.try_append(append), 500, "CommitStateUnknownException", "lacks the privilege")
    assert_denied(user.api.table(namespace, "renamed" if renamed else "t").try_load())


def test_a_keyed_replay_is_refused_once_the_grant_is_gone(namespace, table, user):
    mine = user.grant("write", namespace, table.name).sees(table).keyed()
    mine.commit([set_properties({"a": "b"})])
    user.revoke("write", namespace, table.name)
    assert_denied(mine.try_commit([set_properties({"a": "b"})]))


def test_another_principals_key_replays_nothing(namespace, table, user):
    key, change = str(uuid.uuid4()), [set_properties({"a": "b"})]
    table.keyed(key).commit(change)
    mine = user.grant("write", namespace).sees(table)
    assert_error(mine.keyed(key).try_commit(change), 422)


def spellings_that_reach(location):
    parent, _, name = location.rpartition("/")
    plain = str(local_path(location))
    return [location, f"{location}/", plain, f"{location}/data", parent, f"{parent}/x/../{name}"]


def test_no_entry_can_be_put_where_it_reaches_anothers_files(namespace, table, user):
    user.grant("create", namespace).grant("write", namespace)
    own, new = user.api.create_table(namespace, "own"), user.api.table(namespace, "new")
    files = table.metadata_files()
    for location in spellings_that_reach(table.metadata()["location"]):
        assert_denied(new.try_create(location=location), "overlaps")
        assert_denied(new.try_create(location=location, stage_create=True), "overlaps")
        assert_denied(own.try_commit([update("set-location", location=location)]), "overlaps")
        for name in ("write.data.path", "write.metadata.path", "write.object-storage.path"):
            assert_denied(new.try_create(properties={name: location}), "overlaps")
            assert_denied(own.try_commit([set_properties({name: location})]), "overlaps")
    assert table.metadata_files() == files
    own.commit([set_properties({"write.data.path": table.metadata()["location"] + "2"})])


def test_a_former_location_and_a_data_path_are_protected_too(namespace, table, user):
    former = table.metadata()["location"]
    paths = {"write.data.path": f"{former}-data"}
    table.commit([update("set-location", location=f"{former}-moved"), set_properties(paths)])
    new = user.grant("create", namespace).api.table(namespace, "new")
    for location in (former, f"{former}-data", f"{former}-moved"):
        assert_denied(new.try_create(location=location), "overlaps")


def test_registering_anothers_file_needs_manage_on_it(namespace, table, user):
    file, duplicate = table.load()["metadata-location"], user.api.table(namespace, "duplicate")
    user.grant("create", namespace)
    assert_denied(duplicate.try_register(file), "belongs to another")
    user.grant("write", namespace, table.name)
    assert_denied(duplicate.try_register(file), "overlaps")
    user.grant("manage", namespace, table.name)
    duplicate.register(file)


def test_of_creates_that_race_for_nested_places_one_wins(server, namespace, user):
    user.grant("create", namespace)
    for number in range(10):
        outer = f"{server.warehouse}/{namespace}-{number}"
        answers = together(
            partial(user.api.table(namespace, f"a{number}").try_create, location=outer),
            partial(user.api.table(namespace, f"b{number}").try_create, location=f"{outer}/in"),
        )
        assert sorted(answer.status_code for answer in answers) == [200, 403]


def test_a_denial_is_logged_and_a_change_is_recorded_by_name(server, namespace, table, user):
    name = user.principal.name
    assert_denied(user.sees(table).try_drop())
    assert f'WARN denied: "{name}" lacks the privilege "manage" on the table {table}' in server.log
    user.grant("write", namespace).sees(table).append()
    query = "SELECT operation FROM growler.history WHERE principal = %s"
    assert server.database.query(query, name) == [("commit-table",)]


def test_a_secret_that_is_sent_in_a_query_is_not_logged(server):
    for path in ("/v1/oauth/tokens", "/v1/oauth/token"):
        server.api.post(path, params={"client_secret": "in-the-query"})
    assert "POST /v1/oauth/tokens 400" in server.log
    assert "in-the-query" not in server.log


def test_what_was_taken_away_cannot_be_taken_back(start_server):
    one, other = start_server(*SECURED), start_server(*SECURED)
    admin = login(one)
    admin.create_namespace("db")
    user = User(other, admin).grant("manage", "db")
    own_grant = {"principal": user.principal.name, "privilege": "manage", "namespace": "db"}
    assert user.api.post(GRANTS, own_grant).ok
    user.api.list_tables("db")  # The other replica now remembers the grant.
    user.revoke("manage", "db")
    assert_denied(user.api.post(GRANTS, own_grant))

    membership = f"/management/v1/roles/admin/members/{user.principal.name}"
    assert admin.request("PUT", membership).ok
    user.api.list_tables("db")
    assert admin.delete(membership).ok
    assert_denied(user.api.request("PUT", membership))


def test_a_table_in_its_creators_new_namespace_gets_no_grant_of_its_own(namespace, user):
    user.grant("create", namespace)
    for name in ("a", "b", "c"):
        user.api.create_namespace([namespace, name])
        user.api.create_table([namespace, name], "t")
    assert [each for each in user.held() if "table" in each] == []
    assert len(user.held()) == 4


def test_a_namespace_that_is_made_again_is_its_creators(namespace, user):
    mine = [namespace, "mine"]
    user.grant("create", namespace)
    for _ in range(2):
        user.api.create_namespace(mine)
        assert len(user.held()) == 2
        expect(user.api.delete(namespace_path(mine)), 204)


def test_strangers_who_fill_the_line_do_not_lock_the_admin_out(start_server):
    server = start_server(*SECURED)
    with ThreadPoolExecutor(48) as pool:
        guesses = [pool.submit(try_token, server, f"id{number}", "wrong") for number in range(48)]
        wait_until(lambda: any(each.done() for each in guesses), "the line has formed")
        expect(try_token(server))
        assert not all(each.done() for each in guesses)


def test_nobody_stands_in_line_past_the_request_timeout(start_server):
    server = start_server(*SECURED, "--request-timeout", "200ms")

    def some_are_sent_away():
        guesses = [partial(try_token, server, str(uuid.uuid4()), "wrong") for _ in range(30)]
        return any("stood in line" in answer.text for answer in together(*guesses))

    wait_until(some_are_sent_away, "a line that is not full takes too long")


def test_another_namespaces_folder_is_out_of_bounds_even_when_empty(server, api, namespace, user):
    other, mine = f"{namespace}_other", [namespace, "mine"]
    folder = api.create_namespace(other)["properties"]["location"]
    leftover = expect(api.create_table(other, "gone").try_unregister())["metadata-location"]
    api.create_namespace(mine)
    new = user.grant("create", mine).api.table(mine, "new")
    for location in (folder, f"{folder}/t", f"{server.warehouse}/{namespace}/t"):
        assert_denied(new.try_create(location=location), "overlaps")
        assert_denied(new.try_create(location=location, stage_create=True), "overlaps")
        assert_denied(user.api.try_create_namespace([*mine, "x"], {"location": location}))
    assert_denied(new.try_register(leftover), "overlaps")

    new.create(location=f"{server.warehouse}/{namespace}/mine/t")
    user.api.create_table(mine, "free", location=f"{server.warehouse}/{namespace}_free")
    user.api.create_namespace([*mine, "x"], {"location": f"{server.warehouse}/{namespace}_x"})
    user.api.create_table([*mine, "x"], "t")
