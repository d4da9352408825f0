"""Runs an app so that it ends at a signal, whatever it is doing then."""

import asyncio
import os
import signal
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import TypeVar

from textual.app import App

_Result = TypeVar("_Result")
_GRACE_SECONDS = 4


def run(app: App[_Result], save: Callable[[], None] = lambda: None) -> _Result | None:
    """Calls `save` however the app ends."""
    runner = asyncio.Runner()
    loop, deadline = runner.get_loop(), threading.Timer(_GRACE_SECONDS, _leave_at_once, [save])
    deadline.daemon = True

    def end(*_: object) -> None:
        # Raised by a second signal, and once the loop is closed.
        with suppress(RuntimeError):
            deadline.start()
            loop.call_soon_threadsafe(app.exit)

    with ExitStack() as stack:
        # Not the loop's own handlers, which never run while it waits for a terminal that takes no output.
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
            stack.callback(signal.signal, number, signal.signal(number, end))
        stack.callback(save)
        # Closing the runner waits for threads, so none is still writing when the demo is cleared away.
        result = stack.enter_context(runner).run(app.run_async())
    if app.return_code:
        raise SystemExit(app.return_code)
    return result


def _leave_at_once(save: Callable[[], None]) -> None:
    """For a stalled terminal, or work that cannot be stopped. MoveFlow are journalled, so no mail is lost."""
    try:
        save()
    finally:
        os._exit(1)
