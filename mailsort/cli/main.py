"""The `mailsort` command, and the one place where failures become messages."""

import io
import sqlite3
import sys

import click

from mailsort.cli.apply import apply
from mailsort.cli.demo import demo
from mailsort.cli.explain import explain
from mailsort.cli.history import history
from mailsort.cli.learn import learn
from mailsort.cli.reorganize import reorganize
from mailsort.cli.sort import sort
from mailsort.cli.status import status
from mailsort.cli.terminal import remark
from mailsort.cli.undo import undo
from mailsort.cli.watch import watch
from mailsort.errors import MailsortError

INTERRUPTED = 130


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except MailsortError as error:
            failure = error
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            failure = MailsortError(f"{place}{error.strerror or error}.", "Put that right and try again.")
        except sqlite3.Error as error:
            advice = "`mailsort status` shows where it is kept."
            failure = MailsortError(f"mailsort cannot use its database: {error}.", advice)
        except UnicodeEncodeError as error:
            advice = "Use a UTF-8 locale, such as LC_ALL=C.UTF-8."
            failure = MailsortError(f"This locale cannot spell {error.object!a}.", advice)
        except KeyboardInterrupt:
            remark("Stopped.")
            sys.exit(INTERRUPTED)
        for line in f"{failure.message}\n{failure.advice}".splitlines():
            remark(line)
        sys.exit(failure.exit_code)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mailsort-maildir", prog_name="mailsort")
def main() -> None:
    """Make a Maildir organize itself."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Mail has characters that a Latin-1 terminal lacks.
        sys.stdout.reconfigure(errors="replace")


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
