"""Runs the commands that the user has configured."""

import os
import shlex
from collections.abc import Sequence


def run_command(setting: str, command: Sequence[str]) -> str | None:
    """Waits for the command, and returns a warning if it failed."""
    import subprocess

    words = list(map(os.path.expanduser, command))
    try:
        # Its output is dropped, as a syncer's may hold secrets and would tear the UI.
        quiet = subprocess.DEVNULL
        code = subprocess.run(words, stdin=quiet, stdout=quiet, stderr=quiet, check=False).returncode
    except OSError as error:
        return f"`{setting}` could not be started: {words[0]}: {error.strerror}."
    return f"`{setting}` exited with {code}. To see why, run: {shlex.join(words)}" if code else None
