"""The latest result of a slow step, kept beside the cache under a digest of all that it was made from."""

import hashlib
import os
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar
from zipfile import BadZipFile

import msgspec
import numpy as np
from scipy.sparse import csr_array

_Value = TypeVar("_Value")


def digest_of(*inputs: object) -> str:
    """Of plain values and arrays, and of mailsort's own code, as another version may give another result."""
    encoded = msgspec.msgpack.encode((_code_stamp(), inputs), enc_hook=lambda array: array.tobytes())
    return hashlib.sha256(encoded).hexdigest()


def load_result(path: Path, digest: str, kind: type[_Value]) -> _Value | None:
    """None if the file is missing or damaged, or was made from other inputs."""
    try:
        with path.open("rb") as file, np.load(file) as stored:
            if stored["digest"] != digest:
                return None

            def restored(_: type, reference: Any) -> object:
                if isinstance(reference, int):
                    return stored[f"arr_{reference}"]
                shape, parts = reference
                return csr_array(tuple(stored[f"arr_{part}"] for part in parts), shape=shape)

            return msgspec.msgpack.decode(stored["value"].data, type=kind, dec_hook=restored)
    except (OSError, EOFError, BadZipFile, KeyError, ValueError, msgspec.DecodeError):
        return None


def save_result(path: Path, digest: str, value: object) -> None:
    """`value` is made of records, plain values and arrays. A full disk only costs the time saved."""
    arrays: list[Any] = []

    def reference(array: object) -> object:
        if isinstance(array, csr_array):
            return array.shape, (array.data, array.indices, array.indptr)
        if isinstance(array, np.generic):
            return array.item()
        arrays.append(array)
        return len(arrays) - 1

    encoded = np.frombuffer(msgspec.msgpack.encode(value, enc_hook=reference), np.uint8)
    with suppress(OSError), tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        descriptor, draft = tempfile.mkstemp(dir=scratch)
        with open(descriptor, "wb") as file:
            np.savez(file, *arrays, value=encoded, digest=digest)
        os.replace(draft, path)


@cache
def _code_stamp() -> list[tuple[int, int]]:
    files = (path.stat() for path in sorted(Path(__file__).parents[1].rglob("*.py")))
    return [(status.st_size, status.st_mtime_ns) for status in files]
