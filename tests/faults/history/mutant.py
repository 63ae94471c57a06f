"""Builds a server with a fault put in on purpose, from the objects of a finished build."""

import json
import shlex
import subprocess
from pathlib import Path

from support.host import REPOSITORY
from support.server import BINARY

BUILD = BINARY.parent


def without_version_check(folder):
    """A server whose swap overwrites whatever the pointer has become."""
    return _build(
        folder,
        REPOSITORY / "src/db/table_swap.c",
        '" AND version = " version " AND metadata_location = " file ',
        '" AND " version "::bigint IS NOT NULL AND " file "::text IS NOT NULL" ',
    )


def _build(folder, source, sound, broken):
    text = source.read_text()
    assert text.count(sound) == 1, f"{source} should hold {sound} exactly once"
    patched, compiled, binary = folder / source.name, folder / "mutant.o", folder / "growler"
    patched.write_text(text.replace(sound, broken))

    _run(_compile_command(source), {"-c": patched, "-o": compiled, "-MF": folder / "mutant.d"})
    # With this object ahead of the library, the linker has no use for the sound one in there.
    linker, *arguments = _link_command()
    _run([linker, compiled, *arguments], {"-o": binary})
    return binary


def _compile_command(source):
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    [entry] = [e for e in entries if Path(e["directory"], e["file"]).resolve() == source]
    return shlex.split(entry["command"])


def _link_command():
    command = ["ninja", "-t", "commands", "-s", BINARY.name]
    return shlex.split(subprocess.check_output(command, cwd=BUILD, text=True))


def _run(command, values):
    """Runs a command of the build, with other values for some of its options."""
    for option, value in values.items():
        command[command.index(option) + 1] = value
    subprocess.run(command, cwd=BUILD, check=True)
