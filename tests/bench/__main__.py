"""The benchmarks: which work runs on which tables, and the targets that it is held to."""

import argparse
import os
import re
import sys
from pathlib import Path

from bench import workloads
from bench.bulkheads import bulkheads
from bench.catalogs import growler
from bench.compare import ROWS, compare
from bench.console import console
from bench.driver import drive
from bench.expiry import expiry
from bench.feed import feed
from bench.growth import growth
from bench.importing import importing
from bench.inventory import inventory
from bench.manifests import manifests, manifests_memory
from bench.many_tables import many_tables
from bench.planning import planning, planning_memory
from bench.process import resident_bytes
from bench.rebase import rebase
from bench.report import Report, describe_machine
from bench.routes import routes
from bench.sampling import PARSING, PRINTING, profile
from bench.soak import soak
from bench.tables import LONG_HISTORY, NAMESPACE, SHORT_HISTORY, History
from bench.webhooks import webhooks
from support.access.administration import Admin
from support.access.login import SECURED
from support.database.postgres import Cluster
from support.host import forget_user_settings, temporary_folder
from support.server import BINARY, Server
from support.tables.inventory import INDEXING


def memory(server, options, report):
    report.heading("Resident memory, without PostgreSQL's")
    table = History(growler(server), SHORT_HISTORY)
    report.under(25, "Idle, with one table", resident_bytes(server.process) / 1e6, "MB")
    workloads.small_loads(table, options.seconds)
    after = resident_bytes(server.process) / 1e6
    report.figure(f"After loads on {workloads.CONNECTIONS} connections", after, "MB")


def json_profile(server, options, report):
    """The first load after a restart has to parse every snapshot, so it shows what that costs."""
    report.heading(f"Processor time per commit, {LONG_HISTORY:,} snapshots")
    table = History(growler(server), LONG_HISTORY)
    server.restart()
    cold = profile(server.process, table.load, BINARY.with_name("load.perf"))
    count = options.rounds * options.commits

    def writer():
        for number in range(LONG_HISTORY + 1, LONG_HISTORY + 1 + count):
            table.ids[number], request = table.append_request(number)
            answer = yield request
            assert answer.status == 200, answer

    data = BINARY.with_name("commits.perf")
    warm = profile(server.process, lambda: drive(table.catalog.addresses, [writer()]), data)
    table.snapshots += count
    table.check()

    report.figure("All", warm.seconds() / count * 1e3, "ms")
    for label, pattern in (("Parsing JSON", PARSING), ("Printing JSON", PRINTING)):
        share = f"{warm.seconds(pattern) / warm.seconds():.1%} of all"
        report.figure(label, warm.seconds(pattern) / count * 1e3, "ms", share)
    full_parse = cold.seconds(PARSING)
    assert full_parse, "the profile missed the parsing in a first load; is PARSING out of date?"
    report.figure("One parse of the whole table, in a first load", full_parse * 1e3, "ms")
    json_time = warm.seconds(PARSING, PRINTING) / count
    report.under(0.1, "Parsing and printing / one whole parse", json_time / full_parse)

    report.heading(f"Hottest functions (for more: perf report --input={data})")
    for function, share in warm.hottest(10):
        report.figure(function, share * 100, "%")


BENCHMARKS = {
    "memory": memory,
    "profile": json_profile,
    "catalog": many_tables,
    "inventory": inventory,
    "growth": growth,
    "planning": planning,
    "planning-memory": planning_memory,
    "expiry": expiry,
    "manifests": manifests,
    "manifests-memory": manifests_memory,
    "rebase": rebase,
    "import": importing,
    "bulkheads": bulkheads,
    "webhooks": webhooks,
    "feed": feed,
    "soak": soak,
}
# These add tables that have no files, which must not be indexed.
WITHOUT_FILES = {"catalog", "inventory"}
# These start their own databases and servers.
STANDALONE = {"routes": routes, "console": console}
NAMES = ["compare", *ROWS, *BENCHMARKS, *STANDALONE]
DEFAULT = ["compare", "memory"]

# What the options are unless they are given, and where a benchmark differs from that.
LENGTHS = {"rounds": 5, "seconds": 2, "warm_up": 30}
OWN_LENGTHS = {
    "compare": {"rounds": 16, "seconds": 1},
    "rebase": {"rounds": 10, "warm_up": 180},
    "expiry": {"rounds": 3},
    "import": {"rounds": 3},
}
AWS_KEYS = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")


def options_for(name, options):
    return argparse.Namespace(**LENGTHS | OWN_LENGTHS.get(name, {}) | vars(options))


def add_length(add, flag, meaning, **more):
    key = flag.removeprefix("--").replace("-", "_")
    others = (f"{own[key]} in {name}" for name, own in OWN_LENGTHS.items() if key in own)
    defaults = "; ".join([str(LENGTHS[key]), *others])
    add(flag, default=argparse.SUPPRESS, help=f"{meaning} (default: {defaults})", **more)


def parse_arguments():
    def benchmark(name):
        if name not in NAMES:
            raise argparse.ArgumentTypeError(f"{name} is none of {', '.join(NAMES)}")
        return name

    def positive(text):
        if int(text) < 1:
            raise argparse.ArgumentTypeError("must be at least 1")
        return int(text)

    def plain_url(text):
        if not text.startswith("http://"):
            raise argparse.ArgumentTypeError("must start with http://, as Growler's does here")
        return text

    def program(text):
        if not (Path(text).is_file() and os.access(text, os.X_OK)):
            raise argparse.ArgumentTypeError(f"{text} is not a program")
        return Path(text).resolve()

    parser = argparse.ArgumentParser(
        prog="tests/bench/run",
        description="Measures the server. Exits with status 1 if a target is missed.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("benchmarks", nargs="*", type=benchmark, default=DEFAULT, help=", ".join(NAMES))
    add_length(add, "--rounds", "rounds of each measurement", type=positive)
    add_length(add, "--seconds", "length of a round", type=positive)
    add("--commits", type=positive, default=40, help="commits in a round of the profile")
    add("--bounds", action="store_true", help="also profile compare's rows and the cold plan")
    add("--minutes", type=positive, default=20, help="length of the soak")

    add = parser.add_argument_group("routes").add_argument
    add("--rows", type=positive, default=2000, help="of each kind, in the smaller catalog")
    add("--only", type=re.compile, default="", metavar="REGEX", help="the requests to measure")

    add = parser.add_argument_group("compare, its rows, and rebase").add_argument
    add_length(add, "--warm-up", "the peer's, at most", type=positive, metavar="SECONDS")

    group = parser.add_argument_group("compare, and its rows")
    add = group.add_mutually_exclusive_group().add_argument
    add("--alone", action="store_true", help="measure Growler beside no other catalog")
    add("--against", type=program, metavar="BINARY", help="another build, in the reference's place")
    add("--peer", type=plain_url, metavar="URL", help="a catalog to use in the reference's place")
    add = group.add_argument
    add("--peer-warehouse", metavar="NAME", help="the warehouse to ask it for")
    add("--peer-token", metavar="TOKEN", help="a bearer token for it")
    add("--peer-credential", metavar="ID:SECRET", help="or what its /v1/oauth/tokens takes")
    add("--peer-scope", metavar="SCOPE", default="catalog", help="the scope to ask for there")
    add("--chart", type=Path, metavar="FILE", help="draw the ratios in this SVG file")

    about = f"The keys come from {', '.join(AWS_KEYS)} and, if it is set, AWS_SESSION_TOKEN."
    add = parser.add_argument_group("Growler on the bucket of a --peer", about).add_argument
    add("--bucket", metavar="s3://NAME/PREFIX", help="where Growler keeps its tables")
    add("--s3-endpoint", metavar="URL", help="its S3 service, unless that is Amazon's")
    add("--s3-region", metavar="REGION", default="us-east-1", help="its region")
    add("--s3-path-style", action="store_true", help="name the bucket in the path")
    add("--s3-ca-file", metavar="FILE", help="the certificate authorities to trust")

    options = parser.parse_args()
    names = (*AWS_KEYS, "AWS_SESSION_TOKEN")
    options.bucket_keys = {name: os.environ[name] for name in names if os.environ.get(name)}
    if options.bucket and not (options.peer and options.bucket.startswith("s3://")):
        parser.error("--bucket takes an s3:// location, and needs --peer")
    if options.bucket and not options.bucket_keys.keys() >= set(AWS_KEYS):
        parser.error(f"--bucket needs {' and '.join(AWS_KEYS)} in the environment")
    return options


def main():
    options = parse_arguments()
    forget_user_settings()
    report = Report()
    print(describe_machine())
    with temporary_folder() as folder, Cluster(folder) as cluster:
        if rows := [row for row in ROWS if {row, "compare"} & set(options.benchmarks)]:
            compare(cluster, rows, options_for("compare", options), report)
        for name in filter(BENCHMARKS.__contains__, options.benchmarks):
            flags = SECURED if name in WITHOUT_FILES else [*SECURED, *INDEXING]
            with (
                temporary_folder() as files,
                Server(cluster.create_database(), files / "warehouse", flags) as server,
            ):
                Admin(server).api.create_namespace(NAMESPACE)
                BENCHMARKS[name](server, options_for(name, options), report)
    for name in filter(STANDALONE.__contains__, options.benchmarks):
        STANDALONE[name](options_for(name, options), report)
    if report.missed:
        sys.exit(f"\nMissed: {'; '.join(report.missed)}")


if __name__ == "__main__":
    main()
