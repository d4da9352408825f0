"""Output: results go to stdout, progress and remarks to stderr."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click
import msgspec

from mailsort.progress import Progress, silently
from mailsort.text import plain


def interactive() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def say(text: str = "") -> None:
    """Prints a line of the result."""
    click.echo(plain(text))


def remark(text: str = "") -> None:
    """Prints a line that is no part of the result."""
    click.echo(plain(text), err=True)


def print_json(value: object) -> None:
    import json

    # The standard library's encoder escapes control characters and the surrogates in odd file names.
    click.echo(json.dumps(msgspec.to_builtins(value, enc_hook=str), indent=2))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar that disappears when the work is done. Pipes and logs get none."""
    if not sys.stderr.isatty():
        yield silently
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=None)

        def report(stage: str, done: int, total: int) -> None:
            bar.update(task, description=plain(stage), completed=done, total=max(total, done + 1))

        yield report
