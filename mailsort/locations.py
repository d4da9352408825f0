"""Where mailsort keeps its own files. Nothing here creates one."""

import hashlib
import os
from pathlib import Path

from platformdirs.unix import Unix

# XDG paths on macOS too, where mutt, mbsync and notmuch keep theirs.
_DIRECTORIES = Unix("mailsort")


def config_file() -> Path:
    return _DIRECTORIES.user_config_path / "config.toml"


def theme_file() -> Path:
    return _DIRECTORIES.user_state_path / "theme"


def cache_file(root: Path) -> Path:
    return _DIRECTORIES.user_cache_path / _label(root) / "cache.sqlite"


def state_file(root: Path) -> Path:
    return _DIRECTORIES.user_state_path / _label(root) / "state.sqlite"


def _label(root: Path) -> str:
    """One name for a Maildir, by whichever link it is reached."""
    real = root.resolve()
    return f"{real.name[:40]}-{hashlib.sha256(os.fsencode(real)).hexdigest()[:12]}"
