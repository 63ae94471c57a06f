"""Any Iceberg REST catalog, as the side-by-side benchmarks see it."""

import copy
import json
import uuid
from contextlib import contextmanager
from urllib.parse import urlsplit

import requests

from bench.process import watch_cost
from support.access.administration import Admin
from support.client import expect
from support.host import PATIENCE_S


def tables_path(namespace):
    return f"namespaces/{namespace}/tables"


class Catalog:
    """Works in a namespace of its own. `server` is what runs it, if we started that."""

    def __init__(self, name, url, token=None, warehouse=None, server=None):
        self.name = name
        self.server = server
        self.token = token
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.namespaces = []
        self.replicas = [server] if server else []

        self.url = f"{url.rstrip('/')}/v1"
        config = expect(self.call("GET", "config", params={"warehouse": warehouse}))
        if prefix := (config["defaults"] | config["overrides"]).get("prefix"):
            self.url += f"/{prefix}"
        parts = urlsplit(self.url)
        self.addresses = [(parts.hostname, parts.port or 80)]
        self._root = parts.path
        headers = self.headers | {"Host": parts.netloc, "Content-Type": "application/json"}
        self._header_lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self.namespace = self.new_namespace()
        self.tables_path = tables_path(self.namespace)

    def new_namespace(self):
        name = f"bench_{uuid.uuid4().hex[:8]}"
        expect(self.call("POST", "namespaces", {"namespace": [name], "properties": {}}))
        self.namespaces.append(name)
        return name

    def with_replica(self, replica):
        """The same catalog, with every other request of the driver's going to a second server."""
        both = copy.copy(self)
        both.name = f"{self.name}, two replicas"
        both.addresses = [*self.addresses, ("127.0.0.1", replica.port)]
        both.replicas = [*self.replicas, replica]
        return both

    def watch_cost(self):
        """Gives None if we did not start the server."""
        processes = [replica.process for replica in self.replicas]
        return self.server and watch_cost(processes, self.server.database)

    def call(self, method, path, body=None, **options):
        """For setting up and checking, where speed is of no account."""
        options |= {"json": body, "headers": self.headers, "timeout": PATIENCE_S}
        return requests.request(method, f"{self.url}/{path}", **options)

    def get(self, path):
        """The bytes of a request, for the driver."""
        return f"GET {self._root}/{path} HTTP/1.1\r\n{self._header_lines}\r\n".encode()

    def post(self, path, body):
        text = json.dumps(body)
        head = f"POST {self._root}/{path} HTTP/1.1\r\n{self._header_lines}"
        return f"{head}Content-Length: {len(text)}\r\n\r\n{text}".encode()

    def table_names(self, namespace):
        names, token = [], ""
        while token is not None:
            page = expect(self.call("GET", tables_path(namespace), params={"pageToken": token}))
            names += [identifier["name"] for identifier in page["identifiers"]]
            token = page.get("next-page-token")
        return names


def growler(server, name="Growler"):
    """As a principal that is no admin, so that its grants are looked up and checked."""
    token = Admin(server).new_grantee("create").token(server)
    return Catalog(name, server.url, token, server=server)


@contextmanager
def peer_by_url(options):
    """Drops what it made at the end. The metadata files stay."""
    token = options.peer_token
    if options.peer_credential:
        client_id, _, secret = options.peer_credential.partition(":")
        form = {"grant_type": "client_credentials", "scope": options.peer_scope}
        form |= {"client_id": client_id, "client_secret": secret}
        url = f"{options.peer.rstrip('/')}/v1/oauth/tokens"
        token = expect(requests.post(url, form, timeout=PATIENCE_S))["access_token"]
    catalog = Catalog("Peer", options.peer, token, options.peer_warehouse)
    try:
        yield catalog
    finally:
        for namespace in catalog.namespaces:
            for name in catalog.table_names(namespace):
                expect(catalog.call("DELETE", f"{tables_path(namespace)}/{name}"), 204)
            expect(catalog.call("DELETE", f"namespaces/{namespace}"), 204)
