"""Where a process spends its processor time, from perf's samples of its call stacks."""

import re
import subprocess
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass

from bench.workloads import output_of

SAMPLE_PERIOD_NS = 250_000

# A sample counts if one of these is anywhere on its stack, so what they call, such as malloc,
# counts too.
PARSING = re.compile(r"json_load\w*|jsontext_\w+|table_metadata_parse|table_text_\w+")
PRINTING = re.compile(r"json_dump\w*|buf_add_json\w*")


@dataclass(frozen=True)
class Profile:
    stacks: list  # Of function names, innermost first.

    def seconds(self, *patterns):
        """The time spent under functions that match any pattern; with none given, all the time."""
        samples = sum(
            not patterns or any(p.fullmatch(function) for function in stack for p in patterns)
            for stack in self.stacks
        )
        return samples * SAMPLE_PERIOD_NS / 1e9

    def hottest(self, count):
        """The functions that spend the most time themselves, each with its share."""
        leaves = Counter(stack[0] for stack in self.stacks)
        return [(name, samples / len(self.stacks)) for name, samples in leaves.most_common(count)]


@contextmanager
def sampling(path, *options):
    """Has perf take samples for the length of a `with`, and leave them at `path`."""
    record = ["perf", "record", "--quiet", "--no-buildid-cache", f"--output={path}"]
    record += ["--event=cpu-clock", f"--count={SAMPLE_PERIOD_NS}", *options]
    # perf starts its command once it is sampling, and stops when the command ends.
    record += ["--", "sh", "-c", "echo sampling; cat"]
    path.unlink(missing_ok=True)
    with subprocess.Popen(record, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as perf:
        started = perf.stdout.readline()
        assert started, "perf cannot sample; it needs root, or a lower kernel.perf_event_paranoid"
        yield


def profile(process, work, path):
    """Samples `process` while `work()` runs, and leaves perf's data at `path`."""
    # Debian's libraries have no frame pointers to follow.
    with sampling(path, f"--pid={process.pid}", "--call-graph=dwarf,16384", "--mmap-pages=32M"):
        work()

    script = output_of("perf", "script", f"--input={path}", "--fields=ip,sym", "--no-inline")
    samples = [sample.strip().splitlines() for sample in script.split("\n\n")]
    stacks = [[_function(frame) for frame in sample] for sample in samples if sample]
    assert stacks, "perf took no samples"
    return Profile(stacks)


def _function(frame):
    """The name in `7f3a9c2 json_loadb@@libjansson.so.4`, or in `4f10 apply.constprop.0`."""
    return re.split(r"[@.]", frame.split()[1])[0]
