"""The least that a load and a commit could cost: their work with no server around it."""

import os
import re
import statistics
import subprocess
import time
import uuid
from contextlib import ExitStack, closing

from bench.driver import Tally
from bench.workloads import CONNECTIONS, GENERATOR_THREADS, output_of
from support.database.postgres import program
from support.iceberg import local_path

ROWS = 1000  # Enough for PostgreSQL to use the primary key.
LARGE_FILE_BYTES = 128 * 1024


def _drop_cached(path):
    """Growler does so with a large file that it has replaced, which speeds the next write up."""
    with open(path, "rb") as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


class Floors:
    """They share nothing with Growler's schema, so no change to that can move them."""

    def __init__(self, database):
        self._database = database
        database.query("CREATE TABLE pointer (id bigint PRIMARY KEY, location text NOT NULL)")
        fill = "INSERT INTO pointer SELECT id, repeat('x', 150) FROM generate_series(1, %s) id"
        database.query(fill, ROWS)
        database.query("VACUUM ANALYZE pointer")

    def lookups_per_second(self, _table, seconds):
        """The rate at which PostgreSQL alone finds a row by its primary key.

        Its first second is left out, since 64 new backends spend much of it filling their caches.
        It reports no rate for its last second.
        """
        output = output_of(
            program("pgbench"),
            "--no-vacuum",
            "--protocol=prepared",
            f"--client={CONNECTIONS}",
            f"--jobs={GENERATOR_THREADS}",
            f"--time={seconds + 2}",
            "--progress=1",
            "--file=-",
            f"--define=id={ROWS}",
            self._database.url,
            stderr=subprocess.STDOUT,  # The rates are there.
            # With \gset, anything but exactly one row is an error.
            input=r"SELECT location FROM pointer WHERE id = :id \gset",
        )
        rates = re.findall(r"^progress: .* s, ([\d.]+) tps", output, re.MULTILINE)[1:]
        assert rates, f"pgbench took too long to connect:\n{output}"
        return statistics.mean(map(float, rates))

    def bare_commit_ms(self, table, seconds):
        """The median time to write the table's file anew, sync it and its folder, and UPDATE."""
        current = local_path(table.load().json()["metadata-location"])
        content = current.read_bytes()
        with ExitStack() as stack:
            folder = os.open(current.parent, os.O_RDONLY)
            stack.callback(os.close, folder)
            connection = stack.enter_context(closing(self._database.connect()))
            connection.autocommit = True
            cursor = connection.cursor()
            cursor.execute("PREPARE swap AS UPDATE pointer SET location = $1 WHERE id = 1")
            tally = Tally(seconds)
            while tally.is_open():
                path = current.with_name(f"{uuid.uuid4()}.json")
                start = time.perf_counter()
                with open(path, "xb", buffering=0) as file:
                    assert file.write(content) == len(content)
                    os.fsync(file.fileno())
                os.fsync(folder)
                cursor.execute("EXECUTE swap(%s)", [str(path)])
                tally.succeeded(time.perf_counter() - start)
                assert cursor.rowcount == 1
                if len(content) >= LARGE_FILE_BYTES:
                    _drop_cached(path)
            return tally.close().median_s * 1e3
