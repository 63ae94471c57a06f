"""Scan planning: its speed beside that of PyIceberg and Iceberg Java, and its memory."""

import json
import subprocess
import time
from collections import Counter
from contextlib import closing, contextmanager
from functools import cache, partial
from pathlib import Path

from bench.bounds import report_bound
from bench.connection import Connection
from bench.process import peak_resident_bytes
from bench.report import alternate
from bench.tables import NAMESPACE
from engines import java
from support.access.login import bearing, get_token
from support.host import REPOSITORY, child_environment
from support.protocol.metrics import scrape

TABLE = "orders"
TABLE_PATH = f"namespaces/{NAMESPACE}/tables/{TABLE}"
MISSES = "growler_manifest_cache_misses_total"

# Each file holds a million order ids.
SELECTED_FILES = 100
FILTER = {
    "type": "and",
    "left": {"type": "gt-eq", "term": "order_id", "value": 5000 * 10**6},
    "right": {"type": "lt", "term": "order_id", "value": (5000 + SELECTED_FILES) * 10**6},
}

FULL_SPEED = ["-XX:TieredStopAtLevel=4", "-Xms1g", "-Xmx1g"]
JAVA_WARM_UPS = 10
WARM_PLANS_IN_A_ROUND = 9


@cache
def engines_python():
    """Installs the engines if need be."""
    return subprocess.check_output(REPOSITORY / "tests/engines/setup", text=True).splitlines()[-1]


class Orders:
    """A table whose manifests Iceberg Java writes. Each way to plan returns (seconds, files)."""

    def __init__(self, server, files, files_per_manifest, copies=1):
        self._server = server
        self._python = engines_python()
        self._token = get_token(server)
        self._arguments = [server.url, self._token, f"{NAMESPACE}.{TABLE}"]
        subprocess.run(self._java("write", files, files_per_manifest, copies), check=True)

    def _java(self, *arguments):
        return java.command("bench", "bench.Main", *self._arguments, *arguments, options=FULL_SPEED)

    def metric(self, name):
        return scrape(bearing(self._server, self._token))(name)

    def plan_on_server(self, **request):
        """Timed until the last page has been fetched and parsed."""
        files, pages = [], []
        with closing(Connection(self._server.url, self._token)) as connection:
            start = time.perf_counter()
            answer = connection.request("POST", f"{TABLE_PATH}/plan", request).json()
            assert answer["status"] == "completed"
            while True:
                files += [t["data-file"]["file-path"] for t in answer.get("file-scan-tasks", ())]
                pages += reversed(answer.get("plan-tasks", ()))
                if not pages:
                    return time.perf_counter() - start, files
                page = {"plan-task": pages.pop()}
                answer = connection.request("POST", f"{TABLE_PATH}/tasks", page).json()

    def java_planner(self):
        return _planner(self._java("plan"))

    def pyiceberg_planner(self):
        script = Path(__file__).with_name("plan_with_pyiceberg.py")
        return _planner([self._python, "-I", script, *self._arguments])


@contextmanager
def _planner(command):
    """Gives a function that has the program plan with FILTER."""

    def plan():
        print(json.dumps(FILTER), file=process.stdin, flush=True)
        seconds, *files = process.stdout.readline().split()
        return float(seconds), files

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=child_environment(None), text=True, **pipes) as process:
        yield plan


def planning(server, options, report):
    report.heading(f"Planning: {SELECTED_FILES} of 100,000 files, in 5,000 partitions")
    orders = Orders(server, files=100_000, files_per_manifest=1000)
    on_server = partial(orders.plan_on_server, filter=FILTER)

    def milliseconds(plan):
        seconds, files = plan()
        assert sorted(files) == sorted(expected), "the planners disagree"
        return seconds * 1e3

    def cold():
        server.restart()
        return milliseconds(on_server)

    def warm():
        misses = orders.metric(MISSES)
        times = [milliseconds(on_server) for _ in range(WARM_PLANS_IN_A_ROUND)]
        assert orders.metric(MISSES) == misses > 0, "the server did not plan from its cache"
        return times

    with orders.java_planner() as in_java, orders.pyiceberg_planner() as in_python:
        first_seconds, expected = in_java()
        assert len(set(expected)) == SELECTED_FILES
        for _ in range(JAVA_WARM_UPS):
            in_java()
        competitors = (partial(milliseconds, plan) for plan in (in_java, in_python))
        javas, pythons, colds, warms = alternate(options.rounds, *competitors, cold, warm)
        assert orders.metric(MISSES) == 101, "more was read than the list and its 100 manifests"

    python_ms = report.median("PyIceberg, plan_files", pythons, "ms")
    report.figure("Iceberg Java, its first plan", first_seconds * 1e3, "ms")
    java_ms = report.median("Iceberg Java, warmed up", javas, "ms")
    cold_ms = report.median("Growler, cold", colds, "ms")
    warm_ms = report.median("Growler, warm", [ms for times in warms for ms in times], "ms")
    report.figure("Its cache", orders.metric("growler_manifest_cache_bytes") / 1e6, "MB")
    report.at_least(50, "PyIceberg / Growler warm", python_ms / warm_ms, "x")
    report.at_least(10, "Java warmed up / Growler warm", java_ms / warm_ms, "x")
    report.at_least(5, "PyIceberg / Growler cold", python_ms / cold_ms, "x")
    report.at_least(3, "Java warmed up / Growler cold", java_ms / cold_ms, "x")
    if options.bounds:
        server.restart()
        report_bound(report, [server], on_server, "libdeflate")


def planning_memory(server, _options, report):
    """The manifests are near the 8 MB that Iceberg merges them up to."""
    report.heading("Planning: all of 1,000,000 files")
    orders = Orders(server, files=20_000, files_per_manifest=20_000, copies=50)
    seconds, files = orders.plan_on_server()
    assert list(Counter(files).values()) == [50] * 20_000

    limit = orders.metric("growler_manifest_cache_max_bytes") / 1e6
    peak = peak_resident_bytes(server.process) / 1e6
    report.figure("All pages, fetched and parsed", seconds, "s")
    report.figure("Files read from storage, of 50 manifests and a list", orders.metric(MISSES))
    report.figure("The cache's limit", limit, "MB")
    report.figure("Peak resident memory", peak, "MB")
    report.at_most(200, "Peak over the limit", peak - limit, "MB")
