"""The `mailsort` command, and the one place where failures become messages."""

import gc
import importlib
import io
import os
import pkgutil
import sys

import click

from mailsort.cli import commands
from mailsort.cli.terminal import remark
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


for _module in pkgutil.iter_modules(commands.__path__):
    main.add_command(getattr(importlib.import_module(f"{commands.__name__}.{_module.name}"), _module.name))
