"""Growler beside another catalog: the rows of the comparison, and their targets."""

import time
from contextlib import ExitStack
from functools import partial

from bench import workloads
from bench.chart import draw
from bench.comparison import MEDIAN, P99, RATE, Comparison
from bench.process import resident_bytes
from bench.report import alternate
from bench.tables import LONG_HISTORY, SHORT_HISTORY, History
from bench.workloads import CONNECTIONS, WRITERS
from support.client import expect

FASTER = 1  # The target of a row that has no higher one.
LONG_ROUND = 3  # For rows in which one second holds too few answers for a steady figure.

short_table = partial(History, snapshots=SHORT_HISTORY)
long_table = partial(History, snapshots=LONG_HISTORY)


def _row(run, label, target, figure, work, prepare, catalogs=None, **more):
    """Returns Growler's Rounds."""
    sides = run.measure(figure, work, prepare, catalogs or run.catalogs, **more)
    run.judge(label, target, figure.unit, *map(figure.of, sides))
    return sides[0]


def _none_refused(run, label, rounds):
    rejections = sum(each.rejections.total() for each in rounds)
    run.report.at_most(0, f"{label}: commits refused", rejections)


def load(run):
    run.report.heading(f"Loads: {SHORT_HISTORY} snapshots, {CONNECTIONS} connections")
    pgbench = run.floors.lookups_per_second
    *sides, floor = run.measure(RATE, workloads.small_loads, short_table, run.catalogs, pgbench)
    run.judge(f"Load, {SHORT_HISTORY} snapshots", 7, RATE.unit, *map(RATE.of, sides))
    run.report.median("pgbench, a SELECT by primary key", floor, RATE.unit)
    run.ratio("Growler / pgbench", RATE.of(sides[0]), floor, at_least=1.25)


def load_long(run):
    run.report.heading(f"Loads: {LONG_HISTORY:,} snapshots, {CONNECTIONS} connections")
    _row(
        run,
        f"Load, {LONG_HISTORY:,} snapshots",
        FASTER,
        RATE,
        workloads.large_loads,
        long_table,
        length=LONG_ROUND,
    )


def serial_commits(run, snapshots, target, floor_target):
    label = f"Serial commits, {snapshots:,} snapshots"
    run.report.heading(label)
    work, table = workloads.serial_commits, partial(History, snapshots=snapshots)
    if run.options.bucket:  # A local file is no floor for an object.
        _row(run, label, target, MEDIAN, work, table)
        return
    *sides, floor = run.measure(MEDIAN, work, table, run.catalogs, run.floors.bare_commit_ms)
    run.judge(label, target, MEDIAN.unit, *map(MEDIAN.of, sides))
    run.report.median("A bare write, fsync of file and folder, and UPDATE", floor, MEDIAN.unit)
    label = f"Growler / the bare commit, {snapshots:,} snapshots"
    run.ratio(label, MEDIAN.of(sides[0]), floor, at_most=floor_target)


def _property_writers(run, label, target, **more):
    ours = _row(run, label, target, RATE, workloads.property_commits, short_table, **more)
    _none_refused(run, label, ours)


def writers(run):
    run.report.heading(f"{WRITERS} writers setting properties on one table")
    _property_writers(run, f"{WRITERS} writers, one table", 10)


def writers_on_minio(run):
    run.report.heading(f"{WRITERS} writers setting properties on one table, on MinIO")
    with run.sides.on_minio() as catalogs:
        _property_writers(
            run, f"{WRITERS} writers, one table, MinIO", 5, catalogs=catalogs, profiled=None
        )


def storm(run):
    run.report.heading(f"p99 of loads of a table while {WRITERS} writers commit to it")
    _row(
        run,
        "p99 of loads in a commit storm",
        FASTER,
        P99,
        workloads.loads_in_storm,
        short_table,
        length=2 * LONG_ROUND,  # A p99 depends on how often background work falls in a round.
    )


def appends(run, count, target):
    def tables(catalog):
        return [short_table(catalog) for _ in range(count)]

    label = f"Appends, {count} table{'s' * (count > 1)}"
    run.report.heading(f"{label}: load, commit and load, by {WRITERS} writers")
    _row(run, label, target, RATE, workloads.appends, tables, many_tables=count > 1)


def create(run):
    run.report.heading(f"Table creation, by {WRITERS} clients")
    _row(
        run,
        "Table creation",
        2,
        RATE,
        workloads.creations,
        lambda catalog: catalog,
        many_tables=True,
    )


def _through_replicas(run, label, figure, work, prepare, **target):
    """Measures two replicas beside one, and beside another build's two. Returns their Rounds."""
    run.report.heading(f"{label}, through two replicas in turn")
    with run.sides.replicated(run.catalogs) as pairs:
        one, *twos = run.measure(figure, work, prepare, [run.catalogs[0], *pairs], profiled=1)
    run.ratio(f"{label}: two replicas / one", figure.of(twos[0]), figure.of(one), **target)
    run.judge(f"{label}, two replicas", None, figure.unit, *map(figure.of, twos))
    return twos[0]


def load_replicas(run):
    label = f"Load, {LONG_HISTORY:,} snapshots"
    _through_replicas(run, label, RATE, workloads.large_loads, long_table)


def commit_replicas(run):
    label = f"Serial commits, {LONG_HISTORY:,} snapshots"
    _through_replicas(run, label, MEDIAN, workloads.serial_commits, long_table, at_most=1.3)


def writers_replicas(run):
    label, work = f"{WRITERS} writers, one table", workloads.property_commits
    rounds = _through_replicas(run, label, RATE, work, short_table, at_least=0.6)
    _none_refused(run, f"{label}, two replicas", rounds)


def footprint(run):
    """Comes last: it wants the memory that the other rows leave, and undoes the warm-up."""

    def start_ms(catalog):
        catalog.server.stop()
        start = time.perf_counter()
        catalog.server.start()
        expect(catalog.call("GET", f"namespaces/{catalog.namespace}"))
        return (time.perf_counter() - start) * 1e3

    run.report.heading("Resident memory after the run, and time from start to the first answer")
    sizes = [[resident_bytes(catalog.server.process) / 1e6] for catalog in run.catalogs]
    for catalog, [size] in zip(run.catalogs, sizes, strict=True):
        run.report.figure(catalog.name, size, "MB")
    run.judge("Resident memory", 10, "MB", *sizes)
    starts = list(
        alternate(run.options.rounds, *(partial(start_ms, each) for each in run.catalogs))
    )
    for catalog, times in zip(run.catalogs, starts, strict=True):
        run.report.median(catalog.name, times, "ms")
    run.judge("Start to ready", 10, "ms", *starts)


ROWS = {
    "load": load,
    "load-long": load_long,
    "commit": partial(serial_commits, snapshots=SHORT_HISTORY, target=FASTER, floor_target=1.4),
    "commit-long": partial(serial_commits, snapshots=LONG_HISTORY, target=4, floor_target=1.15),
    "writers": writers,
    "writers-minio": writers_on_minio,
    "storm": storm,
    "append": partial(appends, count=1, target=FASTER),
    "append-many": partial(appends, count=100, target=2.5),
    "load-replicas": load_replicas,
    "commit-replicas": commit_replicas,
    "writers-replicas": writers_replicas,
    "create": create,  # What PostgreSQL tidies up after it would slow any of the rows above.
    "footprint": footprint,
}
START_THE_PEER = {"writers-minio", "footprint"}


def compare(cluster, rows, options, report):
    # Four servers' pools and pgbench's connections are more than the default allows.
    cluster.admin.query("ALTER SYSTEM SET max_connections = 200")
    cluster.stop()
    cluster.start()
    with ExitStack() as stack:
        run = Comparison(cluster, options, report, stack)
        for row in rows:
            if options.peer and row in START_THE_PEER:
                report.heading(f"Left out: {row}, which has to start the peer itself")
            else:
                ROWS[row](run)
    if options.chart and run.bars:
        peer = "Iceberg's reference server" if run.sides.has_reference else "the peer"
        options.chart.write_text(draw(f"How many times better Growler does than {peer}", run.bars))
