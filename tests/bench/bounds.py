"""How fast some work could be on this machine, if Growler's own code took no time at all.

perf samples every core. What is left without that code is the kernel, PostgreSQL, the load
generator and waiting for the disk.
"""

import os
import re
import time
from collections import Counter

from bench.sampling import sampling
from bench.workloads import output_of
from support.host import temporary_folder

GENERATOR, DATABASE, KERNEL = "the load generator", "PostgreSQL", "the kernel, for the server"
OWN, IDLE = "Growler's own code, with its other libraries", "idle"

# As in `postgres 812 55d0c3 (/usr/lib/postgresql/15/bin/postgres)`.
SAMPLE = re.compile(r"^ *(.+?) +(\d+) +\w+ \((.*)\)$", re.MULTILINE)


def _owner(sample, server_pids, library):
    command, pid, code = sample
    if pid == 0:
        return IDLE
    if command == "postgres":
        return DATABASE
    if pid == os.getpid() or command == "wrk":
        return GENERATOR
    if pid not in server_pids or "kernel" in code:
        return KERNEL
    return library if library in code else OWN


def _sample_machine(work):
    """Gives the command, the process id and the binary of each sample from while `work()` ran."""
    with temporary_folder() as folder:
        path = folder / "machine.perf"
        with sampling(path, "--all-cpus", "--clockid=CLOCK_MONOTONIC"):
            start = time.monotonic()
            work()
            span = f"--time={start:.6f},{time.monotonic():.6f}"
        script = output_of("perf", "script", f"--input={path}", span, "--fields=comm,pid,ip,dso")
    return [(command, int(pid), code) for command, pid, code in SAMPLE.findall(script)]


def report_bound(report, servers, work, library):
    """Profiles `work()`, and reports how many times as fast it could at most be.

    `library` does what no server could do without, so it is not counted as Growler's. The work gets
    shorter by no more than all of Growler's time, and what is left still has to fit on the cores.
    """
    samples = _sample_machine(work)
    pids = {server.process.pid for server in servers}
    counts = Counter(_owner(sample, pids, library) for sample in samples)
    assert counts[OWN], "the profile has no sample of the server"
    shares = {owner: count / len(samples) for owner, count in counts.items()}
    for owner in (GENERATOR, DATABASE, KERNEL, library, OWN, IDLE):
        report.figure(f"Profile: {owner}", shares.get(owner, 0) * 100, "%", "of all cores")
    others = 1 - shares.get(IDLE, 0) - shares[OWN]
    gain = 1 / max(1 - shares[OWN] * os.cpu_count(), others)
    report.figure("Profile: without its own code, times as fast at most", gain, "x")
