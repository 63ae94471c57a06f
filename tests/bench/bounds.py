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

# As in `postgres 812`, and then a line such as `55d0c3 (/usr/bin/postgres)` for each frame.
SAMPLE = re.compile(r"^ *(.+?) +(\d+) *\n((?:\t.*\n)*)", re.MULTILINE)
C_LIBRARY = re.compile(r"/libc\.so|\[vdso\]")


def _owner(sample, server_pids, library):
    command, pid, frames = sample
    if pid == 0:
        return IDLE
    if command == "postgres":
        return DATABASE
    if pid == os.getpid() or command == "wrk":
        return GENERATOR

    # The C library's time is its caller's, or Growler's if the sample does not reach a caller.
    code = next((frame for frame in frames if not C_LIBRARY.search(frame)), "")
    if pid not in server_pids or "kernel" in code:
        return KERNEL
    return library if library in code else OWN


def _sample_machine(work):
    """Gives the command, the process id and the innermost frames of each sample during `work()`."""
    with temporary_folder() as folder:
        path = folder / "machine.perf"
        with sampling(path, "--all-cpus", "--clockid=CLOCK_MONOTONIC", "--call-graph=dwarf,256"):
            start = time.monotonic()
            work()
            span = f"--time={start:.6f},{time.monotonic():.6f}"
        fields = "--fields=comm,pid,ip,dso", "--max-stack=4", "--no-inline"
        script = output_of("perf", "script", f"--input={path}", span, *fields)
    return [
        (command, int(pid), frames.splitlines()) for command, pid, frames in SAMPLE.findall(script)
    ]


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
