"""How the rows of the comparison are measured, reported and judged."""

import os
import statistics
from collections import Counter
from functools import cached_property, partial
from inspect import signature
from typing import NamedTuple

from bench.bounds import report_bound
from bench.chart import Bar
from bench.floors import Floors
from bench.process import CompilerWatch
from bench.reference import Reference
from bench.report import alternate, ratio_of_medians, rounded
from bench.sides import Build, Sides
from bench.warming import warm_up
from support.tables.inventory import wait_until_indexed

# A new JVM has its HTTP, JSON and database libraries to compile too.
FIRST_WARM_UP_FACTOR = 2
PROFILED_SECONDS = 5


class Figure(NamedTuple):
    """What a row compares: a field of each Round, and how it is shown."""

    field: str
    scale: float
    unit: str

    def of(self, rounds):
        return [getattr(each, self.field) * self.scale for each in rounds]


RATE = Figure("rate", 1, "/s")
MEDIAN = Figure("median_s", 1e3, "ms")
P99 = Figure("p99_s", 1e3, "ms")


class Comparison:
    def __init__(self, cluster, options, report, stack):
        self.options = options
        self.report = report
        self.sides = Sides(cluster, options)
        self.bars = []
        self._cluster = cluster
        self._enter = stack.enter_context
        self._warmed = set()

    @cached_property
    def catalogs(self):
        return self._enter(self.sides.standing())

    @cached_property
    def floors(self):
        return Floors(self._cluster.create_database())

    def measure(
        self, figure, work, prepare, catalogs, floor=None, many_tables=False, length=1, profiled=0
    ):
        """Warms up, alternates and reports. Returns each catalog's Rounds, then a floor's figures.

        `prepare` makes the subject of the work in a catalog. The floor is given the first subject.
        Growler indexes a table some time after it changes. If the work changes many tables, that
        would slow the next side's round, so it is waited for. A round lasts `length` times as long
        as usual. `profiled` is the position of the catalog whose bound is wanted, or None.
        """

        def settle():
            for catalog in catalogs if many_tables else ():
                if isinstance(catalog.server, Build):
                    wait_until_indexed(catalog.server)
            os.sync()  # Or one's unflushed files would be written in the other's time.

        def run_round(work, subject):
            settle()
            return work(subject, length * self.options.seconds)

        # These come first, since a JVM drops compiled code when other kinds of request arrive.
        subjects = [prepare(catalog) for catalog in catalogs]
        jvms = [each.server.process for each in catalogs if isinstance(each.server, Reference)]
        if jvms or not catalogs[-1].server:
            self._warm_up(catalogs[-1], jvms, work, prepare)
        for subject in subjects:
            work(subject, 1)
        measurements = [partial(run_round, work, subject) for subject in subjects]
        measurements += [partial(run_round, floor, subjects[0])] if floor else []
        watches = [CompilerWatch(jvm) for jvm in jvms]
        results = list(alternate(self.options.rounds, *measurements))
        for watch in watches:
            self.report.figure("Reference, time still spent compiling", watch.share() * 100, "%")
        for catalog, rounds in zip(catalogs, results, strict=False):
            self._describe(catalog.name, figure, rounds)
        if self.options.bounds and profiled is not None:
            settle()
            more_work = partial(work, subjects[profiled], PROFILED_SECONDS)
            report_bound(self.report, catalogs[profiled].replicas, more_work, "libmicrohttpd")
        return results

    def judge(self, label, target, unit, ours, theirs=None):
        """Takes each side's figures. The targets hold against the reference, and no other peer."""
        if not theirs:
            return
        target = target if self.sides.has_reference else None
        above, below = (ours, theirs) if unit == RATE.unit else (theirs, ours)
        advantage = self.ratio(f"{label}: times better", above, below, at_least=target)
        self.bars.append(
            Bar(label, advantage, target, *map(statistics.median, (ours, theirs)), unit)
        )

    def ratio(self, label, above, below, at_least=None, at_most=None):
        """Reports and returns the ratio of two lists' medians, and checks that it repeats."""
        value = ratio_of_medians(above, below)
        if at_least:
            self.report.at_least(at_least, label, value, "x")
        elif at_most:
            self.report.at_most(at_most, label, value, "x")
        else:
            self.report.figure(label, value, "x")
        self.report.repeats(label, above, below)
        return value

    def _warm_up(self, peer, jvms, work, prepare):
        """On a subject of its own, or the peer would be measured on longer metadata logs."""
        works = [partial(work, prepare(peer))]
        if "clients" in signature(work).parameters:
            works.insert(0, partial(works[0], clients=1))
        most_seconds = self.options.warm_up * (1 if peer in self._warmed else FIRST_WARM_UP_FACTOR)
        self._warmed.add(peer)
        seconds = warm_up(jvms, works, most_seconds)
        self.report.figure(f"{peer.name}, warm-up", seconds, "s", f"limit {most_seconds}")

    def _describe(self, name, figure, rounds):
        self.report.median(name, figure.of(rounds), figure.unit)
        median, p99 = (statistics.median(each.of(rounds)) for each in (MEDIAN, P99))
        rejections = sum((each.rejections for each in rounds), Counter())
        counts = (f"{status}: {rejections[status]:,}" for status in sorted({409, 500, *rejections}))
        share = statistics.median(each.generator_share for each in rounds)
        note = f"p99 {rounded(p99)} ms; {', '.join(counts)}; generator {share:.0%} of a core"
        self.report.figure("  Median time", median, "ms", note)
        if rounds[0].cost:
            servers, backends = zip(*(each.cost for each in rounds), strict=True)
            for part, costs in (("the server", servers), ("PostgreSQL", backends)):
                label = f"  Processor time of an operation, in {part}"
                self.report.median(label, [seconds * 1e6 for seconds in costs], "us")
