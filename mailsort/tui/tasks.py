"""Work that a screen starts and does not wait for."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from textual.app import App
from textual.dom import DOMNode

from mailsort.errors import FAILURES, explained
from mailsort.tui.dialogs import Notice

_Node = TypeVar("_Node", bound=DOMNode)
_Arguments = ParamSpec("_Arguments")


@contextmanager
def reporting(app: App[Any]) -> Iterator[None]:
    """Turns a failure into a notice."""
    try:
        yield
    except FAILURES as error:
        failure = explained(error)
        app.push_screen(Notice("That did not work", [failure.message, failure.advice]))


def task(
    method: Callable[Concatenate[_Node, _Arguments], Awaitable[None]],
) -> Callable[Concatenate[_Node, _Arguments], None]:
    """A call starts the method, in place of its last run."""

    @wraps(method)
    def start(node: _Node, /, *arguments: _Arguments.args, **options: _Arguments.kwargs) -> None:
        async def run() -> None:
            with reporting(node.app):
                await method(node, *arguments, **options)

        node.run_worker(run, group=method.__name__, exclusive=True)  # type: ignore[arg-type]

    return start
