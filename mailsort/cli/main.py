"""The `mailsort` command, and the one place where failures become messages."""

import gc
import io
import os
import sys

import click

from mailsort.cli.apply import apply
from mailsort.cli.demo import demo
from mailsort.cli.evaluate import evaluate
from mailsort.cli.explain import explain
from mailsort.cli.history import history
from mailsort.cli.learn import learn
from mailsort.cli.reorganize import reorganize
from mailsort.cli.sort import sort
from mailsort.cli.status import status
from mailsort.cli.terminal import remark
from mailsort.cli.ui import ui
from mailsort.cli.undo import undo
from mailsort.cli.watch import watch
from mailsort.errors import FAILURES, explained

INTERRUPTED = 130


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        match args:
            case ["help", *command]:
                args = [*command, "--help"]
            case ["--maildir", path, command, *rest] if command in self.commands:
                args = [command, "--maildir", path, *rest]
            case [option, command, *rest] if option.startswith("--maildir=") and command in self.commands:
                args = [command, option, *rest]
        known = args and args[0] in (*self.commands, *ctx.help_option_names, "--version")
        return super().parse_args(ctx, args if known else ["ui", *args])

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except FAILURES as error:
            failure = explained(error)
        except (KeyboardInterrupt, click.Abort):
            remark("Stopped.")
            sys.exit(INTERRUPTED)
        for line in f"{failure.message}\n{failure.advice}".splitlines():
            remark(line)
        sys.exit(failure.exit_code)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mailsort-maildir", prog_name="mailsort")
def main() -> None:
    """Make a Maildir organize itself.

    With no command, or only a FOLDER, this opens the terminal UI.
    """
    # The matrices are small and the work has threads of its own, so BLAS's would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A large mailbox is many objects and no cycles, which the collector would search again and again.
    gc.set_threshold(50_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Mail has characters that a Latin-1 terminal lacks.
        sys.stdout.reconfigure(errors="replace")


main.add_command(ui)
main.add_command(demo)
main.add_command(reorganize)
main.add_command(apply)
main.add_command(undo)
main.add_command(learn)
main.add_command(sort)
main.add_command(watch)
main.add_command(explain)
main.add_command(history)
main.add_command(status)
main.add_command(evaluate)
