"""The few operations that change a Maildir, each of which happens wholly or not at all."""

import ctypes
import errno
import fcntl
import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

_NAME, _NO_REPLACE = ("renameatx_np", 4) if sys.platform == "darwin" else ("renameat2", 1)
_rename = getattr(ctypes.CDLL(None, use_errno=True), _NAME, None)
_UNSUPPORTED = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP)


def rename(source: int, old: bytes, target: int, new: bytes) -> None:
    """Moves a file between two open directories, and never over another."""
    if _rename is not None:
        if _rename(source, old, target, new, _NO_REPLACE) == 0:
            return
        code = ctypes.get_errno()
        if code not in _UNSUPPORTED:
            raise OSError(code, os.strerror(code))
    # On NFS, for instance. New names are random, so a plain rename has nothing to replace.
    os.rename(old, new, src_dir_fd=source, dst_dir_fd=target)


def flush(descriptor: int) -> None:
    """Makes a file, or the names in a directory, survive a power cut."""
    if sys.platform == "darwin":
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in _UNSUPPORTED:
            raise


def flush_path(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        flush(descriptor)
    finally:
        os.close(descriptor)


def adopt(path: Path, parent: Path) -> None:
    """Gives `path` the mode and group of the directory `parent` and, when root made it, the owner."""
    model = parent.stat()
    with suppress(PermissionError):
        os.chown(path, model.st_uid if os.geteuid() == 0 else -1, model.st_gid)
    with suppress(PermissionError):
        path.chmod(stat.S_IMODE(model.st_mode) & (0o7777 if path.is_dir() else 0o666))


def replace_text(path: Path, text: str, mtime: float | None = None) -> None:
    """Writes a control file beside its place, and then renames it there."""
    draft = path.with_name(f"{path.name}.mailsort")
    draft.unlink(missing_ok=True)
    try:
        with draft.open("xb") as file:
            file.write(text.encode("utf-8", "surrogateescape"))
        adopt(draft, path.parent)
        if mtime is not None:
            os.utime(draft, (mtime, mtime))
        flush_path(draft)
        draft.rename(path)
    finally:
        draft.unlink(missing_ok=True)
    flush_path(path.parent)
