"""Runs the syncer, before and after the server moves mail."""

import os
import shlex
import time
from collections.abc import Sequence
from pathlib import Path

from mailsort.config import Config
from mailsort.mailbox.opening import Mailbox
from mailsort.maildir.syncers.syncer import Syncer
from mailsort.progress import Progress
from mailsort.store.locking import locked

_IN_OWN_SYNC = "MAILSORT_SYNCING"
_POLL_SECONDS = 0.02
_OTHER_SYNC_SECONDS = 30
_LONGEST_SECONDS = 3600


def sync_command(config: Config, syncer: Syncer, folders: Sequence[Path] = ()) -> list[str]:
    return list(map(os.path.expanduser, config.sync_command)) or syncer.command(folders)


def is_in_own_sync(mailbox: Mailbox) -> bool:
    """Whether a hook has started this process, in a sync that another mailsort is waiting for."""
    return os.environ.get(_IN_OWN_SYNC) == str(mailbox.root)


def wait_until_idle(syncer: Syncer, folders: Sequence[Path], progress: Progress, seconds: float) -> bool:
    """Says whether the syncer is idle after at most that long."""
    deadline = time.monotonic() + seconds
    while syncer.is_running(folders):
        if time.monotonic() > deadline:
            return False
        progress(f"Waiting for {syncer.name} to finish", 0, 0)
        time.sleep(_POLL_SECONDS)
    return True


def sync(mailbox: Mailbox, syncer: Syncer, progress: Progress, folders: Sequence[Path] = ()) -> str | None:
    """Syncs `folders`, or the whole account. Returns a warning if that failed.

    If `progress` raises, the syncer is left to finish by itself.
    """
    import subprocess

    if is_in_own_sync(mailbox):
        return "This runs inside another mailsort's sync, so no second sync was started."
    with locked(mailbox.state_path.with_name("sync.lock"), progress, seconds=_LONGEST_SECONDS):
        if not wait_until_idle(syncer, folders, progress, _OTHER_SYNC_SECONDS):
            return f"Another {syncer.name} is running, so mailsort did not start one."
        words = syncer.hook_command(mailbox.state_path.with_name("hook"))
        words = words or sync_command(mailbox.config, syncer, folders)
        environment, quiet = os.environ | {_IN_OWN_SYNC: str(mailbox.root)}, subprocess.DEVNULL
        try:
            # Its output is dropped, as it may hold secrets and would tear the UI.
            process = subprocess.Popen(words, stdin=quiet, stdout=quiet, stderr=quiet, env=environment)
        except OSError as error:
            return f"The sync could not be started: {words[0]}: {error.strerror}."
        deadline = time.monotonic() + _LONGEST_SECONDS
        while process.poll() is None:
            if time.monotonic() > deadline:
                return f"The sync is still running after an hour: {shlex.join(words)}"
            progress("Syncing", 0, 0)
            time.sleep(_POLL_SECONDS)
    progress("Checking", 0, 0)
    code = process.returncode
    return f"The sync exited with {code}. To see why, run: {shlex.join(words)}" if code else None
