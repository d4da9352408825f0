"""Reads one message file, within the bounds on time and memory that `worker` sets.

Each function raises OSError or UnreadableMessageError.
"""

import msgspec

from mailsort.reading.batches import Task, run_task
from mailsort.reading.message import Message


def read_message(path: str) -> Message:
    return msgspec.msgpack.decode(_read("message", path), type=Message)


def read_text(path: str) -> str:
    """The body as a person would read it, quotes and all."""
    return msgspec.msgpack.decode(_read("text", path), type=str)


def read_headers(path: str) -> dict[str, list[str]]:
    """Every header by its name in lower case, with all its values, unfolded and decoded."""
    return msgspec.msgpack.decode(_read("headers", path), type=dict[str, list[str]])


def _read(task: Task, path: str) -> bytes:
    [[result]] = run_task(task, [path])
    if isinstance(result, Exception):
        raise result
    return result
